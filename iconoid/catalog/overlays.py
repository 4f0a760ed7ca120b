"""Matches that were rejected as overlays."""

import time
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, Select, delete, select, update

from iconoid.catalog.collections import note_new_photos
from iconoid.catalog.database import Record, batches, insert_new, new_id, still_there
from iconoid.catalog.tables.overlays import rejections
from iconoid.catalog.tables.photos import photos
from iconoid.errors import NotFound

PhotoPair = tuple[int, int]  # numbers, the lower first


def rejections_of(collection: str, overruled: bool | None = None) -> Select[Any]:
    """With the photos' ids as `first_id` and `second_id`. A private photo is in no evidence."""
    first, second = photos.alias(), photos.alias()
    joined = rejections.join(first, first.c.number == rejections.c.first).join(
        second, second.c.number == rejections.c.second
    )
    query = select(rejections, first.c.id.label("first_id"), second.c.id.label("second_id")).select_from(joined)
    query = query.where(rejections.c.collection == collection, ~first.c.private, ~second.c.private)
    return query if overruled is None else query.where(rejections.c.overruled.is_not(None) == overruled)


def get_rejection(connection: Connection, collection: str, rejection: str) -> Record:
    if row := connection.execute(rejections_of(collection).where(rejections.c.id == rejection)).first():
        return row
    raise NotFound(f"there is no rejected match {rejection!r}")


def overruled_pairs(connection: Connection, collection: str) -> list[PhotoPair]:
    return [(row.first, row.second) for row in connection.execute(rejections_of(collection, overruled=True))]


def set_overruled(connection: Connection, collection: str, rejection: str, overruled: bool, key: str | None) -> None:
    row = get_rejection(connection, collection, rejection)
    if overruled != (row.overruled is not None):
        values = {"overruled": time.time() if overruled else None, "key": key if overruled else None}
        connection.execute(update(rejections).where(rejections.c.number == row.number).values(values))
        note_new_photos(connection, collection)


def replace_rejections(connection: Connection, collection: str, found: Mapping[PhotoPair, dict[str, Any]]) -> None:
    """One that was there already keeps its id, and an overruled one always stays."""
    rows = connection.execute(select(rejections).where(rejections.c.collection == collection)).all()
    stale = [row.number for row in rows if row.overruled is None and (row.first, row.second) not in found]
    for batch in batches(stale):
        connection.execute(delete(rejections).where(rejections.c.number.in_(batch)))
    new = sorted(found.keys() - {(row.first, row.second) for row in rows})
    remaining = still_there(connection, photos, (photo for pair in new for photo in pair))
    identities = [
        {"id": new_id("overlay"), "collection": collection, "first": first, "second": second} | found[first, second]
        for first, second in new
        if first in remaining and second in remaining
    ]
    insert_new(connection, rejections, identities)
