"""iconoid build"""

import time
from argparse import Namespace

from iconoid.catalog.jobs import ACTIVE
from iconoid.cli.terminal import progress_bars, remark
from iconoid.errors import InvalidInput, Unavailable
from iconoid.services.build.options import BuildOptions, parse_options
from iconoid.services.build.pipeline import start_build
from iconoid.services.installation import Installation
from iconoid.services.model_files import network_file
from iconoid.services.records import Records
from iconoid.settings import Settings
from iconoid.workers.pool import local_workers

POLL_SECONDS = 0.2


def build(settings: Settings, arguments: Namespace) -> None:
    if malformed := [text for text in arguments.set if "=" not in text]:
        raise InvalidInput(f"--set takes OPTION=VALUE, not {malformed[0]!r}")
    options = parse_options(dict(text.split("=", 1) for text in arguments.set))
    run_build(Installation.open(settings), arguments.collection, options)


def run_build(installation: Installation, collection: str, options: BuildOptions) -> None:
    network_file(installation.settings)  # here, where its download can show progress
    job, records = start_build(installation, collection, options), Records(installation, collection)
    with local_workers(installation), progress_bars() as show:
        while job.status in ACTIVE:
            # An earlier job of the collection runs first, so that is the progress to show.
            current = [other for other in records.jobs(job.number + 1, 20).rows if other.status in ACTIVE][-1:]
            for other in current:
                show(other.stage if other.id == job.id else f"earlier build: {other.stage}", other.done, other.total)
            time.sleep(POLL_SECONDS)
            job = records.job(job.id)
        if job.status != "succeeded":
            raise Unavailable(f"the build failed {job.error}")
    summary = records.build(job.subject).summary
    landmarks, photos = _counted(summary["landmarks"], "landmark"), _counted(summary["photos"], "photo")
    print(f"{landmarks}, {summary['named']} of them named, in {summary['photos_in_landmarks']} of {photos}", flush=True)
    if summary["photos_left_out"]:
        remark(f"Left out {_counted(summary['photos_left_out'], 'photo')}: added during the build, or unreadable.")
    if not summary["landmarks"]:
        remark(f"A landmark needs at least {options.min_photos} different photos that overlap.")
    elif not summary["named"]:
        remark("The tags gave no names. PATCH /v1/landmarks/{id} names a landmark.")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
