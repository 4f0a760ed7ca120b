from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Text,
    UniqueConstraint,
)

from iconoid.catalog.tables.base import collection_table, link, required

builds = collection_table(
    "builds",
    required("id", Text, unique=True),
    required("options", JSON),
    required("fingerprint", Text),  # of its features
    required("photos_revision", BigInteger),
    required("draft", Boolean),  # it does not publish itself
    Column("owners", Integer),  # of the collection's photos; set with its findings
    Column("scrubbed", BigInteger),  # its members when it last held nothing of a deleted photo
    Column("summary", JSON),  # counts; set when it is finished
    Column("turn", BigInteger),  # the collection's revision when it was published; null again once rolled back
    required("created", Double),
)

landmarks = collection_table(  # ids live outside builds
    "landmarks",
    required("id", Text, unique=True),
    required("last_seen", Text),  # the latest published build that held it, or else the draft that found it
    Column("photos", JSON(none_as_null=True)),  # their numbers in that build, once it has been pruned
)

findings = collection_table(  # a landmark as one build found it
    "findings",
    link("build", "builds.id"),
    required("rank", Integer),  # by popularity; also the landmark's number in the build's index
    required("landmark", Text),
    required("absorbed", JSON),  # ids of earlier landmarks that are now part of it
    required("photos", Integer),  # when it was found
    required("sources", JSON),  # Sources
    Column("portrait", JSON(none_as_null=True)),  # of the photos that are left; null until it is drawn again
    UniqueConstraint("build", "rank"),
    Index(None, "build", "landmark"),
)

members = collection_table(  # a finding's photos, best overlap first
    "members",
    required("build", Text),  # no link: a million would take seconds to go with it, so the clean-up removes them
    required("landmark", Text),
    link("photo", "photos.number"),
    required("picture", Text),  # the photo's digest then: once its picture is replaced, it is no member
    required("overlap", Double),
    Column("cluster", Integer),  # the place of its nearest Iconoid among the finding's
    required("box", JSON),  # as shares of the picture's sides
    Index(None, "build", "landmark", "number", "photo"),
    Index(None, "photo", "build"),
)

member_changes = collection_table(  # a log of the members that were deleted, replaced, or made private or public
    "member_changes",
    link("build", "builds.id"),
    required("landmark", Text),
    required("photo", BigInteger),  # no link, since it outlives the photo
    Index(None, "build", "number"),
)

edits = collection_table(  # a log: never changed, and applied to every build
    "edits",
    required("id", Text, unique=True),
    required("revision", BigInteger),  # of the collection, which it raised to this
    required("action", Text),
    required("changes", JSON),  # each a Change
    Column("undoes", Text),  # an edit's id
    Column("key", Text),
    required("created", Double),
    Index(None, "collection", "revision"),
)
