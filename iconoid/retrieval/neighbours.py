"""Every photo's nearest neighbours at once, at a cost for each photo that does not grow with their number."""

from collections.abc import Callable, Iterator

import faiss
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.features import Floats

Rows = NDArray[np.int64]
# Takes the photos that ask, those that they may find, and how many each wants. Gives scores and photos, both
# (asking, depth) and best first, with the photo -1 where too few are alike enough. A photo may find itself.
Search = Callable[[Rows, Rows, int], tuple[Floats, Rows]]

CELL = 256  # embeddings, on average; for the same work, larger cells miss more of a small landmark's photos
PROBES = 256  # cells that each query visits, so the search is exact up to 65,536 photos
_ROUND = 2**20  # visits that are planned together; each round reads all cells again
_BLOCK = 1024  # queries in one matrix product, which then stays in the processor's cache

faiss.omp_set_num_threads(1)  # workers run one task a core


class Cells:
    """Embeddings in cells, by k-means. Unlike a Shortlist, it compares a cell with all its queries in one product."""

    def __init__(self, embeddings: Floats, probes: int = PROBES, cell: int = CELL) -> None:
        count, width = -(-len(embeddings) // cell) or 1, embeddings.shape[1]
        self._probes = min(probes, count)
        if count > probes:
            means = faiss.Kmeans(
                width, count, niter=8, spherical=True, min_points_per_centroid=1, max_points_per_centroid=64
            )
            means.train(embeddings)
            self._centres = means.centroids
            homes = self._nearest_cells(embeddings, 1)[:, 0]
        else:  # a query visits them all, so any cells will do
            self._centres, homes = np.zeros((count, width), np.float32), np.arange(len(embeddings)) // cell
        self._members = grouped(homes, count)
        self._embeddings = [embeddings[members] for members in self._members]

    def search(self, queries: Floats, count: int, min_cosine: float) -> tuple[Floats, Rows]:
        """Cosines and rows, both (queries, count), nearest first. Where too few are alike enough, the row is -1."""
        best = faiss.ResultHeap(len(queries), count, keep_max=True)
        for cell, visitors in self._visits(queries):
            if len(members := self._members[cell]):
                for start in range(0, len(visitors), _BLOCK):
                    block = visitors[start : start + _BLOCK]
                    best.add_result_subset(block, queries[block] @ self._embeddings[cell].T, members)
        best.finalize()
        rows = best.I
        rows[min_cosine > best.D] = -1
        return best.D, rows

    def _visits(self, queries: Floats) -> Iterator[tuple[int, Rows]]:
        """A cell and some of the queries that visit it."""
        for start in range(0, len(queries), step := _ROUND // self._probes):
            visits = self._nearest_cells(queries[start : start + step], self._probes).ravel()
            cells, visits = np.unique(visits, return_inverse=True)
            for cell, places in zip(cells.tolist(), grouped(visits, len(cells)), strict=True):
                yield cell, start + places // self._probes

    def _nearest_cells(self, embeddings: Floats, count: int) -> Rows:
        return np.asarray(faiss.knn(embeddings, self._centres, count, faiss.METRIC_INNER_PRODUCT)[1])


def by_embedding(embeddings: Floats, min_cosine: float) -> Search:
    def search(asking: Rows, among: Rows, depth: int) -> tuple[Floats, Rows]:
        cosines, rows = Cells(embeddings[among]).search(embeddings[asking], depth, min_cosine)
        return cosines, np.append(among, -1)[rows]

    return search


def grouped(labels: NDArray[np.integer], count: int) -> list[Rows]:
    """The places that have each label from 0 to `count`, in order."""
    order = np.argsort(labels, kind="stable")
    return np.split(order, labels[order].searchsorted(np.arange(count + 1)))[1:-1]
