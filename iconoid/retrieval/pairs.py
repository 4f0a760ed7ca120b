"""Which pairs of photos are worth comparing."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import Floats

Pairs = NDArray[np.int64]  # (n, 2), the lower number first, sorted


@dataclass(frozen=True)
class PairOptions:
    neighbours: int = 10  # compared with every photo
    links: int = 5  # more for each matched photo, beyond its matches' matches
    link_depth: int = 100  # how far down its neighbours those are sought
    min_cosine: float = 0.3  # photos less alike than this hardly ever match


def neighbour_pairs(embeddings: Floats, options: PairOptions) -> Pairs:
    cosines, rows = Shortlist.of(embeddings).search(embeddings, options.neighbours + 1)
    photo, rank = np.nonzero((rows >= 0) & (cosines >= options.min_cosine))
    return _tidy(np.stack([photo, rows[photo, rank]], axis=1))


def link_pairs(embeddings: Floats, tried: Pairs, matched: Pairs, options: PairOptions) -> Pairs:
    """Pairs that could join two groups of photos. With neighbours alone, a popular view links only to itself."""
    matches: dict[int, set[int]] = defaultdict(set)
    for a, b in matched.tolist():
        matches[a].add(b)
        matches[b].add(a)
    seen = set((tried @ [len(embeddings), 1]).tolist())
    photos = sorted(matches)
    cosines, rows = Shortlist.of(embeddings).search(embeddings[photos], options.link_depth)
    pairs = []
    for photo, row_cosines, row in zip(photos, cosines, rows, strict=True):
        others = (
            other
            for other in row[(row >= 0) & (row_cosines >= options.min_cosine)].tolist()
            if min(photo, other) * len(embeddings) + max(photo, other) not in seen
            and other != photo
            and matches[photo].isdisjoint(matches.get(other, ()))
        )
        pairs += [(photo, other) for _, other in zip(range(options.links), others, strict=False)]
    return _tidy(np.array(pairs, np.int64).reshape(-1, 2))


def _tidy(pairs: Pairs) -> Pairs:
    return np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1), axis=0)
