"""Where a landmark's views and details lie against each other, and which of them a picture frames."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from iconoid.discovery.dendrogram import NODE, PLACED_PHOTO, Dendrogram, HierarchyOptions
from iconoid.discovery.framing import Motion, carried, framing, motion
from iconoid.discovery.graph import Array
from iconoid.recognition.recognizer import Sighting
from iconoid.vision.boxes import corners
from iconoid.vision.tiles import Tile

WITHIN = 0.8  # of a picture lies within a node that it shows only a part of
EXACT_INLIERS = 8  # fewer may be chance, or the next window along

_WHOLE = np.array([0, 0, 1, 1], np.float32)


class Sight(NamedTuple):
    """A match of some picture with one of the landmark's views."""

    view: int
    to_picture: Array  # (3, 3), to shares of the picture's sides
    weight: float


def sights_of(sighting: Sighting) -> list[Sight]:
    """The exact matches, or the coarse ones as long as keypoints have not been compared."""
    placement, sights = _square(sighting.tile.placement(sighting.aspect)), []
    for each in sighting.candidate.evidence:
        found = each.exact if sighting.candidate.verified else each.coarse
        if found and (found is each.coarse or found.strength >= EXACT_INLIERS):
            sights.append(Sight(each.number, placement @ _square(found.affine()), found.strength))
    return sights


class Layout:
    """Of one or more dendrograms, with only the photos that are left. A node that has lost too many is not shown."""

    def __init__(self, dendrograms: Sequence[Dendrogram]) -> None:
        nodes, placed = np.empty(0, NODE), np.empty(0, PLACED_PHOTO)
        for more_nodes, more_placed in dendrograms:
            offset = len(nodes)
            nodes, placed = np.concatenate([nodes, more_nodes]), np.concatenate([placed, more_placed])
            nodes["parent"][offset:] += offset * (more_nodes["parent"] >= 0)
            placed["node"][len(placed) - len(more_placed) :] += offset
        framers = np.bincount(placed["node"][placed["fit"] > 0], minlength=len(nodes))
        self.shown = framers >= np.where(nodes["within"], HierarchyOptions.min_photos, 1)
        self._to_root, self._tops = np.tile(np.eye(3), (len(nodes), 1, 1)), np.arange(len(nodes))
        for place, parent in enumerate(nodes["parent"].tolist()):
            if parent >= 0:
                self._to_root[place] = self._to_root[parent] @ nodes["to_parent"][place]
                self._tops[place] = self._tops[parent] if nodes["within"][place] else place
                if not self.shown[parent]:
                    nodes["parent"][place] = nodes["parent"][parent]
                    nodes["within"][place] &= nodes["within"][parent]
        self.nodes, self._placed = nodes, placed
        self._rows = {view: row for row, view in enumerate(placed["view"].tolist())}

    @property
    def views(self) -> list[int]:
        return list(self._rows)

    def photos(self, node: int) -> Array:
        """Of PLACED_PHOTO: those that frame it. The first is its Iconoid, or stands in for one that is gone."""
        return np.asarray(self._placed[(self._placed["node"] == node) & (self._placed["fit"] > 0)])

    def motion(self, node: int) -> Motion:
        """From its parent, which it must have."""
        parent, frames = self.nodes["parent"][node], self.nodes["frame"]
        return motion(self._between(node, parent)[None], frames[node], frames[parent])

    def outline(self, node: int, photo: np.void) -> Array:
        """(n, 2) corners of the node's subject in a placed photo, as shares of its sides. Empty if it lies outside."""
        to_picture = _square(Tile(tuple(photo["tile"])).placement(float(photo["aspect"]))) @ photo["to_photo"]
        homography, frame = to_picture @ self._between(node, photo["node"]), corners(self.nodes["subject"][node])
        if (frame @ homography[2, :2] + homography[2, 2]).min() <= 0:  # past the horizon
            return np.empty((0, 2))
        shared, polygon = cv2.intersectConvexConvex(carried(frame, homography).astype(np.float32), corners(_WHOLE))
        return np.asarray(polygon).reshape(-1, 2).clip(0, 1) if shared > 0 else np.empty((0, 2))

    def framed(self, sights: Iterable[Sight], or_within: bool = False) -> tuple[int, float] | None:
        """The node that a picture frames best, and its fit. With `or_within`, a close part of a node counts for it."""
        merits, backing, weights = np.zeros((3, len(self.nodes)))
        for view, to_picture, weight in sights:
            if view not in self._rows:
                continue
            photo = self._placed[self._rows[view]]
            kin = np.flatnonzero(self.shown & (self._tops == self._tops[photo["node"]]))  # pans bend too much
            homographies = to_picture @ photo["to_photo"] @ self._between(kin, photo["node"])
            if not np.linalg.det(homographies).all():  # inliers in one line
                continue
            found = framing(homographies, self.nodes["frame"][kin], self.nodes["subject"][kin], _WHOLE)
            merit = np.where(or_within & (found.fill >= WITHIN), found.agreement, found.fit)
            merits[kin] += weight * merit
            backing[kin] += weight * (merit > 0)
            weights[kin] += weight
        merits[2 * backing < weights] = 0
        return (best := int(merits.argmax()), float(merits[best] / weights[best])) if merits.any() else None

    def _between(self, start: int | Array, end: int) -> Array:
        return np.asarray(np.linalg.inv(self._to_root[end]) @ self._to_root[start])


def _square(affine: Array) -> Array:
    return np.vstack([affine, [0, 0, 1]])
