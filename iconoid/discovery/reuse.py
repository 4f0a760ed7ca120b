"""Spares later builds the dear step of Iconoid Shift: finding a window's medoid."""

import hashlib

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.iconoid_shift import Cluster, IconoidShift
from iconoid.discovery.options import DiscoveryOptions

VERSION = 3  # raise it when a window's medoid would come out differently

Medoids = dict[int, int]  # from a digest of a window to its medoid's place among its sorted photos


class RememberingShift(IconoidShift):
    """Gives what IconoidShift gives. A window whose photos, owners and matches are as before costs nothing more."""

    def __init__(
        self, graph: MatchGraph, owners: Array, options: DiscoveryOptions, names: Array, known: Medoids
    ) -> None:
        """`names` are numbers that stay with the photos from one graph to the next, and in the same order."""
        super().__init__(graph, owners, options)
        self._known, self._signatures = known, _signatures(graph, names)
        self.used: Medoids = {}

    def medoid(self, window: Cluster) -> int:
        photos = np.sort(window.photos)
        _, first, owner = np.unique(self._owners[photos], return_index=True, return_inverse=True)
        facts = repr((VERSION, self._options)).encode() + self._signatures[photos].tobytes() + first[owner].tobytes()
        digest = int.from_bytes(hashlib.blake2b(facts, digest_size=8).digest(), signed=True)
        place = self._known.get(digest)
        self.used[digest] = int(np.searchsorted(photos, super().medoid(window))) if place is None else place
        return int(photos[self.used[digest]])


def _signatures(graph: MatchGraph, names: Array) -> Array:
    """For each photo, a number that changes with any of its matches."""
    geometry = np.column_stack([graph.boxes, graph.homographies.reshape(-1, 9)]).astype(np.float32).view(np.uint32)
    matches = np.zeros(len(geometry), np.uint64)
    for column in (*names[graph.ends].T, graph.exact, *geometry.T):
        matches = (matches ^ matches >> 29 ^ column.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    signatures = names.astype(np.uint64)
    np.add.at(signatures, graph.ends.ravel(), matches.repeat(2))
    return signatures
