"""What every kind of storage does."""

import posixpath
from collections.abc import Iterable, Iterator
from typing import Protocol


class Storage(Protocol):
    """A blob is there whole or not at all. Keys are made by this program, never by users."""

    def put(self, key: str, data: bytes) -> None: ...

    def put_new(self, key: str, data: bytes) -> None:
        """The first write stands, even of two at once."""

    def get(self, key: str, offset: int = 0, length: int = -1) -> bytes:
        """Raises FileNotFoundError. A length of -1 reads to the end."""

    def exists(self, key: str) -> bool: ...

    def delete(self, key: str) -> None:
        """A missing blob is no error."""

    def keys(self, folder: str) -> Iterator[tuple[str, float]]:
        """Every blob under this folder, in no order, with the time when it was written."""


def missing(storage: Storage, keys: Iterable[str]) -> set[str]:
    """By listing the folder that they share, since asking a bucket for each takes a thousand times as long."""
    wanted = set(keys)
    folder = posixpath.commonpath(list(set(map(posixpath.dirname, wanted)))) if wanted else None
    return wanted if folder is None else wanted - {key for key, _ in storage.keys(folder)}


class Layer:
    """Passes everything on to the storage below. A subclass overrides what it does differently."""

    def __init__(self, below: Storage) -> None:
        self._below = below

    def put(self, key: str, data: bytes) -> None:
        self._below.put(key, data)

    def put_new(self, key: str, data: bytes) -> None:
        self._below.put_new(key, data)

    def get(self, key: str, offset: int = 0, length: int = -1) -> bytes:
        return self._below.get(key, offset, length)

    def exists(self, key: str) -> bool:
        return self._below.exists(key)

    def delete(self, key: str) -> None:
        self._below.delete(key)

    def keys(self, folder: str) -> Iterator[tuple[str, float]]:
        return self._below.keys(folder)
