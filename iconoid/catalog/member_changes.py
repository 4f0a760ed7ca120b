"""The log of what has happened to builds' photos. It spares readers a pass over all members after each deletion."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, insert, null, select, update

from iconoid.catalog.database import Record, batches
from iconoid.catalog.tables.builds import builds, findings, member_changes, members
from iconoid.catalog.tables.photos import photos

SAME_PHOTO = (photos.c.number == members.c.photo) & (photos.c.picture == members.c.picture)
_NAMED = "collection", "build", "landmark", "photo"


def note_changed_photos(connection: Connection, numbers: Sequence[int]) -> None:
    """Before they are deleted, and whenever one's picture, privacy or credit changes."""
    query = select(*(members.c[name] for name in _NAMED)).join(builds, builds.c.id == members.c.build)
    for batch in batches(numbers):
        note_changed_members(connection, connection.execute(query.where(members.c.photo.in_(batch))).mappings().all())


def note_changed_members(connection: Connection, changed: Sequence[Any]) -> None:
    """Each is a row of `members`, as a mapping. Their findings lose their portraits."""
    if changed:
        connection.execute(insert(member_changes), [{name: each[name] for name in _NAMED} for each in changed])
        own = findings.c.build == bindparam("of"), findings.c.landmark == bindparam("id")
        touched = [{"of": of, "id": id} for of, id in {(each["build"], each["landmark"]) for each in changed}]
        connection.execute(update(findings).where(*own).values(portrait=null()), touched)


def changes_since(connection: Connection, build: str, number: int) -> Sequence[Record]:
    """Oldest first, each with whether its photo is now `present`."""
    member = members.c.photo == member_changes.c.photo, members.c.build == member_changes.c.build
    present = select(members.c.photo).join_from(members, photos, SAME_PHOTO).where(*member, ~photos.c.private).exists()
    query = select(member_changes, present.label("present")).where(member_changes.c.build == build)
    return connection.execute(query.where(member_changes.c.number > number).order_by(member_changes.c.number)).all()
