"""What a source lists: the photos that it offers, and those that it cannot."""

from collections.abc import Callable
from dataclasses import dataclass

from iconoid.sources.metadata import Metadata


@dataclass(frozen=True)
class Entry:
    origin: str  # what the user would call it in a message: "rome/a.jpg", or "photos.csv line 7: a.jpg"
    id: str | None  # the user's own, which only a manifest gives
    metadata: Metadata  # from the source, not from the file
    read: Callable[[], bytes]  # thread-safe while the source is open; raises an IconoidError that names the cause
    stated: frozenset[str] | None = None  # the fields that a manifest or a form has, empty or not; None for a folder


@dataclass(frozen=True)
class Refusal:
    origin: str
    reason: str
