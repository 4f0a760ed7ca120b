"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "collections",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("published", sa.Text(), nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("photos_revision", sa.BigInteger(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("collections_key")),
    )
    op.create_table(
        "keys",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("revoked", sa.Double(), nullable=True),
        sa.PrimaryKeyConstraint("number", name=op.f("keys_key")),
        sa.UniqueConstraint("digest", name=op.f("keys_unique_digest")),
        sa.UniqueConstraint("id", name=op.f("keys_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "builds",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("photos_revision", sa.BigInteger(), nullable=False),
        sa.Column("summary", sa.JSON(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("builds_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("builds_key")),
        sa.UniqueConstraint("id", name=op.f("builds_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "edits",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("change", sa.JSON(), nullable=False),
        sa.Column("photos", sa.JSON(), nullable=False),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("edits_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("edits_key")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "jobs",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("finished", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("jobs_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("jobs_key")),
        sa.UniqueConstraint("id", name=op.f("jobs_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("jobs_by_status"), "jobs", ["status"], unique=False)
    op.create_table(
        "landmarks",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("last_seen", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("landmarks_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("landmarks_key")),
        sa.UniqueConstraint("id", name=op.f("landmarks_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "photos",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("picture", sa.Text(), nullable=False),
        sa.Column("media_type", sa.Text(), nullable=False),
        sa.Column("width", sa.Integer(), nullable=False),
        sa.Column("height", sa.Integer(), nullable=False),
        sa.Column("claims", sa.JSON(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=True),
        sa.Column("latitude", sa.Double(), nullable=True),
        sa.Column("longitude", sa.Double(), nullable=True),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("added_by", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("photos_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("photos_key")),
        sa.UniqueConstraint("collection", "id", name=op.f("photos_unique_collection_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("photos_by_collection_number"), "photos", ["collection", "number"], unique=False)
    op.create_index(op.f("photos_by_collection_picture"), "photos", ["collection", "picture"], unique=False)
    op.create_index(op.f("photos_by_collection_sha256"), "photos", ["collection", "sha256"], unique=False)
    op.create_table(
        "views",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("picture", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("tile", sa.Integer(), nullable=False),
        sa.Column("shard", sa.Text(), nullable=False),
        sa.Column("offset", sa.BigInteger(), nullable=False),
        sa.Column("length", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("views_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("views_key")),
        sa.UniqueConstraint(
            "collection",
            "fingerprint",
            "picture",
            "tile",
            name=op.f("views_unique_collection_fingerprint_picture_tile"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "findings",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("absorbed", sa.JSON(), nullable=False),
        sa.Column("iconoids", sa.JSON(), nullable=False),
        sa.Column("photos", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("name_sources", sa.JSON(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("latitude", sa.Double(), nullable=True),
        sa.Column("longitude", sa.Double(), nullable=True),
        sa.Column("radius", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("findings_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("findings_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("findings_key")),
        sa.UniqueConstraint("build", "rank", name=op.f("findings_unique_build_rank")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "members",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("photo", NUMBER, nullable=False),
        sa.Column("overlap", sa.Double(), nullable=False),
        sa.Column("box", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("members_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("members_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("members_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("members_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("members_by_build_landmark_number"), "members", ["build", "landmark", "number"], unique=False)
    op.create_index(op.f("members_by_photo"), "members", ["photo"], unique=False)
    op.create_table(
        "pairs",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("first", NUMBER, nullable=False),
        sa.Column("second", NUMBER, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("evidence", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("pairs_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["first"], ["views.number"], name=op.f("pairs_to_first"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["second"], ["views.number"], name=op.f("pairs_to_second"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("pairs_key")),
        sa.UniqueConstraint("first", "second", "fingerprint", name=op.f("pairs_unique_first_second_fingerprint")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("pairs_by_second"), "pairs", ["second"], unique=False)
    op.create_table(
        "tasks",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("work", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("leased_until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("tasks_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=op.f("tasks_to_job"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("tasks_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("tasks_by_job_done_number"), "tasks", ["job", "done", "number"], unique=False)
