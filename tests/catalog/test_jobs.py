import pytest
from sqlalchemy import update

from iconoid.catalog import jobs, tasks
from iconoid.catalog.collections import DEFAULT, ensure_collection
from iconoid.catalog.jobs import Work
from iconoid.catalog.tables.jobs import tasks as table


@pytest.fixture
def connection(each_site):
    with each_site.open().database.write() as connection:
        ensure_collection(connection, "other")
        yield connection


def start(connection, kind="build", collection=DEFAULT):
    return jobs.insert_job(connection, collection, kind, "", "first")


def claim(connection):
    return next((tasks.claim_task(connection, number) for number in tasks.free_tasks(connection, 1)), None)


def claim_all(connection):
    return list(iter(lambda: claim(connection), None))


def test_the_last_task_of_a_stage_begins_the_next(connection):
    job = start(connection)

    def state():
        row = jobs.get_job(connection, DEFAULT, job)
        return row.status, row.stage, row.done, row.total

    tasks.finish_task(connection, claim(connection), [Work("a", 3), Work("b", 4)], "second")
    tasks.finish_task(connection, claim(connection), [], "second")
    assert state() == ("running", "first", 3, 7)
    tasks.finish_task(connection, claim(connection), [], "second")
    assert state() == ("running", "second", 0, 0)
    tasks.finish_task(connection, claim(connection), [], None)
    assert state() == ("succeeded", "second", 0, 0)


def test_a_worker_that_lost_its_lease_can_neither_finish_nor_fail_the_job(connection):
    start(connection)
    slow = claim(connection)
    assert tasks.claim_task(connection, slow.number) is None
    connection.execute(update(table).values(leased_until=1))
    assert claim(connection) is None
    connection.execute(update(table).values(due=table.c.due - tasks.GRACE_SECONDS))
    successor = claim(connection)
    tasks.fail_job(connection, slow, "too late")
    assert not tasks.finish_task(connection, slow, [], None)
    assert tasks.finish_task(connection, successor, [], None)


def test_a_worker_whom_a_long_writer_kept_from_renewing_its_lease_keeps_its_task(connection):
    start(connection)
    task = claim(connection)
    connection.execute(update(table).values(leased_until=1))
    assert claim(connection) is None
    tasks.renew_lease(connection, task)
    connection.execute(update(table).values(due=0))
    assert claim(connection) is None
    assert tasks.finish_task(connection, task, [], None)


def test_a_task_that_is_handed_back_is_free_and_untried(connection):
    start(connection)
    tasks.release_task(connection, claim(connection))
    assert claim(connection).attempts == 1


def test_builds_and_clean_ups_of_one_collection_wait_for_each_other_and_for_nothing_else(connection):
    kinds = "annotation", "annotation", "references", "build", "cleanup", "build", "references"
    started = [start(connection, kind) for kind in kinds]
    other = start(connection, "build", "other")
    assert [task.job for task in claim_all(connection)] == [*started[:4], other]
    lane = connection.execute(jobs.lane_of(jobs.get_job(connection, DEFAULT, started[4])))
    assert [job.id for job in lane] == started[3:6]


def test_a_long_job_takes_turns_with_a_later_one(connection):
    long = start(connection, "annotation")
    tasks.finish_task(connection, claim(connection), [Work(number, 1) for number in range(50)], None)
    later = start(connection)
    assert [claim(connection).job for _ in range(2)] == [later, long]


def test_one_task_at_a_time_speaks_to_wikimedia(connection):
    start(connection, "commons"), start(connection, "wikidata", "other")
    first, second = tasks.free_tasks(connection, 9)
    held = tasks.claim_task(connection, first)
    assert (tasks.free_tasks(connection, 9), tasks.claim_task(connection, second)) == ([], None)
    tasks.finish_task(connection, held, [Work("a", 1), Work("b", 1)], None)
    assert [task.number for task in claim_all(connection)] == [second]


def test_a_cancelled_job_keeps_its_lane_until_its_task_ends_and_that_task_counts_for_nothing(connection):
    build, cleanup = start(connection), start(connection, "cleanup")
    task = claim(connection)
    jobs.end_job(connection, build, "cancelled")
    assert claim(connection) is None
    assert not tasks.finish_task(connection, task, [], None)
    assert jobs.get_job(connection, DEFAULT, build).status == "cancelled"
    assert [task.job for task in claim_all(connection)] == [cleanup]


def test_a_failed_job_is_resumed_with_its_unfinished_tasks(connection):
    job = start(connection, "annotation")
    tasks.finish_task(connection, claim(connection), [Work(name, 1) for name in "abc"], None)
    tasks.finish_task(connection, claim(connection), [], None)
    tasks.fail_job(connection, claim(connection), "no")
    assert claim(connection) is None
    assert jobs.resume_job(connection, job)
    assert [task.work for task in claim_all(connection)] == ["b", "c"]


def test_a_task_waits_until_it_is_due(connection):
    start(connection)
    tasks.finish_task(connection, claim(connection), [Work("later", 1, wait=1000), Work("now", 1)], None)
    (task,) = claim_all(connection)
    assert task.work == "now"
    assert tasks.claim_task(connection, task.number - 1) is None


def test_a_task_is_sent_again_only_if_it_does_not_arrive(connection):
    start(connection)
    (number,) = tasks.take_for_sending(connection, 9)
    assert tasks.take_for_sending(connection, 9) == []
    connection.execute(update(table).values(sent_until=table.c.sent_until - tasks.RESEND_SECONDS - 1))
    assert tasks.take_for_sending(connection, 9) == [number]
