"""Reads stored features by view number."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from iconoid.catalog.database import Record, batches
from iconoid.catalog.features import views_by_number
from iconoid.catalog.tables.features import views
from iconoid.errors import NotFound
from iconoid.retrieval.arrays import arrays_in, npz_of
from iconoid.services.installation import Installation
from iconoid.storage.blobs import missing
from iconoid.vision.features import Floats
from iconoid.vision.model import WIDTH
from iconoid.vision.packing import HEAD_BYTES, PackedView
from iconoid.vision.tiles import Tile

PLACES = "places.npz"  # a build's file: the store of its index, which would take seconds to read from the database
_PLACE = np.dtype([("shard", "<i4"), ("length", "<i4"), ("offset", "<i8")])
_FEW_SHARDS = 32  # are asked for one by one; for more, listing them all is quicker


class FeatureStore:
    """Holds only where the views lie. The operating system keeps the shards that are read often in memory."""

    def __init__(self, installation: Installation, numbers: Sequence[int]) -> None:
        """It finds any view, but these without asking the database again."""
        self._storage, self._database = installation.storage, installation.database
        query = select(views.c.number, views.c.shard, views.c.length, views.c.offset).order_by(views.c.number)
        with self._database.read() as connection:
            found = (connection.execute(query.where(views.c.number.in_(batch))) for batch in batches(sorted(numbers)))
            rows = [row for some in found for row in some.all()]
        shards: dict[str, int] = {}
        places = [(shards.setdefault(shard, len(shards)), length, offset) for _, shard, length, offset in rows]
        self._numbers = np.array([row[0] for row in rows], np.int64)
        self._places, self._shards = np.array(places, _PLACE), np.array(list(shards), bytes)
        self._moved: dict[int, tuple[str, int, int]] = {}

    def to_bytes(self) -> bytes:
        return npz_of(numbers=self._numbers, places=self._places, shards=self._shards)

    @classmethod
    def from_bytes(cls, installation: Installation, data: bytes | memoryview) -> "FeatureStore":
        """A shard's key is a digest of its bytes, so a place is right for as long as its shard is there."""
        store, arrays = cls(installation, []), arrays_in(data)
        store._numbers, store._places, store._shards = arrays["numbers"].copy(), arrays["places"], arrays["shards"]
        return store

    def knows(self, numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
        return np.isin(numbers, self._numbers)

    def holds(self, numbers: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of them lie where it knows them to. Features are a cache, which users may delete."""
        keys = [key.decode() for key in self._shards.tolist()]
        few = len(keys) <= _FEW_SHARDS
        lost = {key for key in keys if not self._storage.exists(key)} if few else missing(self._storage, keys)
        there = np.array([key not in lost for key in keys], bool)
        return np.isin(numbers, self._numbers[there[self._places["shard"]]])

    def view(self, number: int) -> PackedView:
        """NotFound if it is gone."""
        return PackedView(self._read(number))

    def tile(self, number: int) -> tuple[str, Tile]:
        """The digest of a view's picture, and the part of it that the view shows."""
        row = self._row(number)
        return row.picture, Tile(tuple(row.box))

    def _read(self, number: int, size: int | None = None) -> bytes:
        """Looks again for a view that is new, or whose shard a clean-up has rewritten."""
        with suppress(KeyError, FileNotFoundError):
            shard, offset, length = self._moved.get(number) or self._place(number)
            return self._storage.get(shard, offset, size or length)
        row = self._row(number)
        self._moved[number] = row.shard, row.offset, row.length
        return self._storage.get(row.shard, row.offset, size or row.length)

    def _place(self, number: int) -> tuple[str, int, int]:
        row = self._numbers.searchsorted(number)
        if row == len(self._numbers) or self._numbers[row] != number:
            raise KeyError(number)
        shard, length, offset = self._places[row].tolist()
        return self._shards[shard].decode(), offset, length

    def _row(self, number: int) -> Record:
        with self._database.read() as connection:
            for row in views_by_number(connection, [number]):
                return row
        raise NotFound("the photo has been deleted")

    def heads(self, numbers: Sequence[int]) -> tuple[Floats, Floats]:
        """Aspects and embeddings, without reading the rest."""
        aspects, embeddings = np.empty(len(numbers), np.float32), np.empty((len(numbers), WIDTH), np.float32)
        for row, number in enumerate(numbers):
            head = PackedView(self._read(number, HEAD_BYTES))
            aspects[row], embeddings[row] = head.aspect, head.embedding
        return aspects, embeddings
