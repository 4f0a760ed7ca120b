"""Matches that may join two parts of a landmark that only look alike, such as two portals of one design.

Each portal's photos match each other by hundreds of inliers, and the other's by a dozen. But so do day and night.
"""

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph, components

FAINT = 20  # inliers
OUTDONE = 5  # times


def is_firm(graph: MatchGraph) -> Array:
    """Exact matches, but for faint ones between photos that both have far better ones."""
    outdone = OUTDONE * graph.strengths < graph.best_inliers()[graph.ends].min(axis=1)
    return np.asarray(graph.exact & ~(outdone & (graph.strengths < FAINT)))


def is_trusted(graph: MatchGraph) -> Array:
    """The firm matches, and the others only where nothing stronger joins their photos (Kruskal's method)."""
    trusted = is_firm(graph)
    group = components(graph.ends[trusted], len(graph.frames))
    sides = group[graph.ends]
    faint = np.flatnonzero(graph.exact & (sides[:, 0] != sides[:, 1]))
    joined: dict[int, int] = {}  # each group to one that it has been joined to

    def root(group: int) -> int:
        while group in joined:
            group = joined[group]
        return group

    for match in faint[np.argsort(-graph.strengths[faint], kind="stable")].tolist():
        first, second = sorted(map(root, sides[match].tolist()))
        if first != second:
            joined[second], trusted[match] = first, True
    return trusted
