"""Visual words: the cells of a k-means clustering of the collection's descriptors (Sivic and Zisserman 2003)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.neighbours import grouped
from iconoid.vision.features import Floats

Words = NDArray[np.int32]


@dataclass(frozen=True)
class VocabularyOptions:
    descriptors_a_word: int = 8  # fewer split one corner's descriptors among several words; more join strangers
    sample: int = 2_000_000  # descriptors that it is learned from at most
    most_words: int = 500_000
    iterations: int = 5
    probes: int = 3  # coarse cells that a descriptor's word is sought in

    def size(self, descriptors: int) -> int:
        """For a collection that has this many."""
        return min(self.most_words, descriptors // self.descriptors_a_word)


class Vocabulary:
    """Words lie in coarse cells, so that one is found among n in about √n steps. Any number of threads may use it."""

    def __init__(self, index: faiss.Index, size: int) -> None:
        self._index, self.size = index, size

    @classmethod
    def learn(cls, sample: Floats, size: int, options: VocabularyOptions) -> "Vocabulary":
        """Of about `size` words, by k-means within each cell, which gets its share of them."""
        size = min(size, len(sample))  # k-means needs a point for each centre, and plain photos give few
        index = _empty_index(sample, size, options)
        for rows in filter(len, grouped(index.quantizer.assign(sample, 1).ravel(), index.nlist)):
            index.add(_centres(sample[rows], max(1, round(size * len(rows) / len(sample))), options))
        return cls(index, index.ntotal)

    @classmethod
    def of_each(cls, descriptors: Floats, options: VocabularyOptions) -> "Vocabulary":
        """In which word n is descriptor n."""
        index = _empty_index(descriptors, len(descriptors), options)
        index.add(descriptors)
        return cls(index, len(descriptors))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "Vocabulary":
        return cls(faiss.deserialize_index(arrays["vocabulary"]), int(arrays["size"]))

    def to_arrays(self) -> dict[str, Any]:
        return {"vocabulary": faiss.serialize_index(self._index), "size": self.size}

    def without(self, words: NDArray[np.int64]) -> "Vocabulary":
        """A copy with these erased. The others keep their numbers."""
        index = faiss.clone_index(self._index)
        index.remove_ids(words)
        return Vocabulary(index, self.size)

    def words(self, descriptors: Floats) -> Words:
        """(n,): each descriptor's word."""
        return self.nearest(descriptors, 1)[:, 0].clip(0)

    def nearest(self, descriptors: Floats, count: int) -> Words:
        """(n, count): each descriptor's nearest words, or -1 where there are too few."""
        return np.asarray(self._index.search(descriptors, count)[1], np.int32)


def _empty_index(sample: Floats, size: int, options: VocabularyOptions) -> Any:
    dimensions = sample.shape[1]
    cells = faiss.IndexFlatL2(dimensions)
    cells.add(_centres(sample, max(1, round(size**0.5)), options) if len(sample) else np.zeros((1, dimensions)))
    index = faiss.IndexIVFScalarQuantizer(
        cells, dimensions, cells.ntotal, faiss.ScalarQuantizer.QT_fp16, faiss.METRIC_L2, False
    )
    index.is_trained, index.nprobe = True, options.probes  # half floats need no training
    return index


def _centres(points: Floats, count: int, options: VocabularyOptions) -> Floats:
    means = faiss.Kmeans(points.shape[1], count, niter=options.iterations, min_points_per_centroid=1)
    means.train(points)
    return np.asarray(means.centroids)
