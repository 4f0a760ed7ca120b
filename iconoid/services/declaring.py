"""The job that makes the features of declared photos, so that their landmarks answer without waiting for a build."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, select

from iconoid.catalog.collections import note_new_answers
from iconoid.catalog.database import batches
from iconoid.catalog.jobs import Work, insert_job
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos
from iconoid.services.build.features import PICTURES_A_TASK, make_features_with
from iconoid.services.engines import published_engine
from iconoid.services.stages import Assignment, Result, Stage


def queue_features(
    connection: Connection, collection: str, numbers: Sequence[int] = (), subject: str = ""
) -> str | None:
    """For these photos, and all that have a `landmark`. None if they all have their features."""
    if not lacking_features(connection, collection, numbers):
        return None
    return insert_job(connection, collection, "features", subject, next(iter(STAGES)), {"photos": list(numbers)})


def _plan(assignment: Assignment) -> Result:
    with assignment.installation.database.read() as connection:
        wanted = sorted(lacking_features(connection, assignment.collection, assignment.parameters["photos"]).items())
    return Result([Work(batch, len(batch)) for batch in batches(wanted, PICTURES_A_TASK)])


def _make(assignment: Assignment) -> Result:
    with assignment.installation.database.read() as connection:
        engine = published_engine(connection, assignment.collection)
    return make_features_with(engine, assignment) if engine else Result()


def _announce(assignment: Assignment) -> Result:
    return Result(record=lambda connection: note_new_answers(connection, assignment.collection))


def lacking_features(connection: Connection, collection: str, numbers: Sequence[int] = ()) -> dict[str, str]:
    """Each picture's digest, with its file's. They lack nothing until a build answers."""
    if not (engine := published_engine(connection, collection)):
        return {}
    made = select(views.c.number).filter_by(
        collection=collection, fingerprint=engine.fingerprint(), picture=photos.c.picture
    )
    query: Select[Any] = select(photos.c.picture, photos.c.sha256).where(~photos.c.private, ~made.exists())
    labelled = (photos.c.collection == collection) & photos.c.landmark.is_not(None)
    choices = [labelled, *(photos.c.number.in_(batch) for batch in batches(numbers))]
    return {row.picture: row.sha256 for choice in choices for row in connection.execute(query.where(choice))}


STAGES = {"features": Stage(_plan, _make), "index": Stage(_announce)}
