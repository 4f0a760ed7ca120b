"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NUMBER = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "backups",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("leased_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("backups_key")),
    )
    op.create_table(
        "collections",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("published", sa.Text(), nullable=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("photos_revision", sa.BigInteger(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("deleted", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("collections_key")),
    )
    op.create_table(
        "leftovers",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("leftovers_key")),
        sa.UniqueConstraint("key", name=op.f("leftovers_unique_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("leftovers_by_collection"), "leftovers", ["collection"], unique=False)
    op.create_table(
        "pairing",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("done", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pairing_key")),
    )
    op.create_table(
        "tombstones",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", name=op.f("tombstones_key")),
        sa.UniqueConstraint("collection", "digest", name=op.f("tombstones_unique_collection_digest")),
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
        sa.Column("draft", sa.Boolean(), nullable=False),
        sa.Column("owners", sa.Integer(), nullable=True),
        sa.Column("scrubbed", sa.BigInteger(), nullable=True),
        sa.Column("summary", sa.JSON(), nullable=True),
        sa.Column("turn", sa.BigInteger(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("builds_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("builds_key")),
        sa.UniqueConstraint("id", name=op.f("builds_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "details",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("photos", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("details_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("details_key")),
        sa.UniqueConstraint("id", name=op.f("details_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "distinct_pairs",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("first", sa.Text(), nullable=False),
        sa.Column("second", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("distinct_pairs_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("distinct_pairs_key")),
        sa.UniqueConstraint(
            "collection", "first", "second", name=op.f("distinct_pairs_unique_collection_first_second")
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "edits",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("undoes", sa.Text(), nullable=True),
        sa.Column("key", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("edits_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("edits_key")),
        sa.UniqueConstraint("id", name=op.f("edits_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("edits_by_collection_revision"), "edits", ["collection", "revision"], unique=False)
    op.create_table(
        "jobs",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("parameters", sa.JSON(), nullable=False),
        sa.Column("report", sa.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("stage", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("finished", sa.Double(), nullable=True),
        sa.Column("served", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("jobs_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("jobs_key")),
        sa.UniqueConstraint("id", name=op.f("jobs_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("jobs_by_status"), "jobs", ["status"], unique=False)
    op.create_index(op.f("jobs_by_subject"), "jobs", ["subject"], unique=False)
    op.create_table(
        "keys",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("collection", sa.Text(), nullable=True),
        sa.Column("rate_limit", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("revoked", sa.Double(), nullable=True),
        sa.Column("expires", sa.Double(), nullable=True),
        sa.Column("parent", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("keys_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("keys_key")),
        sa.UniqueConstraint("digest", name=op.f("keys_unique_digest")),
        sa.UniqueConstraint("id", name=op.f("keys_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "landmarks",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("last_seen", sa.Text(), nullable=False),
        sa.Column("photos", sa.JSON(none_as_null=True), nullable=True),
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
        sa.Column("downsized", sa.Boolean(), nullable=False),
        sa.Column("claims", sa.JSON(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("description", sa.Text(), nullable=True),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=True),
        sa.Column("latitude", sa.Double(), nullable=True),
        sa.Column("longitude", sa.Double(), nullable=True),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=True),
        sa.Column("credit", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("owner_key", sa.Text(), nullable=True),
        sa.Column("added_by", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("photos_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("photos_key")),
        sa.UniqueConstraint("collection", "id", name=op.f("photos_unique_collection_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("photos_by_collection_landmark"), "photos", ["collection", "landmark"], unique=False)
    op.create_index(op.f("photos_by_collection_number"), "photos", ["collection", "number"], unique=False)
    op.create_index(op.f("photos_by_collection_owner_key_number"), "photos", ["collection", "owner_key", "number"])
    op.create_index(op.f("photos_by_collection_added_by_number"), "photos", ["collection", "added_by", "number"])
    op.create_index(op.f("photos_by_collection_picture"), "photos", ["collection", "picture"], unique=False)
    op.create_index(op.f("photos_by_collection_sha256"), "photos", ["collection", "sha256"], unique=False)
    op.create_table(
        "reference_pictures",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("captions", sa.JSON(), nullable=False),
        sa.Column("credit", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("picture", sa.LargeBinary(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("features", sa.LargeBinary(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("reference_pictures_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("reference_pictures_key")),
        sa.UniqueConstraint("collection", "id", name=op.f("reference_pictures_unique_collection_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "views",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("picture", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("tile", sa.Integer(), nullable=False),
        sa.Column("box", sa.JSON(), nullable=False),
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
        "webhooks",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("leased_until", sa.Double(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        sa.Column("disabled", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("webhooks_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("webhooks_key")),
        sa.UniqueConstraint("id", name=op.f("webhooks_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "annotations",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("photo", NUMBER, nullable=True),
        sa.Column("answers", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("annotations_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=op.f("annotations_to_job"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("annotations_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("annotations_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("annotations_by_job_key"), "annotations", ["job", "key"], unique=False)
    op.create_index(op.f("annotations_by_job_number"), "annotations", ["job", "number"], unique=False)
    op.create_index(op.f("annotations_by_photo"), "annotations", ["photo"], unique=False)
    op.create_table(
        "trials",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("truth", sa.JSON(), nullable=False),
        sa.Column("photo", NUMBER, nullable=True),
        sa.Column("upload", sa.Text(), nullable=True),
        sa.Column("picture", sa.Text(), nullable=True),
        sa.Column("outcomes", sa.JSON(), nullable=False),
        sa.Column("thumbnail", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("trials_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=op.f("trials_to_job"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("trials_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("trials_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("trials_by_job_number"), "trials", ["job", "number"], unique=False)
    op.create_index(op.f("trials_by_photo"), "trials", ["photo"], unique=False)
    op.create_table(
        "deliveries",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("webhook", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("data", sa.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due", sa.Double(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("deliveries_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["webhook"], ["webhooks.id"], name=op.f("deliveries_to_webhook"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("deliveries_key")),
        sa.UniqueConstraint("id", name=op.f("deliveries_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("deliveries_by_due"), "deliveries", ["due"], unique=False)
    op.create_index(op.f("deliveries_by_webhook_number"), "deliveries", ["webhook", "number"], unique=False)
    op.create_table(
        "dendrograms",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("details", sa.Integer(), nullable=False),
        sa.Column("nodes", sa.LargeBinary(), nullable=False),
        sa.Column("placements", sa.LargeBinary(), nullable=False),
        sa.Column("ids", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("dendrograms_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("dendrograms_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("dendrograms_key")),
        sa.UniqueConstraint("build", "rank", name=op.f("dendrograms_unique_build_rank")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("dendrograms_by_collection_digest"), "dendrograms", ["collection", "digest"], unique=False)
    op.create_table(
        "detail_tags",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("photo", NUMBER, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("detail_tags_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("detail_tags_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("detail_tags_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("detail_tags_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("detail_tags_by_build_detail"), "detail_tags", ["build", "detail"], unique=False)
    op.create_index(op.f("detail_tags_by_photo"), "detail_tags", ["photo"], unique=False)
    op.create_table(
        "findings",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("absorbed", sa.JSON(), nullable=False),
        sa.Column("photos", sa.Integer(), nullable=False),
        sa.Column("sources", sa.JSON(), nullable=False),
        sa.Column("portrait", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("findings_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("findings_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("findings_key")),
        sa.UniqueConstraint("build", "rank", name=op.f("findings_unique_build_rank")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("findings_by_build_landmark"), "findings", ["build", "landmark"], unique=False)
    op.create_table(
        "listed_pages",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("page", sa.BigInteger(), nullable=False),
        sa.Column("uploader", sa.BigInteger(), nullable=True),
        sa.Column("spot", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("listed_pages_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=op.f("listed_pages_to_job"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("listed_pages_key")),
        sa.UniqueConstraint("job", "page", name=op.f("listed_pages_unique_job_page")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "members",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("photo", NUMBER, nullable=False),
        sa.Column("picture", sa.Text(), nullable=False),
        sa.Column("overlap", sa.Double(), nullable=False),
        sa.Column("cluster", sa.Integer(), nullable=True),
        sa.Column("box", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("members_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("members_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("members_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("members_by_build_landmark_number_photo"), "members", ["build", "landmark", "number", "photo"])
    op.create_index(op.f("members_by_photo_build"), "members", ["photo", "build"], unique=False)
    op.create_table(
        "member_changes",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("build", sa.Text(), nullable=False),
        sa.Column("landmark", sa.Text(), nullable=False),
        sa.Column("photo", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["build"], ["builds.id"], name=op.f("member_changes_to_build"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("member_changes_to_collection"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("number", name=op.f("member_changes_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("member_changes_by_build_number"), "member_changes", ["build", "number"], unique=False)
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
        "reference_matches",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("reference", NUMBER, nullable=False),
        sa.Column("view", NUMBER, nullable=False),
        sa.Column("inliers", sa.Integer(), nullable=False),
        sa.Column("homography", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("reference_matches_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reference"],
            ["reference_pictures.number"],
            name=op.f("reference_matches_to_reference"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["view"], ["views.number"], name=op.f("reference_matches_to_view"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("reference_matches_key")),
        sa.UniqueConstraint("reference", "view", name=op.f("reference_matches_unique_reference_view")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("reference_matches_by_view"), "reference_matches", ["view"], unique=False)
    op.create_table(
        "rejections",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("first", NUMBER, nullable=False),
        sa.Column("second", NUMBER, nullable=False),
        sa.Column("tiles", sa.JSON(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.Column("scene_matches", sa.Boolean(), nullable=False),
        sa.Column("overruled", sa.Double(), nullable=True),
        sa.Column("key", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("rejections_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["first"], ["photos.number"], name=op.f("rejections_to_first"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["second"], ["photos.number"], name=op.f("rejections_to_second"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("rejections_key")),
        sa.UniqueConstraint("first", "second", name=op.f("rejections_unique_first_second")),
        sa.UniqueConstraint("id", name=op.f("rejections_unique_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("rejections_by_collection_number"), "rejections", ["collection", "number"], unique=False)
    op.create_index(op.f("rejections_by_second"), "rejections", ["second"], unique=False)
    op.create_table(
        "replies",
        sa.Column("number", NUMBER, nullable=False),
        sa.Column("collection", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("request", sa.Text(), nullable=False),
        sa.Column("status", sa.Integer(), nullable=True),
        sa.Column("headers", sa.JSON(), nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=True),
        sa.Column("photo", NUMBER, nullable=True),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("replies_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["photo"], ["photos.number"], name=op.f("replies_to_photo"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("replies_key")),
        sa.UniqueConstraint("token", name=op.f("replies_unique_token")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("replies_by_expires"), "replies", ["expires"], unique=False)
    op.create_index(op.f("replies_by_photo"), "replies", ["photo"], unique=False)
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
        sa.Column("due", sa.Double(), nullable=False),
        sa.Column("sent_until", sa.Double(), nullable=False),
        sa.Column("leased_until", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["collection"], ["collections.id"], name=op.f("tasks_to_collection"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["job"], ["jobs.id"], name=op.f("tasks_to_job"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("number", name=op.f("tasks_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("tasks_by_job_done_number_size"), "tasks", ["job", "done", "number", "size"], unique=False)
    op.create_index(op.f("tasks_by_leased_until"), "tasks", ["leased_until"], unique=False)
