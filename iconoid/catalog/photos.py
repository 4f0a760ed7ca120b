"""Photos."""

import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, exists, func, insert, select, update

from iconoid.catalog.database import Record, batches
from iconoid.catalog.member_changes import note_changed_photos
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import owner_key, photos
from iconoid.errors import NotFound
from iconoid.geo import Position

IN_BUILDS = {"private", "picture", "credit"}  # columns whose change takes effect in every finished build


def photos_of(collection: str, added_by: str | None = None) -> Select[Any]:
    """All of a collection's photos, or those that one key added."""
    query = select(photos).where(photos.c.collection == collection)
    return query.where(photos.c.added_by == added_by) if added_by else query


def owned_by(among: Select[Any], owner: str) -> Select[Any]:
    """In any letter case."""
    return among.where(photos.c.owner_key == (owner_key(owner) or ""))


def files_of(collection: str) -> Select[Any]:
    """Each photo's id and digests alone, so that a million fit in memory."""
    columns = [photos.c[name] for name in ("id", "sha256", "picture")]
    return photos_of(collection).with_only_columns(*columns)


def find_photo(connection: Connection, among: Select[Any], **values: str) -> Record | None:
    # Without ORDER BY, which would tempt SQLite to walk the whole collection by number.
    return min(connection.execute(among.filter_by(**values)), key=lambda row: row.number, default=None)


def get_photo(connection: Connection, among: Select[Any], collection: str, id: str) -> Record:
    if row := find_photo(connection, among, id=id):
        return row
    raise NotFound(f"there is no photo {id!r} in the collection {collection!r}")


def made_id(picture: str) -> str:
    """For a photo without an id of the user's. The same picture gets the same one in every installation."""
    return picture[:16]


def photos_by_number(connection: Connection, numbers: Sequence[int]) -> dict[int, Record]:
    queries = (select(photos).where(photos.c.number.in_(batch)) for batch in batches(numbers))
    return {row.number: row for query in queries for row in connection.execute(query)}


def ids_by_number(connection: Connection, numbers: Sequence[int]) -> dict[int, str]:
    queries = (select(photos.c.number, photos.c.id).where(photos.c.number.in_(batch)) for batch in batches(numbers))
    return {number: id for query in queries for number, id in connection.execute(query).all()}


def public_photos(connection: Connection, collection: str) -> Sequence[Record]:
    """What a build may use, in an order that depends on the pictures alone."""
    columns = [photos.c[name] for name in ("number", "picture", "sha256", "owner")]  # so that a million fit in memory
    query = photos_of(collection).where(~photos.c.private).with_only_columns(*columns)
    return connection.execute(query.order_by(photos.c.picture, photos.c.id)).all()


def count_without_features(connection: Connection, collection: str, fingerprint: str) -> int:
    """Photos whose stored file could not be read, or that arrived after the features were made."""
    # Not NOT IN, for which Postgres compares every two rows once the views outgrow its work_mem.
    made = exists().where(
        views.c.collection == collection, views.c.fingerprint == fingerprint, views.c.picture == photos.c.picture
    )
    lacking = photos_of(collection).where(~photos.c.private, ~made)
    return connection.execute(select(func.count()).select_from(lacking.subquery())).scalar_one()


def insert_photo(connection: Connection, values: dict[str, Any]) -> Record:
    return connection.execute(insert(photos).returning(photos), {**values, "created": time.time()}).one()


def update_photo(connection: Connection, number: int, values: dict[str, Any]) -> Record:
    if IN_BUILDS.intersection(values):
        note_changed_photos(connection, [number])
    if "owner" in values:
        values = values | {"owner_key": owner_key(values["owner"])}
    return connection.execute(update(photos).where(photos.c.number == number).values(values).returning(photos)).one()


def delete_photos(connection: Connection, numbers: Sequence[int]) -> None:
    """With every row that links to them."""
    note_changed_photos(connection, numbers)
    for batch in batches(numbers):
        connection.execute(delete(photos).where(photos.c.number.in_(batch)))


def owner_of(photo: Record) -> str | None:
    return owner_key(photo.owner)


def position_of(row: Record) -> Position | None:
    return None if row.latitude is None else Position(row.latitude, row.longitude)
