import hashlib
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from iconoid import limits
from iconoid.catalog.tables.base import NUMBER, collection_table, required, schema


def owner_key(owner: str | None) -> str | None:
    """One person, however their cameras capitalise the name. SQLite knows the case of ASCII letters only."""
    key = owner.casefold() if owner else None
    # An entry in one of Postgres's indexes has at most 2,704 bytes.
    return hashlib.sha256(key.encode()).hexdigest() if key and len(key) > limits.ID_LENGTH else key


photos = collection_table(
    "photos",
    required("id", Text),  # the user's own, or one made from the picture
    required("sha256", Text),  # of the file, which several photos may share
    required("picture", Text),  # a digest of its pixels, which editing its keywords leaves alone
    required("media_type", Text),
    required("width", Integer),
    required("height", Integer),
    required("downsized", Boolean),  # the file is a smaller copy without metadata; `picture` is the original's
    required("claims", JSON),  # what each source said; the columns from here to `credit` are their combination
    Column("title", Text),
    Column("description", Text),
    required("tags", JSON),
    Column("owner", Text),
    Column("latitude", Double),
    Column("longitude", Double),
    required("private", Boolean),
    Column("landmark", Text),  # the name of the landmark that an admin declared it to show
    Column("credit", JSON(none_as_null=True)),  # a Credit, which only a photo from a public source has
    Column("owner_key", Text, default=lambda insert: owner_key(insert.get_current_parameters().get("owner"))),
    Column("added_by", Text),  # a key's id
    required("created", Double),
    UniqueConstraint("collection", "id"),
    Index(None, "collection", "sha256"),
    Index(None, "collection", "picture"),
    Index(None, "collection", "number"),
    Index(None, "collection", "owner_key", "number"),
    Index(None, "collection", "added_by", "number"),
    Index(None, "collection", "landmark"),
)


def _outliving(name: str, *parts: Any) -> Table:
    """For rows that must stay when their collection is deleted."""
    number = Column("number", NUMBER, primary_key=True)
    return Table(name, schema, number, required("collection", Text), *parts, sqlite_autoincrement=True)


tombstones = _outliving(  # so that an import does not bring a deleted photo back
    "tombstones",
    required("digest", Text),  # of its id, or of its picture's digest
    UniqueConstraint("collection", "digest"),
)

leftovers = _outliving(  # files that have lost a photo, and go unless they have another
    "leftovers",
    required("key", Text, unique=True),  # in storage
    Index(None, "collection"),
)
