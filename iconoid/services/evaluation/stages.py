"""An evaluation job's stages."""

import functools
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection

from iconoid.catalog.builds import get_build
from iconoid.catalog.database import Record, batches
from iconoid.catalog.jobs import Work, add_refusals, add_to_report, change_job, get_job
from iconoid.catalog.photos import find_photo, photos_by_number, photos_of
from iconoid.catalog.tombstones import was_deleted
from iconoid.catalog.trials import add_outcomes, change_trial, drop_trials, trials_of
from iconoid.errors import InvalidInput, NotFound
from iconoid.services.evaluation.examiner import Examiner
from iconoid.services.evaluation.results import shown_mistakes, truth_of
from iconoid.services.installation import Installation
from iconoid.services.photo_files import THUMBNAIL_AREA, digest_of, thumbnail_of
from iconoid.services.records import Records
from iconoid.services.stages import Assignment, Result, Stage
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

PICTURES_A_TASK = 16


def _plan_reading(assignment: Assignment) -> Result:
    uploads = [row.number for row in _rows(assignment) if row.upload]
    return Result([Work(batch, len(batch)) for batch in batches(uploads, 8 * PICTURES_A_TASK)])


def _read_uploads(assignment: Assignment) -> Result:
    """A file that has the pixels of one of the collection's photos is that photo."""
    pictures, refused = {}, []
    for row in _rows(assignment, assignment.work):
        try:
            pictures[row.number] = digest_of(decode(assignment.upload(row.upload), THUMBNAIL_AREA))
        except (InvalidInput, NotFound) as error:
            refused.append((row, error))

    def record(connection: Connection) -> None:
        _refuse(connection, assignment.job, refused)
        for number, picture in pictures.items():
            if photo := find_photo(connection, photos_of(assignment.collection), picture=picture):
                change_trial(connection, number, photo=photo.number)
            elif was_deleted(connection, assignment.collection, None, picture):
                drop_trials(connection, [number])
                add_to_report(connection, assignment.job, deleted=1)
            else:
                change_trial(connection, number, picture=picture)

    return Result(record=record)


def _plan_asking(assignment: Assignment) -> Result:
    """Build by build, since a worker keeps one loaded."""
    runs = list(batches([row.number for row in _rows(assignment)], PICTURES_A_TASK))
    return Result([Work([build, run], len(run)) for build in assignment.parameters["builds"] for run in runs])


def _ask(assignment: Assignment) -> Result:
    (build, numbers), installation = assignment.work, assignment.installation
    rows, examiner = _rows(assignment, numbers), _examiner(installation, assignment.collection, assignment.job, build)
    with installation.database.read() as connection:
        photos = photos_by_number(connection, [row.photo for row in rows if row.photo])
    records, outcomes, refused = Records(installation, assignment.collection), {}, []
    for row in (row for row in rows if row.photo in (None, *photos)):  # one may have been deleted an instant ago
        try:
            data = records.original(photo) if (photo := photos.get(row.photo)) else assignment.upload(row.upload)
            pixels = decode(data, WORKING_AREA).pixels
        except (InvalidInput, NotFound) as error:
            refused.append((row, error))
            continue
        trial = examiner.examine(pixels, truth_of(row), photo)
        outcomes[row.number] = {"guesses": trial.guesses, "seconds": trial.seconds, "precision": trial.precision}

    def record(connection: Connection) -> None:
        _refuse(connection, assignment.job, refused)
        add_outcomes(connection, build, outcomes)

    return Result(record=record)


def _sum_up(assignment: Assignment) -> Result:
    """Notes what the report needs of the builds, which may be pruned, and of the uploads, which now go."""
    installation, collection, builds = assignment.installation, assignment.collection, assignment.parameters["builds"]
    rows, facts, clusters = _rows(assignment), [], {}
    for build in builds:
        examiner = _examiner(installation, collection, assignment.job, build)
        held = examiner.clusters()
        clusters[build] = {row.number: {"cluster": held[row.photo]} for row in rows if row.photo in held}
        facts.append(_facts(installation, collection, build) | examiner.size())
    thumbnails = {
        row.number: thumbnail_of(decode(assignment.upload(row.upload), THUMBNAIL_AREA))
        for group in shown_mistakes(rows, builds).values()
        for row in group.rows
        if not row.photo
    }
    _examiner.cache_clear()

    def record(connection: Connection) -> None:
        for build, outcomes in clusters.items():
            add_outcomes(connection, build, outcomes)
        for number, thumbnail in thumbnails.items():
            change_trial(connection, number, thumbnail=thumbnail)
        report = get_job(connection, collection, assignment.job).report
        change_job(connection, assignment.job, report=report | {"photos": len(rows), "builds": facts})

    return Result(record=record)


STAGES = {
    "reading": Stage(_plan_reading, _read_uploads),
    "asking": Stage(_plan_asking, _ask),
    "summing": Stage(_sum_up),
}


def _rows(assignment: Assignment, numbers: list[int] | None = None) -> list[Record]:
    with assignment.installation.database.read() as connection:
        return list(connection.execute(trials_of(assignment.job, numbers)))


def _refuse(connection: Connection, job: str, refused: Sequence[tuple[Record, Exception]]) -> None:
    drop_trials(connection, [row.number for row, _ in refused])
    add_to_report(connection, job, refused=len(refused))
    add_refusals(connection, job, [{"origin": row.source, "reason": str(error)} for row, error in refused])


def _facts(installation: Installation, collection: str, build: str) -> dict[str, Any]:
    with installation.database.read() as connection:
        made = get_build(connection, collection, build)
        job = get_job(connection, collection, made.job)
    return {
        "build": build,
        "options": made.options,
        "published": made.published,
        "build_seconds": job.finished - job.created,
    }


@functools.lru_cache(maxsize=1)
def _examiner(installation: Installation, collection: str, job: str, build: str) -> Examiner:
    """A worker keeps the index from one task to the next."""
    with installation.database.read() as connection:
        labels = {row.photo: truth_of(row) for row in connection.execute(trials_of(job)) if row.photo}
    return Examiner(installation, collection, build, labels)
