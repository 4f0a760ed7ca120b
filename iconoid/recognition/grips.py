"""How well keypoints hold on each view: the inliers of its best match in the build.

They hold on a stone facade, so a lookalike gives itself away by matching none. On a glass pyramid or an iron lattice
they seldom do, and their absence says little.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.discovery.graph import MatchGraph

USUAL = 60  # for a view that the build matched with nothing, such as a declared photo's
FIRMEST = 200  # more only say that two photos were taken from one spot


class Grips(NamedTuple):
    views: NDArray[np.int64]  # rising
    inliers: NDArray[np.uint8]

    def __call__(self, views: list[int]) -> list[int]:
        starts, ends = (self.views.searchsorted(views, side).tolist() for side in ("left", "right"))
        return [int(self.inliers[start]) if start < end else USUAL for start, end in zip(starts, ends, strict=True)]


def grips_in(graph: MatchGraph, views: NDArray[np.int64]) -> Grips:
    """`views` are those of the graph's photos."""
    best, matched = graph.best_inliers(), np.unique(graph.ends)
    matched = matched[np.argsort(views[matched])]
    return Grips(views[matched], np.minimum(best[matched], FIRMEST).astype(np.uint8))
