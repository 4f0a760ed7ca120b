"""Where each view's features lie, and what comparing two views gave."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from iconoid.catalog.database import Record, batches
from iconoid.catalog.tables.features import pairs, views


def stored_views(connection: Connection, collection: str, fingerprint: str) -> Sequence[Record]:
    query = select(views).where(views.c.collection == collection, views.c.fingerprint == fingerprint)
    return connection.execute(query.order_by(views.c.picture, views.c.tile)).all()


def views_by_number(connection: Connection, numbers: Sequence[int]) -> Sequence[Record]:
    queries = (select(views).where(views.c.number.in_(batch)) for batch in batches(numbers))
    return [row for query in queries for row in connection.execute(query)]


def stored_evidence(connection: Connection, firsts: Sequence[int], fingerprint: str) -> dict[tuple[int, int], bytes]:
    """Of the pairs that begin with these views."""
    query = select(pairs.c.first, pairs.c.second, pairs.c.evidence).where(pairs.c.fingerprint == fingerprint)
    rows = (row for batch in batches(firsts) for row in connection.execute(query.where(pairs.c.first.in_(batch))).all())
    return {(first, second): evidence for first, second, evidence in rows}


def forget_shards(connection: Connection, collection: str, shards: Sequence[str]) -> None:
    for batch in batches(shards):
        connection.execute(delete(views).where(views.c.collection == collection, views.c.shard.in_(batch)))
