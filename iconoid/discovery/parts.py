"""Pieces of a match graph. No landmark reaches beyond a connected component, so each can be worked on alone."""

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph, components
from iconoid.retrieval.neighbours import grouped


def parts_of(graph: MatchGraph, size: int) -> list[tuple[Array, Array]]:
    """The photos and matches of whole components, the largest first, packed to about `size` matches a part."""
    component = components(graph.ends, len(graph.frames))
    sizes = np.bincount(component[graph.ends[:, 0]], minlength=len(component))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    part = np.full(len(component), -1)
    used, part[order] = np.unique((sizes[order].cumsum() - sizes[order]) // size, return_inverse=True)
    part = part[component]
    return list(zip(grouped(part, len(used)), grouped(part[graph.ends[:, 0]], len(used)), strict=True))


def subgraph(graph: MatchGraph, photos: Array, matches: Array) -> MatchGraph:
    """Numbered by place in `photos`, which are sorted and hold both ends of the matches."""
    own = {name: array[matches] for name, array in vars(graph).items() if name != "frames"}
    return MatchGraph(**own | {"frames": graph.frames[photos], "ends": photos.searchsorted(own["ends"])})


def one_a_component(graph: MatchGraph, photos: Array) -> Array:
    """Of photos that match each other, the best-matched, since the rest would lead to the same place (§4.6.5)."""
    component = components(graph.ends[np.isin(graph.ends, photos).all(axis=1)], len(graph.frames))
    ranked = photos[np.argsort(-np.bincount(graph.ends.ravel(), minlength=len(component))[photos], kind="stable")]
    return np.asarray(ranked[np.unique(component[ranked], return_index=True)[1]])


def standing(members: Array | list[int], main_cluster: Array, owners: Array) -> tuple[int, int, int, int]:
    """Sorts landmarks by their visitors, most first, and alike whether they were found in one part or in several."""
    visitors, of_main = (len(set(owners[photos].tolist())) for photos in (members, main_cluster))
    return -visitors, -len(members), -of_main, int(main_cluster[0])
