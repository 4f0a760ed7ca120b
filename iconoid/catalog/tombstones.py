"""What is remembered of a deleted photo: enough to know it again, and nothing that could be read."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import Connection, select

from iconoid.catalog.database import Record, insert_new
from iconoid.catalog.photos import find_photo, made_id, photos_of
from iconoid.catalog.tables.photos import tombstones


def leave_tombstones(connection: Connection, collection: str, photos: Sequence[Record]) -> None:
    digests = [_digest(kind, getattr(photo, kind)) for photo in photos for kind in ("id", "picture", "sha256")]
    insert_new(connection, tombstones, [{"collection": collection, "digest": digest} for digest in digests])


def was_deleted(
    connection: Connection, collection: str, id: str | None, picture: str | None = None, sha256: str = ""
) -> bool:
    """A photo is known by the user's id, or else by its picture. One that was restored counts as never deleted.

    Its file counts too, since a newer decoder may give other pixels.
    """
    if id is not None:
        # A photo that had no id of the user's must not come back just because it is given one.
        digests, identity = [_digest("id", each) for each in (id, picture and made_id(picture)) if each], {"id": id}
    elif picture is not None:
        digests, identity = [_digest("picture", picture), _digest("sha256", sha256)], {"picture": picture}
    else:
        return False
    buried = select(tombstones.c.number).where(tombstones.c.collection == collection, tombstones.c.digest.in_(digests))
    return bool(connection.scalar(buried)) and not find_photo(connection, photos_of(collection), **identity)


def _digest(kind: str, text: str) -> str:
    return hashlib.sha256(f"{kind} {text}".encode()).hexdigest()[:32]
