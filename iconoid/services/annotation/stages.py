"""An annotation job's one stage."""

import functools
import hashlib
import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from sqlalchemy import Connection

from iconoid.catalog.annotations import count_pictures, pictures_between, record_outcomes, runs_of
from iconoid.catalog.database import Record
from iconoid.catalog.jobs import Work, add_to_report
from iconoid.catalog.photos import photos_by_number, position_of
from iconoid.errors import IconoidError, InvalidInput, NotFound
from iconoid.services.annotation.results import kept
from iconoid.services.installation import Installation
from iconoid.services.lookahead import in_order
from iconoid.services.queries import Query, answer, download
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.services.stages import Assignment, Result, Stage

Subject = Literal["photos", "urls", "uploads"]

PICTURES_A_TASK = 32  # two or three seconds; the wait for a task's first picture is then a small part of it
_LEAST_TASKS = 32  # so that a small job is shared out too
_READ_AHEAD = 8  # pictures on their way while one is recognised: enough for downloads of half a second


def plan(assignment: Assignment) -> Result:
    with assignment.installation.database.read() as connection:
        length = min(PICTURES_A_TASK, count_pictures(connection, assignment.job) // _LEAST_TASKS + 1)
        works = [Work([run[0], run[-1]], len(run)) for run in runs_of(connection, assignment.job, length)]
    return Result(works, lambda connection: add_to_report(connection, assignment.job, recognized=0, empty=0, refused=0))


def annotate(assignment: Assignment) -> Result:
    installation, options = assignment.installation, Query(**assignment.parameters)
    with installation.database.read() as connection:
        rows = pictures_between(connection, assignment.job, *assignment.work)
        photos = photos_by_number(connection, [row.photo for row in rows if row.photo])

    def read(row: Record) -> bytes | IconoidError:
        try:
            return _read(assignment, row, photos.get(row.photo))
        except (InvalidInput, NotFound) as error:
            return error

    with ThreadPoolExecutor(_READ_AHEAD) as threads:
        outcomes = {
            row.number: _outcome(assignment, data, _query(options, photos.get(row.photo)))
            for row, data in zip(rows, in_order(threads, read, rows, _READ_AHEAD), strict=True)
        }
    counts = Counter(
        "refused" if "error" in each else "recognized" if each["answers"]["found"] else "empty"
        for each in outcomes.values()
    )

    def record(connection: Connection) -> None:
        record_outcomes(connection, outcomes)
        add_to_report(connection, assignment.job, **counts)

    return Result(record=record)


STAGES = {"annotating": Stage(plan, annotate)}


def _read(assignment: Assignment, row: Record, photo: Record | None) -> bytes:
    installation, collection = assignment.installation, assignment.collection
    if assignment.subject == "urls":
        return download(installation.settings, row.source)
    if assignment.subject == "uploads":
        return assignment.upload(row.key)
    if not photo:
        raise NotFound("the collection has no such photo")
    return Records(installation, collection).original(photo)


def _query(options: Query, photo: Record | None) -> Query:
    """A collection's photo has the position that the catalog gives it, which may be a correction of the file's."""
    if not (photo and options.use_exif):
        return options
    position = position_of(photo)
    return options.model_copy(update={"use_exif": False, **(position._asdict() if position else {})})


def _outcome(assignment: Assignment, data: bytes | IconoidError, query: Query) -> dict[str, Any]:
    if isinstance(data, IconoidError):
        return _refused(data)
    try:
        answers = answer(_recognition(assignment.installation), assignment.collection, data, query)
    except InvalidInput as error:
        return _refused(error)
    # Scores and boxes move a little with every build, and are no change of answer.
    gist = sorted((each.landmark.id, each.name, each.detail) for each in answers.found)
    return {"answers": kept(answers), "digest": _digest(gist)}


def _refused(error: IconoidError) -> dict[str, Any]:
    return {"error": str(error), "digest": _digest(str(error))}


def _digest(gist: object) -> str:
    return hashlib.sha256(json.dumps(gist).encode()).hexdigest()[:16]


@functools.lru_cache(maxsize=1)
def _recognition(installation: Installation) -> Recognition:
    """A worker keeps the index from one task to the next."""
    return Recognition(installation)
