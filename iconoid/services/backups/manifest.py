"""A backup is a zip with this manifest, a file of JSON lines for each table, and the blobs."""

from pydantic import BaseModel, Field

MANIFEST, TABLES, BLOBS = "iconoid-backup.json", "tables/", "blobs/"


class Versioned(BaseModel):
    """All that the manifest of a later version is sure to hold."""

    revision: str = Field(min_length=1)  # the format version


class Manifest(Versioned):
    rows: dict[str, int]  # by table
    counters: dict[str, int]  # by table, the last number given out
    blobs: int
