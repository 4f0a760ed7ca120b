"""What naming knows of a photo."""

from collections.abc import Hashable
from typing import NamedTuple

from iconoid.geo import Position


class TaggedPhoto(NamedTuple):
    owner: Hashable  # a photo without one is its own
    picture: Hashable  # equal for copies
    title: str | None
    tags: tuple[str, ...]
    position: Position | None
    description: str | None = None
    folders: tuple[str, ...] = ()  # those of its tags that are only the names of folders
