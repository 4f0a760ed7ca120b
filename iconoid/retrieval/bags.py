"""Views as bags of visual words, each word with the place, size and angle of its keypoint."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.neighbours import Rows
from iconoid.retrieval.vocabulary import Words
from iconoid.vision.features import Floats, Keypoints

if TYPE_CHECKING:  # queries do not need it
    from scipy.sparse import csr_array

SHAPE = np.dtype([("point", "<f2", 2), ("size", "<f2"), ("angle", "<f2")])


class Bag(NamedTuple):
    words: Words  # (n,), or for a query (n, k): the nearest few of each keypoint, padded with -1
    shapes: NDArray[Any]  # (n,) of SHAPE

    @classmethod
    def of(cls, words: Words, keypoints: Keypoints) -> "Bag":
        shapes = np.empty(len(words), SHAPE)
        shapes["point"], shapes["size"], shapes["angle"] = keypoints.points, keypoints.sizes, keypoints.angles
        return cls(words, shapes)

    def only(self, keep: NDArray[np.bool_]) -> "Bag":
        return Bag(self.words[keep], self.shapes[keep])


@dataclass(frozen=True)
class Bags:
    starts: Rows  # (views + 1,) where each begins in the rest
    words: Words
    shapes: NDArray[Any]

    @classmethod
    def of(cls, bags: Sequence[Bag]) -> "Bags":
        return cls(
            np.cumsum([0, *(len(bag.words) for bag in bags)]),
            np.concatenate([np.empty(0, np.int32), *(bag.words for bag in bags)]),
            np.concatenate([np.empty(0, SHAPE), *(bag.shapes for bag in bags)]),
        )

    def __len__(self) -> int:
        return len(self.starts) - 1

    def bag(self, row: int) -> Bag:
        own = slice(self.starts[row], self.starts[row + 1])
        return Bag(self.words[own], self.shapes[own])

    def among(self, rows: Rows) -> "Bags":
        return Bags.of([self.bag(row) for row in rows.tolist()])

    @property
    def rows(self) -> NDArray[np.int32]:
        """The view of each word."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @property
    def points(self) -> Floats:
        return np.asarray(self.shapes["point"], np.float32)

    @property
    def sizes(self) -> Floats:
        return np.asarray(self.shapes["size"], np.float32)

    def counts(self) -> tuple[Rows, Rows, Rows]:
        """Views, words, and how often the one has the other."""
        codes, counts = np.unique(self.rows.astype(np.int64) << 32 | self.words, return_counts=True)
        return codes >> 32, codes & 0xFFFFFFFF, counts

    def idf(self, size: int) -> Floats:
        """Of a vocabulary's words: log(views / views with the word)."""
        holders = np.bincount(self.counts()[1], minlength=size)
        return np.asarray(np.log(max(len(self), 1) / np.maximum(holders, 1)), np.float32)

    def norms(self, idf: Floats) -> Floats:
        """Of the whole tf-idf vectors. They are never 0."""
        rows, words, counts = self.counts()
        return np.asarray(np.sqrt(np.bincount(rows, (counts * idf[words]) ** 2, len(self)) + 1e-12), np.float32)

    def tf_idf(self) -> "csr_array":
        """A row of unit length for each view."""
        from scipy.sparse import csr_array

        idf, rows = self.idf(int(self.words.max(initial=0)) + 1), self.rows
        return csr_array((idf[self.words] / self.norms(idf)[rows], (rows, self.words)), (len(self), len(idf)))
