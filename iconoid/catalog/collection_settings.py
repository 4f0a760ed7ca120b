"""What an admin can choose for one collection."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict, Field

from iconoid.validation import validated


class CollectionSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    downsize: bool = Field(
        default=False,
        description="Keep only downsized copies without metadata. Turning it on replaces the originals, for good.",
    )
    rebuild_minutes: int | None = Field(
        default=None,
        ge=1,
        le=525_600,
        description="Rebuild by itself when photos have changed, at most this often. Null: never.",
    )
    keep_builds: int = Field(
        default=10, ge=2, le=1000, description="Builds that are kept for rolling back to. Older ones are pruned."
    )
    build_options: dict[str, bool | int | float | str | None] = Field(
        default={},
        description="Saved defaults for its builds, which replace those saved before. They are `BuildOptions`.",
        examples=[{"min_photos": 3}],
    )

    def changed(self, changes: Mapping[str, object]) -> "CollectionSettings":
        return validated(CollectionSettings, self.model_dump() | dict(changes), "setting")
