"""Nearest embeddings, by faiss."""

from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.features import Floats

EXACT_UP_TO = 10_000  # rows, which are also enough to train the codes on
RERANKED = 1200  # of the rows that lead by their 4-bit codes; a huge landmark has hundreds that are nearly as close

faiss.omp_set_num_threads(1)  # callers run one search a core


class Shortlist:
    """Never changed once made, so any number of threads may search it."""

    def __init__(self, index: faiss.Index, memory: NDArray[np.uint8] | None = None) -> None:
        self._index, self._memory = index, memory  # which the index reads from

    @classmethod
    def of(cls, embeddings: Floats) -> "Shortlist":
        """An exact one."""
        index = faiss.IndexFlatIP(embeddings.shape[1])
        index.add(embeddings)
        return cls(index)

    @classmethod
    def for_queries(cls, embeddings: Floats, exact_up_to: int = EXACT_UP_TO) -> "Shortlist":
        """A large one scans 4-bit codes of all rows, and ranks the best again in 16-bit floats.

        Embeddings fall into no clusters that are neat enough to leave most of them out.
        """
        count, dimensions = embeddings.shape
        if count <= exact_up_to:
            return cls.of(embeddings)
        index = faiss.index_factory(dimensions, f"PQ{dimensions // 2}x4fs,Refine(SQfp16)", faiss.METRIC_INNER_PRODUCT)
        index.train(embeddings[:: 1 + count // EXACT_UP_TO])
        index.add(embeddings)
        return cls(index)

    @classmethod
    def from_array(cls, data: NDArray[np.uint8]) -> "Shortlist":
        """The embeddings stay in `data`. Only their 4-bit codes are copied."""
        return cls(faiss.read_index(faiss.ZeroCopyIOReader(faiss.swig_ptr(data), len(data))), data)

    def to_array(self) -> NDArray[np.uint8]:
        return np.asarray(faiss.serialize_index(self._index)) if self._memory is None else self._memory

    def without(self, rows: NDArray[np.int64]) -> "Shortlist":
        """A copy with these embeddings erased. The other rows keep their numbers."""
        index = faiss.deserialize_index(self.to_array())
        if not len(rows):
            return Shortlist(index)
        # In place, since removing would renumber the rest, and adding them all again takes seconds.
        if isinstance(flat := index, faiss.IndexRefine):
            scanned, flat = faiss.downcast_index(index.base_index), faiss.downcast_index(index.refine_index)
            packer, (blank,) = scanned.get_CodePacker(), scanned.sa_encode(np.zeros((1, index.d), np.float32))
            blocks = _codes_of(scanned).reshape(-1, packer.block_size)
            for row in rows.tolist():
                packer.pack_1(blank, row % packer.nvec, blocks[row // packer.nvec, None])
        _codes_of(flat).reshape(index.ntotal, -1)[rows] = 0
        return Shortlist(index)

    def embeddings(self, rows: NDArray[np.int64]) -> Floats:
        return np.asarray(self._index.reconstruct_batch(rows))

    def search(
        self, embeddings: Floats, count: int, allowed: NDArray[np.bool_] | None = None
    ) -> tuple[Floats, NDArray[np.int64]]:
        """Cosines and rows, both (n, count), nearest first. Where there are too few, the row is -1 and the cosine 0."""
        parameters = None
        if allowed is not None:
            bits = np.packbits(allowed, bitorder="little")  # faiss keeps no reference: these must outlive the search
            selector = faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
            parameters = faiss.SearchParameters(sel=selector)
        if hasattr(self._index, "k_factor"):
            scan = parameters  # which must outlive the search too
            parameters = faiss.IndexRefineSearchParameters(k_factor=max(4, RERANKED / count), base_index_params=scan)
        cosines, rows = self._index.search(embeddings, count, params=parameters)
        return np.where(rows >= 0, cosines, np.float32(0)), rows


def _codes_of(index: Any) -> NDArray[np.uint8]:
    """Its own memory, not a copy."""
    return np.asarray(faiss.rev_swig_ptr(index.codes.data(), index.codes.size()))
