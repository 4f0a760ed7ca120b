"""The queue of tasks. A worker holds one by a lease that it keeps renewing, so a dead worker's is soon free again."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from sqlalchemy import ColumnElement, Connection, exists, func, select, update

from iconoid.catalog.database import NOW, Record
from iconoid.catalog.jobs import ACTIVE, LANE, Work, add_tasks, begin_stage, change_job, drop_tasks, end_job
from iconoid.catalog.tables.jobs import jobs, tasks

LEASE_SECONDS = 8
GRACE_SECONDS = 2  # for the holder of a lapsed lease, whom a long writer may have kept from renewing it
RESEND_SECONDS = 10  # after which the broker is taken to have lost a task that nobody has claimed

_FREE = ~tasks.c.done & (tasks.c.leased_until < NOW) & (tasks.c.due <= NOW)
# A job that has been cancelled or has failed keeps its lane until the tasks that it had begun have ended.
_IN_LANE = (
    select(jobs.c.id)
    .where(jobs.c.status.in_(ACTIVE))
    .union(select(tasks.c.job).where(tasks.c.leased_until > NOW).correlate(None))
)
_HEADS = select(func.min(jobs.c.number)).where(jobs.c.id.in_(_IN_LANE)).group_by(jobs.c.collection, LANE)
# Wikimedia allows us one request at a time, so the whole installation runs one task of these kinds at a time.
_PACED = jobs.c.kind.in_(("commons", "wikidata"))
_PACED_NOW = select(tasks.c.number).join(jobs, tasks.c.job == jobs.c.id).where(_PACED, tasks.c.leased_until > NOW)
_RUNNABLE = (
    jobs.c.status.in_(ACTIVE)
    & jobs.c.number.in_(_HEADS.correlate(None))
    & ~(_PACED & _PACED_NOW.correlate(None).exists())
)


def free_tasks(connection: Connection, limit: int) -> Sequence[int]:
    """Numbers of tasks that are neither held nor sent. Jobs take turns, so a long one holds up no other."""
    free = _FREE & (tasks.c.sent_until < NOW)
    waiting = select(jobs.c.id, _PACED).where(_RUNNABLE, exists().where(tasks.c.job == jobs.c.id, free))
    oldest = select(tasks.c.number).where(free).order_by(tasks.c.number)
    by_job = [
        connection.scalars(oldest.where(tasks.c.job == job).limit(1 if paced else limit)).all()
        for job, paced in connection.execute(waiting.order_by(jobs.c.served, jobs.c.number).limit(limit)).all()
    ]
    return [number for number in chain.from_iterable(zip_longest(*by_job)) if number][:limit]


def count_held(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(tasks.c.leased_until > NOW)).scalar_one()


def is_unattended(connection: Connection) -> bool:
    """Whether tasks are due, and no worker holds any."""
    due = exists().where(tasks.c.job == jobs.c.id, _RUNNABLE, _FREE)
    return bool(connection.scalar(select(due))) and not count_held(connection)


def take_for_sending(connection: Connection, limit: int) -> Sequence[int]:
    numbers = free_tasks(connection, limit)
    taken = tasks.c.number.in_(numbers)
    connection.execute(update(tasks).where(taken).values(sent_until=NOW + RESEND_SECONDS))
    connection.execute(update(jobs).where(jobs.c.id.in_(select(tasks.c.job).where(taken))).values(served=NOW))
    return numbers


def claim_task(connection: Connection, number: int) -> Record | None:
    """The task with its job's `kind`, `subject` and `parameters`, unless it is done, gone, held or not due."""
    own = update(tasks).where(tasks.c.number == number)
    connection.execute(own.values(sent_until=0))
    connection.execute(own.where(_FREE, tasks.c.leased_until > 0).values(leased_until=0, due=NOW + GRACE_SECONDS))
    free = own.where(_FREE, tasks.c.job.in_(select(jobs.c.id).where(_RUNNABLE)))
    lease = {"leased_until": NOW + LEASE_SECONDS, "attempts": tasks.c.attempts + 1}
    if not connection.execute(free.values(lease)).rowcount:
        return None
    query = select(tasks, jobs.c.kind, jobs.c.subject, jobs.c.parameters).join(jobs, tasks.c.job == jobs.c.id)
    task = connection.execute(query.where(tasks.c.number == number)).one()
    change_job(connection, task.job, status="running", served=NOW)
    return task


def renew_lease(connection: Connection, task: Record) -> None:
    connection.execute(update(tasks).where(_held(task)).values(leased_until=NOW + LEASE_SECONDS))


def release_task(connection: Connection, task: Record) -> bool:
    """Hand it back untried. Whether this worker still held it, for a job that is going on."""
    released = update(tasks).where(_held(task)).values(leased_until=0, attempts=task.attempts - 1)
    active = select(jobs.c.id).where(jobs.c.id == task.job, jobs.c.status.in_(ACTIVE))
    return bool(connection.execute(released).rowcount and connection.scalar(active))


def postpone_task(connection: Connection, task: Record, seconds: float, cause: str) -> None:
    if release_task(connection, task):
        connection.execute(update(tasks).where(tasks.c.number == task.number).values(due=NOW + seconds))
        change_job(connection, task.job, error=cause)


def fail_job(connection: Connection, task: Record, error: str) -> None:
    if release_task(connection, task):
        end_job(connection, task.job, "failed", error)


def finish_task(connection: Connection, task: Record, more: Sequence[Work], next_stage: str | None) -> bool:
    """False if another worker has taken it over or its job has been stopped, in which case it counts for nothing."""
    if not release_task(connection, task):
        return False
    connection.execute(update(tasks).where(tasks.c.number == task.number).values(done=True))
    change_job(connection, task.job, error=None)
    add_tasks(connection, task.collection, task.job, task.stage, more)
    if not connection.scalar(select(tasks.c.number).where(tasks.c.job == task.job, ~tasks.c.done).limit(1)):
        if next_stage:
            begin_stage(connection, task.collection, task.job, next_stage)
        else:
            drop_tasks(connection, task.job)
            end_job(connection, task.job, "succeeded")
    return True


def _held(task: Record) -> ColumnElement[bool]:
    return (tasks.c.number == task.number) & (tasks.c.attempts == task.attempts) & ~tasks.c.done  # type: ignore[no-any-return]
