"""Jobs: long work in SQL rows, which outlives every process.

A job is in one stage at a time. A stage begins with one task, which may add more; the last to finish begins the next
stage. catalog.tasks hands them out.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, Select, case, delete, func, insert, select, update

from iconoid.catalog.database import NOW, Record, insert_new, new_id
from iconoid.catalog.events import record_event
from iconoid.catalog.tables.jobs import jobs, tasks
from iconoid.errors import Conflict, NotFound

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
ACTIVE = ("queued", "running")
EXCLUSIVE = ("build", "cleanup", "features")  # a clean-up takes away what the others read and write
REFUSALS_KEPT = 100

# In each collection, the jobs of one lane run one at a time, oldest first.
LANE = case((jobs.c.kind.in_(EXCLUSIVE), "build"), (jobs.c.kind == "annotation", jobs.c.id), else_=jobs.c.kind)


class Work(NamedTuple):
    payload: Any  # JSON
    size: int  # photos or pairs, for progress
    wait: float = 0  # seconds until it is due; its job keeps its lane meanwhile


def jobs_of(collection: str) -> Select[Any]:
    """With `done` and `total` units of the current stage."""
    own = tasks.c.job == jobs.c.id
    total, done = (
        select(func.coalesce(func.sum(size), 0)).where(own).scalar_subquery().label(name)
        for name, size in (("total", tasks.c.size), ("done", case((tasks.c.done, tasks.c.size), else_=0)))
    )
    return select(jobs, total, done).where(jobs.c.collection == collection)


def get_job(connection: Connection, collection: str, job: str) -> Record:
    if row := connection.execute(jobs_of(collection).where(jobs.c.id == job)).first():
        return row
    raise NotFound(f"there is no job {job!r}")


def ended_job(connection: Connection, collection: str, id: str, kind: str) -> Record:
    """For reading or deleting its results."""
    if (job := get_job(connection, collection, id)).kind != kind:
        raise NotFound(f"the job {id!r} is of the kind {job.kind}, and not {kind}")
    if job.status in ACTIVE:
        raise Conflict(f"the job {id!r} is still {job.status}: wait for it to end, or cancel it")
    return job


def delete_job(connection: Connection, job: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.id == job))


def lane_of(job: Record) -> Select[Any]:
    """The jobs that share its lane, oldest first."""
    lane = select(LANE).where(jobs.c.id == job.id).correlate(None).scalar_subquery()
    return jobs_of(job.collection).where(lane == LANE).order_by(jobs.c.number)


def insert_job(
    connection: Connection,
    collection: str,
    kind: str,
    subject: str,
    stage: str,
    parameters: dict[str, Any] | None = None,
    job: str | None = None,
) -> str:
    """`job` is an id made beforehand, for a job whose files are stored first."""
    job = job or new_id("job")
    row = {"id": job, "collection": collection, "kind": kind, "subject": subject, "status": "queued", "stage": stage}
    connection.execute(insert(jobs).values(**row, parameters=parameters or {}, report={}, created=NOW, served=0))
    begin_stage(connection, collection, job, stage)
    return job


def active_job(connection: Connection, collection: str, kind: str, parameters: dict[str, Any]) -> Record | None:
    """The unfinished job that was asked to do the same, as after an interruption."""
    rows = connection.execute(jobs_of(collection).where(jobs.c.kind == kind, jobs.c.status.in_(ACTIVE))).all()
    return next((row for row in rows if row.parameters == parameters), None)


def add_to_report(connection: Connection, job: str, **counts: int) -> None:
    report = Counter(connection.scalar(select(jobs.c.report).where(jobs.c.id == job)))
    report.update(counts)
    change_job(connection, job, report=report)


def add_refusals(connection: Connection, job: str, refusals: Sequence[Mapping[str, str]]) -> None:
    """The report keeps the first few, so that a job's row stays small."""
    if refusals:
        report = connection.execute(select(jobs.c.report).where(jobs.c.id == job)).scalar_one()
        kept = [*report.get("refusals", []), *refusals][:REFUSALS_KEPT]
        change_job(connection, job, report=report | {"refusals": kept})


def begin_stage(connection: Connection, collection: str, job: str, stage: str) -> None:
    drop_tasks(connection, job)
    change_job(connection, job, stage=stage)
    add_tasks(connection, collection, job, stage, [Work(None, 0)])


def end_job(connection: Connection, job: str, status: Status, error: str | None = None) -> None:
    """Its tasks stay, so that it can be resumed."""
    change_job(connection, job, status=status, error=error, finished=NOW)
    collection, kind = connection.execute(select(jobs.c.collection, jobs.c.kind).where(jobs.c.id == job)).one()
    record_event(connection, collection, "job.finished", job=job, kind=kind, status=status)


def resume_job(connection: Connection, job: str) -> bool:
    """False if it has no task to go on with."""
    unfinished = update(tasks).where(tasks.c.job == job, ~tasks.c.done)
    attempts = case((tasks.c.leased_until > NOW, tasks.c.attempts), else_=0)  # a task that still runs may finish
    if resumed := bool(connection.execute(unfinished.values(attempts=attempts, sent_until=0)).rowcount):
        change_job(connection, job, status="queued", error=None, finished=None)
    return resumed


def change_job(connection: Connection, job: str, **changes: object) -> None:
    connection.execute(update(jobs).where(jobs.c.id == job).values(changes))


def add_tasks(connection: Connection, collection: str, job: str, stage: str, works: Sequence[Work]) -> None:
    now = connection.execute(select(NOW)).scalar_one() if any(work.wait for work in works) else 0
    row = {"collection": collection, "job": job, "stage": stage, "done": False}
    row |= {"attempts": 0, "sent_until": 0, "leased_until": 0}
    rows = [row | {"work": work.payload, "size": work.size, "due": now + work.wait} for work in works]
    insert_new(connection, tasks, rows)


def drop_tasks(connection: Connection, job: str) -> None:
    connection.execute(delete(tasks).where(tasks.c.job == job))
