"""Iconoid Shift: Medoid Shift on the overlap of photos (Weyand 2016, ch. 4)."""

from typing import NamedTuple

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph, incidence
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.propagation import Geometry, distance_sums, explore, match_overlaps, spanning_tree
from iconoid.discovery.sampling import priority_sample


class Cluster(NamedTuple):
    """The window of a photo, which comes first. Clusters overlap."""

    photos: Array
    distances: Array  # to the centre

    @property
    def centre(self) -> int:
        return int(self.photos[0])


def geometry_of(graph: MatchGraph) -> Geometry:
    starts, incident = incidence(graph.ends, len(graph.frames))
    others = graph.ends.sum(axis=1)[incident] - np.repeat(np.arange(len(graph.frames)), np.diff(starts))
    matches = graph.ends, graph.boxes, graph.homographies, graph.exact
    return Geometry(graph.frames, starts, incident, others, *matches, np.full(len(graph.frames), -1))


class IconoidShift:
    """Mode search on one graph. It remembers overlaps, so that no step is worked out twice (§4.5.3 and §4.5.4).

    A step costs as much as its window has matches. So a window of over `max_candidates` photos is sampled, for its
    medoid and for its seeds, and a landmark takes about as many steps however popular it is.
    """

    def __init__(self, graph: MatchGraph, owners: Array, options: DiscoveryOptions) -> None:
        """`owners` numbers each photo's owner. In a window, one owner's photos share a weight of 1."""
        self._graph = geometry_of(graph)
        self._owners, self._options = owners, options
        self._match_distances, self.match_regions = match_overlaps(self._graph)
        # A photo's lot comes of its own matches, so it is the same in every window and whatever else the graph holds.
        self._lots = 1 - np.bincount(graph.ends.ravel(), self._match_distances.repeat(2), len(owners)) * 1e6 % 1
        self._crowds = np.zeros(len(owners))  # the size of the largest sampled window that has held each photo
        self._medoids: dict[bytes, int] = {}  # by the window's photos, which alone fix its tree
        self._modes: dict[int, int] = {}  # where each visited photo leads
        self._last: Cluster | None = None  # a search ends on the window that becomes the cluster

    def window(self, centre: int) -> Cluster:
        if not self._last or self._last.centre != centre:
            self._last = Cluster(*explore(self._graph, centre, self._options.bandwidth)[:2])
        return self._last

    def distance_sums(self, photos: Array) -> tuple[Array, Array]:
        """A window's photos, or a sample of them, and for each the sum of eq. 4.5."""
        _, owner, counts = np.unique(self._owners[photos], return_inverse=True, return_counts=True)
        sample, sampled = priority_sample(1 / counts[owner], self._lots[photos], self._options.max_candidates)
        weights = np.bincount(sample, sampled, len(photos))
        tree = spanning_tree(self._graph, self._match_distances, photos)
        return photos[sample], distance_sums(self._graph, photos, *tree, weights)

    def medoid(self, window: Cluster) -> int:
        photos = np.sort(window.photos)
        key = photos.tobytes()
        if key not in self._medoids:
            candidates, sums = self.distance_sums(photos)
            self._medoids[key] = int(candidates[sums.round(6).argmin()])  # equal sums must tie, and go to the earlier
        return self._medoids[key]

    def iconoid(self, seed: int) -> int:
        """Move to the medoid of the overlapping photos until it stays put."""
        path: list[int] = []
        photo, near = seed, list[int]()
        while photo not in self._modes and photo not in path:
            path.append(photo)
            window = self.window(photo)
            if (size := len(window.photos)) > self._options.max_candidates:
                self._crowds[window.photos] = np.maximum(self._crowds[window.photos], size)
                near += window.photos[window.distances <= self._options.basin].tolist()
            photo = self.medoid(window)
        # Distances follow a tree that changes with the window, so a path can end in a cycle.
        mode = self._modes[photo] if photo in self._modes else min(path[path.index(photo) :])
        self._modes.update(dict.fromkeys(path, mode))
        for photo in near:  # §4.5.5, for every step; their own samples would only make twins of the mode
            self._modes.setdefault(photo, mode)
        return mode

    def clusters(self, may_seed: Array | None = None) -> list[Cluster]:
        """Seed from the best-matched photo down, until every matched photo that may seed is in a cluster."""
        valence, options = np.diff(self._graph.starts), self._options
        ranked = np.argsort(-valence, kind="stable")[: np.count_nonzero(valence)]
        seeds = (ranked if may_seed is None else ranked[may_seed[ranked]]).tolist()
        nearest = np.full(len(valence), np.inf)  # each photo's distance to an Iconoid
        found: dict[int, Cluster] = {}

        def add(centre: int) -> None:
            if centre not in found:
                cluster = found[centre] = self.window(centre)
                nearest[cluster.photos] = np.minimum(nearest[cluster.photos], cluster.distances)

        for seed in seeds:
            if nearest[seed] > options.basin and self._lots[seed] * self._crowds[seed] < options.seeds_a_window:
                add(self.iconoid(seed))
        for seed in seeds:
            if nearest[seed] == np.inf:
                add(self.iconoid(seed))  # it may have been passed over
            if nearest[seed] == np.inf:
                add(seed)  # it climbs so far that its Iconoid no longer overlaps it, so it stands for its own view
        return list(found.values())
