"""Changes and deletes the photos that a collection has."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection

from iconoid.catalog import photos
from iconoid.catalog.collections import get_collection, note_new_answers, note_new_photos
from iconoid.catalog.database import Record, batches
from iconoid.catalog.findings import redraw
from iconoid.catalog.leftovers import note_leftovers, start_cleanup
from iconoid.catalog.tombstones import leave_tombstones
from iconoid.errors import Forbidden, InvalidInput, NotFound
from iconoid.services.installation import Installation
from iconoid.services.keys import OPERATOR, Caller
from iconoid.services.photo_files import keys_of
from iconoid.sources.claims import STATED, columns_of, marked_private, with_claim
from iconoid.sources.metadata import parse_fields, stated_fields
from iconoid.sources.text import clean_text

_FOR_ADMINS = {"landmark", "credit"}  # the first names a landmark, and the second lifts a privacy hold
_IN_ANSWERS = photos.IN_BUILDS | _FOR_ADMINS  # columns that take effect without a build


class Choice(NamedTuple):
    """Photos by their ids, or all of one owner's."""

    ids: Sequence[str] = ()
    owner: str | None = None


class Deleted(NamedTuple):
    photos: int
    job: Record  # the clean-up


def change_photos(
    installation: Installation, collection: str, choice: Choice, fields: Mapping[str, object], caller: Caller = OPERATOR
) -> list[Record]:
    """The fields are a manifest's. No import undoes `private` when it is set this way."""
    (_, metadata), stated = parse_fields(fields), stated_fields(fields)
    check_fields(caller, stated)
    with installation.database.write() as connection:
        chosen = _chosen(connection, collection, choice, caller)
        for photo in chosen:
            claims = with_claim(photo.claims, STATED, metadata, stated - {"private"})
            claims = claims if metadata.private is None else marked_private(claims, metadata.private)
            write_changes(connection, photo, columns_of(claims))
        _redraw(connection, collection)
        return list(photos.photos_by_number(connection, [photo.number for photo in chosen]).values())


def delete_photos(installation: Installation, collection: str, choice: Choice, caller: Caller = OPERATOR) -> Deleted:
    """All of them, or none if one is unknown."""
    with installation.database.write() as connection:
        chosen = _chosen(connection, collection, choice, caller)
        bury(connection, collection, chosen)
        photos.delete_photos(connection, [photo.number for photo in chosen])
        _redraw(connection, collection)
        note_new_photos(connection, collection)
        note_new_answers(connection, collection)
        return Deleted(len(chosen), start_cleanup(connection, collection))


def bury(connection: Connection, collection: str, doomed: Sequence[Record]) -> None:
    """Note what must outlive the rows of these photos."""
    for batch in batches(doomed):
        leave_tombstones(connection, collection, batch)
        note_leftovers(connection, collection, (key for photo in batch for key in keys_of(collection, photo)))


def check_fields(caller: Caller, stated: Collection[str]) -> None:
    if caller.scope != "admin" and (reserved := _FOR_ADMINS.intersection(stated)):
        raise Forbidden(f"only an admin key can set a photo's {min(reserved)}")


def write_changes(connection: Connection, photo: Record, values: Mapping[str, Any]) -> bool:
    """Whether anything that users see has changed."""
    changes = {name: value for name, value in values.items() if getattr(photo, name) != value}
    if changes:
        photos.update_photo(connection, photo.number, changes)
    if "sha256" in changes:
        note_leftovers(connection, photo.collection, keys_of(photo.collection, photo))
    if "picture" in changes:  # the old one's features must go
        start_cleanup(connection, photo.collection)
    if visible := changes.keys() - {"claims"}:
        note_changes(connection, photo.collection, visible)
    return bool(visible)


def note_changes(connection: Connection, collection: str, columns: Collection[str]) -> None:
    note_new_photos(connection, collection)
    if _IN_ANSWERS.intersection(columns):
        note_new_answers(connection, collection)


def _redraw(connection: Connection, collection: str) -> None:
    """In the same transaction, or the next query of every process would have to."""
    if published := get_collection(connection, collection).published:
        redraw(connection, published)


def _chosen(connection: Connection, collection: str, choice: Choice, caller: Caller) -> Sequence[Record]:
    get_collection(connection, collection)
    if bool(choice.ids) == (choice.owner is not None):
        raise InvalidInput("name the photos either by their ids or by their owner")
    visible = photos.photos_of(collection, None if caller.scope == "admin" else caller.key)
    if choice.owner is None:
        return [photos.get_photo(connection, visible, collection, id) for id in dict.fromkeys(choice.ids)]
    if owned := connection.execute(photos.owned_by(visible, clean_text(choice.owner))).all():
        return owned
    raise NotFound(f"there is no photo by {choice.owner!r} in the collection {collection!r}")
