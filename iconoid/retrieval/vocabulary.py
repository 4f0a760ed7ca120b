"""Visual words: the cells of a k-means clustering of the collection's descriptors (Sivic and Zisserman 2003)."""

from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray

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
    """Two levels of k-means, so that a word is found among n in about √n steps. Any number of threads may use it."""

    def __init__(self, index: faiss.Index) -> None:
        self._index = index
        self.size = max(1, int(index.ntotal))

    @classmethod
    def learn(cls, sample: Floats, size: int, options: VocabularyOptions) -> "Vocabulary":
        """Of about `size` words, each coarse cell with its share."""
        dimensions = sample.shape[1]
        if size < 2 or len(sample) < size:
            return cls(faiss.IndexFlatL2(dimensions))
        coarse = faiss.IndexFlatL2(dimensions)
        coarse.add(_centres(sample, round(size**0.5), options))
        cells = coarse.assign(sample, 1).ravel()
        order = np.argsort(cells, kind="stable")
        index = faiss.IndexIVFFlat(coarse, dimensions, coarse.ntotal)
        index.nprobe = options.probes
        for rows in np.split(order, np.flatnonzero(np.diff(cells[order])) + 1):
            index.add(_centres(sample[rows], max(1, round(size * len(rows) / len(sample))), options))
        return cls(index)

    @classmethod
    def from_array(cls, data: NDArray[np.uint8]) -> "Vocabulary":
        return cls(faiss.deserialize_index(data))

    def to_array(self) -> NDArray[np.uint8]:
        return np.asarray(faiss.serialize_index(self._index))

    def words(self, descriptors: Floats) -> Words:
        """(n,): each descriptor's word."""
        return self.nearest(descriptors, 1)[:, 0].clip(0)

    def nearest(self, descriptors: Floats, count: int) -> Words:
        """(n, count): each descriptor's nearest words, or -1 where there are too few."""
        return np.asarray(self._index.search(descriptors, count)[1], np.int32)


def _centres(points: Floats, count: int, options: VocabularyOptions) -> Floats:
    means = faiss.Kmeans(
        points.shape[1], count, niter=options.iterations, min_points_per_centroid=1, max_points_per_centroid=256
    )
    means.train(np.asarray(points, np.float32))
    return np.asarray(means.centroids)
