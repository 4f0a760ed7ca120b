"""iconoid jobs, and following a job to its end."""

import shutil
import time
from argparse import Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING

from iconoid.api.schemas.jobs import Job
from iconoid.catalog.database import Record
from iconoid.catalog.jobs import ACTIVE, get_job, lane_of
from iconoid.catalog.tables.jobs import jobs
from iconoid.cli.terminal import print_table, progress_bars, remark
from iconoid.errors import Outage, Unavailable
from iconoid.services.chores import local_copies
from iconoid.services.installation import Installation
from iconoid.services.jobs import cancel_job, retry_job
from iconoid.services.records import Records
from iconoid.settings import Settings
from iconoid.workers.pool import local_workers

if TYPE_CHECKING:
    from iconoid.cli.remote import Server

POLL_SECONDS = 0.25
_QUEUED_SECONDS = 15  # then the user hears that no worker may be running
_FULL_BYTES = 2**16
_LISTED = 50


def list_jobs(settings: Settings, arguments: Namespace) -> None:
    rows = Records(Installation.open(settings), arguments.collection).jobs(None, _LISTED).rows
    table = [
        (job.id, job.kind, job.status, job.stage, f"{job.created:%Y-%m-%d %H:%M}", job.error)
        for job in map(Job.of, rows)
    ]
    print_table(("id", "kind", "status", "stage", "created (UTC)", "error"), table)


def cancel(settings: Settings, arguments: Namespace) -> None:
    cancel_job(Installation.open(settings), arguments.collection, arguments.id)
    print(f"Cancelled {arguments.id}")


def retry(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    job = follow_job(installation, retry_job(installation, arguments.collection, arguments.id))
    print(f"The {job.kind} job {job.id} succeeded")


def follow_job(installation: Installation, job: Record) -> Record:
    """Run it here, or wait for the broker's workers. The finished job, if it succeeds."""

    def poll() -> Job:
        nonlocal job
        with installation.database.read() as connection:
            job = get_job(connection, job.collection, job.id)
            first = connection.execute(lane_of(job).where(jobs.c.status.in_(ACTIVE)).limit(1)).first()
        if job.status in ACTIVE and shutil.disk_usage(data := installation.settings.data_dir).free < _FULL_BYTES:
            # Its worker could not even record that it has failed.
            raise Unavailable(f"the disk of {data} is full; the job is kept, and can go on once there is room")
        if first and first.number < job.number and job.status in ACTIVE:  # it runs first, so its progress is shown
            return Job.of(first).model_copy(update={"stage": f"earlier {first.kind}: {first.stage}"})
        return Job.of(job)

    with local_workers(installation):
        _show_progress(poll)
    local_copies.run(installation)  # this host may have no server to do it
    return job


def follow_remotely(server: "Server", id: str) -> Job:
    return _show_progress(lambda: Job.model_validate(server.ask("GET", f"/v1/jobs/{id}")))


def _show_progress(poll: Callable[[], Job]) -> Job:
    """Until the job ends, through outages. The finished job, if it succeeds."""
    began, said = time.monotonic(), None
    with progress_bars() as show:
        while True:
            try:
                job = poll()
                if job.status == "succeeded":
                    return job
                if job.status not in ACTIVE:
                    name = job.kind if job.kind == "build" else f"{job.kind} job"
                    raise Unavailable(f"the {name} " + (f"failed {job.error}" if job.error else "was cancelled"))
                show(job.stage, job.progress.done, job.progress.total)
                unclaimed = job.status == "queued" and time.monotonic() - began > _QUEUED_SECONDS
                trouble = "waiting for a worker: is `iconoid worker` running?" if unclaimed else job.error
            except Outage as error:
                trouble = f"waiting, since {error}"
            if trouble and trouble != said:
                remark(said := trouble)
            time.sleep(POLL_SECONDS)
