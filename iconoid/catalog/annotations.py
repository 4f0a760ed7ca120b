"""The pictures of annotation jobs, and their answers."""

from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Select, exists, func, insert, literal, select, update

from iconoid.catalog.database import Page, Record, batches, page_of
from iconoid.catalog.photos import photos_of
from iconoid.catalog.tables.annotations import annotations

_LOOKED_AT = 10_000  # pictures, for one page


def add_sources(connection: Connection, collection: str, job: str, sources: Sequence[tuple[str, str]]) -> None:
    """Each is a source and its key."""
    for batch in batches(sources):
        rows = [{"collection": collection, "job": job, "source": source, "key": key} for source, key in batch]
        connection.execute(insert(annotations), rows)


def add_photos(connection: Connection, collection: str, job: str, ids: Sequence[str] | None) -> None:
    """Those with these ids, or all. The rows never leave the database."""
    photo = photos_of(collection).selected_columns
    query = photos_of(collection).with_only_columns(
        photo.collection, literal(job), photo.id, photo.id.label("key"), photo.number
    )
    order = photo.number if ids is None else photo.number + 0  # or SQLite would walk the whole collection by number
    for chosen in [query] if ids is None else (query.where(photo.id.in_(batch)) for batch in batches(ids)):
        columns = ["collection", "job", "source", "key", "photo"]
        connection.execute(insert(annotations).from_select(columns, chosen.order_by(order)))


def sources_of(connection: Connection, job: str) -> set[str]:
    return set(connection.scalars(select(annotations.c.source).where(annotations.c.job == job)))


def count_pictures(connection: Connection, job: str) -> int:
    return connection.execute(select(func.count()).where(annotations.c.job == job)).scalar_one()


def runs_of(connection: Connection, job: str, length: int) -> Iterator[Sequence[int]]:
    """The numbers of a job's pictures, `length` at a time."""
    query = select(annotations.c.number).where(annotations.c.job == job).order_by(annotations.c.number)
    return connection.scalars(query.execution_options(yield_per=1000)).partitions(length)


def pictures_between(connection: Connection, job: str, first: int, last: int) -> Sequence[Record]:
    query = select(annotations).where(annotations.c.job == job, annotations.c.number.between(first, last))
    return connection.execute(query.order_by(annotations.c.number)).all()


def record_outcomes(connection: Connection, outcomes: dict[int, dict[str, Any]]) -> None:
    """By number. The row of a photo that was deleted meanwhile is gone, and stays so."""
    for number, values in outcomes.items():
        connection.execute(update(annotations).where(annotations.c.number == number).values(values))


def outcomes_of(job: str, changed_since: str | None) -> Select[Any]:
    """With `changed_since`, only those that this other job did not have for the same picture."""
    query = select(annotations).where(annotations.c.job == job, annotations.c.digest.is_not(None))
    if changed_since is None:
        return query
    earlier = annotations.alias()
    same = (earlier.c.key == annotations.c.key) & (earlier.c.digest == annotations.c.digest)
    return query.where(~exists().where(earlier.c.job == changed_since, same))


def page_of_outcomes(
    connection: Connection, job: str, changed_since: str | None, after: int | None, limit: int
) -> Page:
    """It may be short or empty and yet have a next, since few of a million answers may have changed."""
    number, query = annotations.c.number, outcomes_of(job, changed_since)
    ahead = select(number).where(annotations.c.job == job, number > (after or 0)).order_by(number)
    if (beyond := connection.scalar(ahead.offset(_LOOKED_AT).limit(1))) is None:
        return page_of(connection, query, after, limit)
    rows, cursor = page_of(connection, query.where(number < beyond), after, limit)
    return Page(rows, cursor or beyond - 1)
