"""Dendrograms, and the lasting ids and mined names of their nodes."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from iconoid.catalog.database import Record, batches, insert_new, still_there
from iconoid.catalog.tables.details import dendrograms, detail_tags, details
from iconoid.catalog.tables.photos import photos


def dendrograms_of(connection: Connection, build: str, ranks: Sequence[int] | None = None) -> Sequence[Record]:
    query = select(dendrograms).where(dendrograms.c.build == build).order_by(dendrograms.c.rank)
    some = (query.where(dendrograms.c.rank.in_(batch)) for batch in batches(sorted(ranks or ())))
    return [row for each in ([query] if ranks is None else some) for row in connection.execute(each)]


def known_dendrograms(connection: Connection, collection: str, digests: Sequence[str]) -> dict[str, dict[str, Any]]:
    """What any build has worked out from the same inputs, by digest."""
    columns = dendrograms.c.digest, dendrograms.c.details, dendrograms.c.nodes, dendrograms.c.placements
    query = select(*columns).where(dendrograms.c.collection == collection)
    rows = (connection.execute(query.where(dendrograms.c.digest.in_(batch))) for batch in batches(digests))
    return {row.digest: row._asdict() for batch in rows for row in batch}


def ranks_with_details(connection: Connection, build: str) -> set[int]:
    query = select(dendrograms.c.rank).where(dendrograms.c.build == build, dendrograms.c.details > 0)
    return set(connection.scalars(query))


def known_details(connection: Connection, collection: str) -> dict[str, list[int]]:
    """Photos of each detail that there ever was, oldest first. One that was gone can thus come back."""
    query = select(details.c.id, details.c.photos).where(details.c.collection == collection)
    return {row.id: row.photos for row in connection.execute(query.order_by(details.c.number))}


def record_ids(
    connection: Connection, collection: str, ids: Mapping[int, list[list[str]]], anchors: Mapping[str, list[int]]
) -> None:
    """`ids` is by the number of a dendrogram, and `anchors` has the photos of each detail that is new or changed."""
    insert_new(connection, details, [{"collection": collection, "id": each, "photos": []} for each in anchors])
    for key, column, values in (dendrograms.c.number, "ids", ids), (details.c.id, "photos", anchors):
        if values:
            change = update(key.table).where(key == bindparam("key")).values({column: bindparam("value")})
            connection.execute(change, [{"key": each, "value": value} for each, value in values.items()])


def record_tags(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    """Passes over photos that have been deleted since their tags were read."""
    left = still_there(connection, photos, (row["photo"] for row in rows))
    insert_new(connection, detail_tags, [row for row in rows if row["photo"] in left])


def tags_of(connection: Connection, build: str, ids: Sequence[str]) -> list[Record]:
    query = select(detail_tags).where(detail_tags.c.build == build)
    return [row for batch in batches(ids) for row in connection.execute(query.where(detail_tags.c.detail.in_(batch)))]
