"""The labelled pictures of evaluation jobs, and what each build made of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, exists, select, update

from iconoid.catalog.database import batches, insert_new, still_there
from iconoid.catalog.tables.evaluations import trials
from iconoid.catalog.tables.photos import photos
from iconoid.catalog.tombstones import was_deleted


def add_trials(connection: Connection, collection: str, job: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """One whose photo was deleted an instant ago is passed over."""
    left = {None, *still_there(connection, photos, (row["photo"] for row in rows if row["photo"]))}
    common = {"collection": collection, "job": job, "outcomes": {}}
    insert_new(connection, trials, [common | dict(row) for row in rows if row["photo"] in left])


def trials_of(job: str, numbers: Sequence[int] | None = None) -> Select[Any]:
    """In their list's order, without those of private photos. Those of deleted ones have gone with them."""
    private = exists().where(photos.c.private)
    same_picture = (photos.c.collection == trials.c.collection) & (photos.c.picture == trials.c.picture)
    query = select(trials).where(
        trials.c.job == job, ~private.where(photos.c.number == trials.c.photo), ~private.where(same_picture)
    )
    return (query if numbers is None else query.where(trials.c.number.in_(numbers))).order_by(trials.c.number)


def change_trial(connection: Connection, number: int, **values: object) -> None:
    connection.execute(update(trials).where(trials.c.number == number).values(values))


def add_outcomes(connection: Connection, build: str, outcomes: Mapping[int, Mapping[str, Any]]) -> None:
    """By number. Each adds to what its trial has for that build."""
    for batch in batches(list(outcomes)):
        query = select(trials.c.number, trials.c.outcomes).where(trials.c.number.in_(batch))
        for number, known in connection.execute(query).all():
            change_trial(connection, number, outcomes=known | {build: {**known.get(build, {}), **outcomes[number]}})


def drop_trials(connection: Connection, numbers: Sequence[int]) -> None:
    for batch in batches(numbers):
        connection.execute(delete(trials).where(trials.c.number.in_(batch)))


def deleted_uploads(connection: Connection, collection: str) -> list[int]:
    """The trials that keep a thumbnail of a picture which was imported later, and then deleted."""
    query = select(trials.c.number, trials.c.picture).filter_by(collection=collection)
    kept = connection.execute(query.where(trials.c.thumbnail.is_not(None))).all()
    return [number for number, picture in kept if was_deleted(connection, collection, None, picture)]
