"""What a method of compaction is given, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.retrieval.neighbours import Cells

KEEP, DROP = np.inf, -np.inf

# Chosen by leaving out each photo of a collection in turn. Results change little around these values.
_NEIGHBOURS = 16  # by embedding
_PROBES = 16  # cells that they are sought in: all of a landmark with up to 4,096 photos
_STRANGERS = 0.6  # the cosine from which a reference begins to help
_BY_LOOK = 0.5  # what it helps at a cosine of 1
_BY_INLIERS, _HALF_INLIERS = 0.7, 30  # what an exact match helps at most, and the inliers that give half of that


@dataclass(frozen=True)
class Album:
    """The photos of one landmark, in its own numbering."""

    graph: MatchGraph
    embeddings: Array
    owners: Array
    iconoids: Array  # (photos,) whether it is one
    details: Array  # (photos,) the detail that it frames, or -1
    fits: Array  # (photos,) how well

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def inliers(self) -> csr_array:
        """Symmetric: of each pair that matches exactly."""
        exact = self.graph.exact
        one_way = csr_array((self.graph.strengths[exact], tuple(self.graph.ends[exact].T)), (len(self), len(self)))
        return one_way.maximum(one_way.T)

    @cached_property
    def likeness(self) -> csr_array:
        """Symmetric, and 0 on the diagonal: roughly the chance that one photo would recognise a query like another."""
        cosines, rows = Cells(self.embeddings, _PROBES).search(self.embeddings, _NEIGHBOURS + 1, _STRANGERS)
        photo, place = np.nonzero((rows >= 0) & (rows != np.arange(len(self))[:, None]))
        helps = _BY_LOOK * (cosines[photo, place] - _STRANGERS) / (1 - _STRANGERS)
        looks, matches = csr_array((helps, (photo, rows[photo, place])), self.inliers.shape), self.inliers.copy()
        looks, matches.data = looks.maximum(looks.T), _BY_INLIERS * matches.data / (matches.data + _HALF_INLIERS)
        return looks + matches - looks * matches

    def covers(self, inliers: int) -> csr_array:
        """1 for a photo and itself, and for two that match with at least so many inliers."""
        return (self.inliers >= inliers) + eye_array(len(self), format="csr")


# Takes the edge threshold. Gives each photo's worth: KEEP, DROP, or a number by which it competes for a place.
Method = Callable[[Album, int], Array]
