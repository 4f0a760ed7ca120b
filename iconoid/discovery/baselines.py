"""Discovery before Iconoid Shift: growing, spectral clustering and merging (Weyand 2016, §3.4)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph, components, incidence
from iconoid.discovery.iconoid_shift import Cluster, IconoidShift, geometry_of
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.propagation import match_overlaps
from iconoid.retrieval.neighbours import grouped
from iconoid.retrieval.pairs import adjacency

_OUT_OF_SIGHT = 0.99  # the distance of a member that does not overlap its cluster's canonical photo


def grown_clusters(graph: MatchGraph, shift: IconoidShift, seeds: Array, _: DiscoveryOptions) -> list[Cluster]:
    """Query expansion, which ends with each seed's connected component (§3.4.2)."""
    return _with_canonicals(graph, shift, _grown(graph, seeds))


def spectral_clusters(graph: MatchGraph, shift: IconoidShift, seeds: Array, options: DiscoveryOptions) -> list[Cluster]:
    """Each seed's component, divided as Philbin and Zisserman (2008) do (§3.4.1)."""
    from iconoid.discovery.spectral import spectral_labels  # scipy's solvers, which no other method needs

    matches, found = adjacency(graph.ends, len(graph.frames)), []
    for photos in _grown(graph, seeds):
        labels = spectral_labels(matches[photos][:, photos], options.max_clusters)
        found += [photos[places] for places in grouped(labels, labels.max() + 1) if len(places)]
    return _with_canonicals(graph, shift, found)


def merge_clusters(graph: MatchGraph, clusters: list[Cluster], options: DiscoveryOptions) -> Array:
    """For each cluster, the first that it is merged with: their canonical photos overlap along the shortest path."""
    numbers = {cluster.centre: number for number, cluster in enumerate(clusters)}
    lists, ends, homographies = incidence(graph.ends, len(graph.frames)), [], []
    for start in numbers:
        for path in _shortest_paths(graph, lists, start, numbers, options.max_path):
            ends.append((start, path[-1][0]))
            homographies.append(_along(graph, path))
    pairs, ones = np.array(ends, np.int64).reshape(-1, 2), np.ones(len(ends), np.float32)
    carried = np.array(homographies, np.float32).reshape(-1, 3, 3)
    frames = MatchGraph(graph.frames, pairs, graph.frames[pairs[:, 0]], carried, ones > 0, ones)  # not inliers' boxes
    merged = pairs[1 - match_overlaps(geometry_of(frames))[0] > options.merge_overlap]
    return components(np.array([numbers[photo] for photo in merged.flat], np.int64).reshape(-1, 2), len(clusters))


def _grown(graph: MatchGraph, seeds: Array) -> list[Array]:
    component = components(graph.ends, len(graph.frames))
    reached = np.intersect1d(component[seeds], component[graph.ends[:, 0]])
    return grouped(np.where(np.isin(component, reached), reached.searchsorted(component), -1), len(reached))


def _with_canonicals(graph: MatchGraph, shift: IconoidShift, groups: list[Array]) -> list[Cluster]:
    """The photo with the highest valence stands for its cluster."""
    valence, clusters = adjacency(graph.ends, len(graph.frames)).sum(axis=1), []
    for group in groups:
        photos = group[np.argsort(-valence[group], kind="stable")]
        window = shift.window(int(photos[0]))
        near = dict(zip(window.photos.tolist(), window.distances.tolist(), strict=True))
        clusters.append(Cluster(photos, np.array([near.get(photo, _OUT_OF_SIGHT) for photo in photos.tolist()])))
    return clusters


def _shortest_paths(
    graph: MatchGraph, lists: tuple[Array, Array], start: int, goals: dict[int, Any], limit: int
) -> Iterator[list[tuple[int, int]]]:
    """To the goals after `start`. A step is a photo and the match that leads to it; the earlier match is taken."""
    (starts, incident), paths, ring = lists, {start: list[tuple[int, int]]()}, [start]
    for _ in range(limit):
        last, ring = ring, []
        for photo in last:
            matches = incident[starts[photo] : starts[photo + 1]]
            for to, match in zip((graph.ends[matches].sum(axis=1) - photo).tolist(), matches.tolist(), strict=True):
                if to not in paths:
                    paths[to] = [*paths[photo], (to, match)]
                    ring.append(to)
        yield from (paths[photo] for photo in ring if photo > start and photo in goals)


def _along(graph: MatchGraph, path: list[tuple[int, int]]) -> Array:
    so_far = np.eye(3)
    for to, match in path:
        step = graph.homographies[match].astype(float)
        so_far = (step if graph.ends[match, 1] == to else np.linalg.inv(step)) @ so_far
    return np.asarray(so_far / np.abs(so_far).max())
