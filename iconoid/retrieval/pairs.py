"""Which pairs of photos are worth comparing. `nearest` has a row of neighbours for each photo, padded with -1."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:  # reading the options must not cost its loading
    from scipy.sparse import csr_array

Pairs = NDArray[np.int64]  # (n, 2), the lower number first, sorted
_BLOCK = 10_000  # photos whose matches' matches are held at once


@dataclass(frozen=True)
class PairOptions:
    neighbours: int = 10  # compared with every photo
    links: int = 5  # more for each matched photo, beyond its matches' matches
    link_depth: int = 100  # how far down its neighbours those are sought
    min_cosine: float = 0.3  # photos less alike than this hardly ever match

    @property
    def depth(self) -> int:
        """Of the one search that serves both rounds. A photo finds itself too."""
        return max(self.neighbours + 1, self.link_depth)


def neighbour_pairs(nearest: NDArray[np.integer], options: PairOptions) -> Pairs:
    photo, rank = np.nonzero(nearest[:, : options.neighbours + 1] >= 0)
    return _tidy(np.stack([photo, nearest[photo, rank]], axis=1))


def link_pairs(nearest: NDArray[np.integer], tried: Pairs, matched: Pairs, options: PairOptions) -> Pairs:
    """Pairs that could join two groups of photos. With neighbours alone, a popular view links only to itself."""
    matches, seen = adjacency(matched, len(nearest)), adjacency(tried, len(nearest))
    asking, pairs = np.unique(matched), [np.empty((0, 2), np.int64)]
    for start in range(0, len(asking), _BLOCK):
        photos = asking[start : start + _BLOCK]
        known, rows = matches[photos] @ matches + seen[photos], nearest[photos, : options.link_depth]
        known.sum_duplicates()  # which sorts each row, for the look-up
        fresh = (rows >= 0) & ~known[np.arange(len(photos))[:, None], rows].toarray()
        place, rank = np.nonzero(fresh & (fresh.cumsum(axis=1) <= options.links))
        pairs.append(np.stack([photos[place], rows[place, rank]], axis=1))
    return _tidy(np.concatenate(pairs))


def adjacency(pairs: NDArray[np.integer], photos: int) -> "csr_array":
    """A symmetric matrix, true for each pair."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(pairs.size, bool), (pairs.ravel(), pairs[:, ::-1].ravel())), (photos, photos))


def _tidy(pairs: Pairs) -> Pairs:
    codes = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1) @ [2**32, 1])
    return np.stack(np.divmod(codes, 2**32), axis=1)
