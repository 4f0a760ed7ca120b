"""The schema. A change here needs a migration in iconoid/migrations/versions. Times are Unix seconds."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

schema = MetaData(
    naming_convention={
        "ix": "%(table_name)s_by_%(column_0_N_name)s",
        "uq": "%(table_name)s_unique_%(column_0_N_name)s",
        "fk": "%(table_name)s_to_%(column_0_name)s",
        "pk": "%(table_name)s_key",
    }
)
_NUMBER = BigInteger().with_variant(Integer, "sqlite")  # SQLite counts up only a column of this exact type


def _table(name: str, *parts: Any) -> Table:
    """Every row has a collection, and a number that orders it and is never used again."""
    number = Column("number", _NUMBER, primary_key=True)
    return Table(name, schema, number, _link("collection", "collections.id"), *parts, sqlite_autoincrement=True)


def _link(name: str, target: str) -> Column[Any]:
    return Column(name, ForeignKey(target, ondelete="CASCADE"), nullable=False)


def _required(name: str, kind: Any, unique: bool = False) -> Column[Any]:
    return Column(name, kind, nullable=False, unique=unique)


collections = Table(
    "collections",
    schema,
    Column("id", Text, primary_key=True),
    Column("published", Text),  # a build's id
    _required("revision", BigInteger),  # raised by whatever changes an answer; API processes watch it
    _required("photos_revision", BigInteger),  # raised by whatever would change the next build
    _required("created", Double),
)

photos = _table(
    "photos",
    _required("id", Text),  # the user's own, or one made from the picture
    _required("sha256", Text),  # of the file, which several photos may share
    _required("picture", Text),  # a digest of its pixels, which editing its keywords leaves alone
    _required("media_type", Text),
    _required("width", Integer),
    _required("height", Integer),
    _required("claims", JSON),  # what each source said; the next six columns are their combination
    Column("title", Text),
    _required("tags", JSON),
    Column("owner", Text),
    Column("latitude", Double),
    Column("longitude", Double),
    _required("private", Boolean),
    Column("added_by", Text),  # a key's id
    _required("created", Double),
    UniqueConstraint("collection", "id"),
    Index(None, "collection", "sha256"),
    Index(None, "collection", "picture"),
    Index(None, "collection", "number"),
)

views = _table(  # a picture has one, a panorama one a tile
    "views",
    _required("picture", Text),
    _required("fingerprint", Text),  # of the settings that made the features
    _required("tile", Integer),
    _required("shard", Text),
    _required("offset", BigInteger),
    _required("length", Integer),
    UniqueConstraint("collection", "fingerprint", "picture", "tile"),
)

pairs = _table(  # every comparison, failures too, so that no build repeats one
    "pairs",
    _link("first", "views.number"),
    _link("second", "views.number"),
    _required("fingerprint", Text),
    _required("evidence", LargeBinary),
    UniqueConstraint("first", "second", "fingerprint"),
    Index(None, "second"),
)

builds = _table(
    "builds",
    _required("id", Text, unique=True),
    _required("options", JSON),
    _required("fingerprint", Text),  # of its features
    _required("photos_revision", BigInteger),
    Column("summary", JSON),  # counts; set when it is finished
    _required("created", Double),
)

landmarks = _table(  # ids live outside builds
    "landmarks",
    _required("id", Text, unique=True),
    _required("last_seen", Text),  # the latest published build that held it
)

findings = _table(  # a landmark as one build found it
    "findings",
    _link("build", "builds.id"),
    _required("rank", Integer),  # by popularity; also the landmark's number in the build's index
    _required("landmark", Text),
    _required("absorbed", JSON),  # ids of earlier landmarks that are now part of it
    _required("iconoids", JSON),  # [centre, [photos of its cluster]], by photo number
    _required("photos", Integer),
    Column("name", Text),
    _required("name_sources", JSON),  # numbers of the photos that the name came from
    _required("tags", JSON),
    Column("latitude", Double),
    Column("longitude", Double),
    Column("radius", Double),
    UniqueConstraint("build", "rank"),
)

members = _table(  # a finding's photos, best overlap first
    "members",
    _link("build", "builds.id"),
    _required("landmark", Text),
    _link("photo", "photos.number"),
    _required("overlap", Double),
    _required("box", JSON),  # as shares of the picture's sides
    Index(None, "build", "landmark", "number"),
    Index(None, "photo"),
)

edits = _table(  # a log: never changed, and applied to every build
    "edits",
    _required("landmark", Text),
    _required("change", JSON),
    _required("photos", JSON),  # numbers of the landmark's photos at the time
    Column("key", Text),
    _required("created", Double),
)

jobs = _table(
    "jobs",
    _required("id", Text, unique=True),
    _required("kind", Text),
    _required("subject", Text),  # what it works on, such as a build's id
    _required("status", Text),
    _required("stage", Text),
    Column("error", Text),
    _required("created", Double),
    Column("finished", Double),
    Index(None, "status"),
)

tasks = _table(  # of a job's current stage
    "tasks",
    _link("job", "jobs.id"),
    _required("stage", Text),
    Column("work", JSON(none_as_null=True)),  # null for the task that begins its stage
    _required("size", Integer),  # units of progress
    _required("done", Boolean),
    _required("attempts", Integer),
    _required("leased_until", Double),
    Index(None, "job", "done", "number"),
)

keys = Table(  # the one table whose rows span collections
    "keys",
    schema,
    Column("number", _NUMBER, primary_key=True),
    _required("id", Text, unique=True),
    _required("digest", Text, unique=True),
    _required("scope", Text),
    Column("name", Text),
    _required("created", Double),
    Column("revoked", Double),
    sqlite_autoincrement=True,
)
