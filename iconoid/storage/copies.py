"""Local copies of feature shards and indexes, so that queries and comparisons do not wait for a network."""

import logging
from contextlib import suppress
from pathlib import Path

from iconoid.errors import DiskFull
from iconoid.storage import layout
from iconoid.storage.blobs import Layer, Storage
from iconoid.storage.folder import FolderStorage

log = logging.getLogger(__name__)


class WithLocalCopies(Layer):
    """A shard is copied when it is first read. Its key is a digest of its bytes, so a copy is never out of date."""

    def __init__(self, below: Storage, folder: Path) -> None:
        super().__init__(below)
        self._copies = FolderStorage(folder)

    def get(self, key: str, offset: int = 0, length: int = -1) -> bytes:
        if length < 0 or not layout.lies_in(key, layout.FEATURES):  # a whole shard is read only to rewrite or back up
            return self._below.get(key, offset, length)
        with suppress(FileNotFoundError):
            return self._copies.get(key, offset, length)
        shard = self._below.get(key)
        try:
            self._copies.put(key, shard)
        except (OSError, DiskFull) as error:  # slower, but still right
            log.warning("Could not keep a local copy of a shard: %s", error)
        return shard[offset : offset + length]

    def mapped(self, key: str) -> memoryview:
        """A whole blob, in memory that this host's processes share. Until copies are dropped it may be an old one."""
        with suppress(FileNotFoundError):
            return self._copies.mapped(key)
        data = self._below.get(key)
        try:
            self._copies.put_new(key, data)
            return self._copies.mapped(key)
        except (OSError, DiskFull) as error:
            log.warning("Could not keep a local copy of an index: %s", error)
        return memoryview(data)

    def drop_stale_copies(self) -> None:
        """Those of indexes, and of shards that are gone. Both may hold the features of deleted photos."""
        copies = {key for key, _ in self._copies.keys("")}
        for collection in {key.partition("/")[0] for key in copies}:
            copies -= {key for key, _ in self._below.keys(f"{collection}/{layout.FEATURES}")}
        for key in copies:
            self._copies.delete(key)
