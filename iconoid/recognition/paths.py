"""Scoring by overlap: a query's match is carried to an Iconoid along the shortest path (Weyand 2016, §6.5.2)."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.iconoid_shift import geometry_of
from iconoid.discovery.propagation import explore
from iconoid.discovery.subgraphs import Subgraphs
from iconoid.recognition.object_scoring import Match, Merit
from iconoid.retrieval.pairs import adjacency
from iconoid.vision.evidence import OVERLAP, shared_region
from iconoid.vision.features import frame_of
from iconoid.vision.matching import Alignment, MatchOptions

# A photo in one cluster. `next` is the row of the photo that is one match nearer to the Iconoid, or -1 for that itself,
# and `match` runs from this photo to that one.
STEP = np.dtype([("view", "<i8"), ("frame", "<f4", 4), ("next", "<i8"), ("match", OVERLAP)])


def shortest_paths(graph: MatchGraph, views: Array, clusters: Iterable[Array]) -> Array:
    """Of STEP, sorted by view. Each cluster has its Iconoid first."""
    graphs, parts, count = Subgraphs(graph), [np.empty(0, STEP)], 0
    for cluster in clusters:
        own, steps = graphs.among(cluster), np.zeros(len(cluster), STEP)
        reached, parents = breadth_first_order(adjacency(own.ends, len(cluster)), 0)
        steps["view"], steps["frame"], steps["next"] = -1, own.frames, np.where(parents < 0, -1, parents + count)
        steps["view"][reached] = views[cluster[reached]]
        towards = parents[own.ends] == own.ends[:, ::-1]  # (matches, 2): whether it leads that end to its parent
        matches, sides = np.nonzero(towards)
        order = np.argsort(~own.exact[matches], kind="stable")
        photos, first = np.unique(own.ends[matches, sides][order], return_index=True)
        matches, sides = matches[order[first]], sides[order[first]]
        for name, values in (
            ("in_second", sides),
            ("box", own.boxes[matches]),
            ("homography", own.homographies[matches]),
        ):
            steps["match"][name][photos] = values
        parts.append(steps)
        count += len(steps)
    steps = np.concatenate(parts)
    order = np.argsort(steps["view"], kind="stable")
    steps["next"] = np.append(np.argsort(order), -1)[steps["next"]]
    return steps[order]


class Paths:
    def __init__(self, steps: Array) -> None:
        self._steps, self._views = steps, np.ascontiguousarray(steps["view"])

    def by_overlap(self, matches: list[Match], _: int) -> Merit:
        return (max(self.overlap(each.number, found, each.screen.sides[1].aspect) for each, found in matches),)

    def overlap(self, view: int, found: Alignment, aspect: float) -> float:
        """The greatest with an Iconoid whose cluster holds the view. `found` runs from the view to the query."""
        query = np.zeros(1, STEP)
        query["frame"] = 0, 0, *frame_of(aspect)
        query["match"] = shared_region(found.reversed(), MatchOptions.keypoint_tolerance)
        rows = range(*self._views.searchsorted([view, view + 1]))
        return max((_overlap_of_ends(np.concatenate([query, self._path(row)])) for row in rows), default=0.0)

    def _path(self, row: int) -> Array:
        rows = [row]
        while (row := int(self._steps["next"][row])) >= 0:
            rows.append(row)
        return self._steps[rows]


def _overlap_of_ends(path: Array) -> float:
    matches, places = path["match"][:-1], np.arange(len(path) - 1)
    ends = np.column_stack([places + matches["in_second"], places + ~matches["in_second"]])
    arrays = path["frame"], ends, matches["box"], matches["homography"], places >= 0, matches["strength"]
    photos, distances, _ = explore(geometry_of(MatchGraph(*map(np.array, arrays))), 0, 1.0)
    return 1 - float(distances[-1]) if len(photos) == len(path) else 0.0
