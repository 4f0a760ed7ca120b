"""A match graph to landmarks: their Iconoids, their photos, and where in each photo they are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from iconoid.discovery.baselines import grown_clusters, merge_clusters, spectral_clusters
from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.grouping import attach_details, group_iconoids, group_regions
from iconoid.discovery.iconoid_shift import Cluster, IconoidShift
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.parts import standing, subgraph
from iconoid.vision.boxes import Box, agreement, area, beside


class Member(NamedTuple):
    photo: int
    region: Box
    overlap: float  # with the landmark's nearest Iconoid; 0 if the photo is mainly of another landmark


class FoundLandmark(NamedTuple):
    clusters: list[Cluster]  # the most popular view first
    members: list[Member]


class Clustered(NamedTuple):
    """What a method knows when it joins clusters."""

    graph: MatchGraph
    regions: Array  # (matches, 2, 4) each match's shared region in either photo
    owners: Array
    clusters: list[Cluster]
    homes: Array  # each photo's nearest cluster, or -1


class Method(NamedTuple):
    clusters: Callable[[MatchGraph, IconoidShift, Array, DiscoveryOptions], list[Cluster]]  # from photos that may seed
    groups: Callable[[Clustered, DiscoveryOptions], Array]  # each photo's landmark, named by one of its clusters


def _linked(found: Clustered, options: DiscoveryOptions) -> Array:
    groups = group_iconoids(found.graph, found.homes, found.owners, options)
    for _ in range(2):  # with its first details, a facade may outnumber a more popular one
        before, groups = groups, attach_details(found.graph, found.regions, groups, found.owners, options)
        if (groups == before).all():
            break
    return groups


def _merged(found: Clustered, options: DiscoveryOptions) -> Array:
    return np.append(merge_clusters(found.graph, found.clusters, options), -1)[found.homes]


METHODS = {
    "iconoid-shift": Method(lambda _, shift, seeds, __: shift.clusters(seeds), _linked),
    "spectral": Method(spectral_clusters, _merged),
    "min-hash": Method(grown_clusters, lambda found, _: found.homes),
    "hybrid": Method(spectral_clusters, _merged),  # which differs in its seeds
}


def find_landmarks(
    graph: MatchGraph,
    owners: Array,
    options: DiscoveryOptions,
    shift: IconoidShift | None = None,
    seeds: Array | None = None,
) -> list[FoundLandmark]:
    """The one with most visitors first. `owners` numbers each photo's owner, and `seeds` marks those that may seed."""
    method, shift = METHODS[options.method], shift or IconoidShift(graph, owners, options)
    clusters = method.clusters(graph, shift, np.ones(len(owners), bool) if seeds is None else seeds, options)
    clusters.sort(key=lambda cluster: (-len(set(owners[cluster.photos].tolist())), cluster.centre))
    homes, distances = np.full(len(owners), -1), np.ones(len(owners))
    for number, cluster in enumerate(clusters):
        nearer = cluster.distances < distances[cluster.photos]
        homes[cluster.photos[nearer]], distances[cluster.photos[nearer]] = number, cluster.distances[nearer]
    regions = shift.match_regions
    if len(reached := np.flatnonzero((homes[graph.ends] >= 0).all(axis=1))) < len(regions):  # some seeds were left out
        graph, regions = subgraph(graph, np.arange(len(owners)), reached), regions[reached]
    clustered = Clustered(graph, regions, owners, clusters, homes)
    landmarks = _landmarks(clustered, method.groups(clustered, options), distances, options)

    def rank(landmark: FoundLandmark) -> tuple[int, ...]:
        return standing([member.photo for member in landmark.members], landmark.clusters[0].photos, owners)

    return sorted(landmarks, key=rank)


def _landmarks(clustered: Clustered, groups: Array, distances: Array, options: DiscoveryOptions) -> list[FoundLandmark]:
    graph, match_regions, _, clusters, _ = clustered
    # Blanks and pages of text pass patch geometry, so a landmark needs an exact match of its own.
    sides = groups[graph.ends]
    within = sides[:, 0] == sides[:, 1]
    found = {int(group): FoundLandmark([], []) for group in np.unique(sides[within & graph.exact, 0])}
    for cluster in clusters:
        if groups[cluster.centre] in found:
            found[groups[cluster.centre]].clusters.append(cluster)

    counted = within | graph.exact
    for photo, regions in group_regions(graph.ends[counted], sides[counted], match_regions[counted]).items():
        shown: dict[int, Box] = {}
        for group in sorted(regions.keys() & found.keys(), key=lambda group: (group != groups[photo], group)):
            if all(agreement(regions[group], other) < options.same_region for other in shown.values()):
                shown[group] = regions[group]
        for group, region in shown.items():
            for other in shown.values():  # wide views match each other across both neighbours
                region = beside(region, other) if area(other) < area(shown[group]) else region
            overlap = 1 - float(distances[photo]) if group == groups[photo] else 0.0
            found[group].members.append(Member(photo, region, overlap))
    return [landmark for landmark in found.values() if landmark.clusters]
