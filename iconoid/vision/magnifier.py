"""Finds close-ups in a wide view, from its pixels. Its stored keypoints are too few and too coarse for that."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from iconoid.vision.boxes import Box, area, clipped, moved, padded
from iconoid.vision.evidence import EVIDENCE, compare
from iconoid.vision.features import (
    KEYPOINT_AREA,
    Keypoints,
    Pixels,
    Rekeyed,
    View,
    aspect_of,
    find_keypoints,
    frame_of,
    working_grey,
)
from iconoid.vision.matching import MatchOptions, align_keypoints
from iconoid.vision.tiles import Tile


@dataclass(frozen=True)
class MagnifierOptions:
    decoded_area: int = 2_000_000  # pixels; a close-up at 8x is then 200 pixels wide
    search_area: int = 400_000  # pixels that SIFT works on at most; 100 ms
    least_area: int = 40_000  # a smaller part is enlarged to this, which yields a few more keypoints
    coarsest: int = 350  # keypoints of a close-up that are searched for; finer ones are lost in a wide view
    min_zoom: float = 1.5  # below this, the stored keypoints had their chance
    max_zoom: float = 12


class Magnifier:
    def __init__(
        self, view: View, pixels: Callable[[], Pixels], options: MagnifierOptions, matching: MatchOptions
    ) -> None:
        """`pixels` gives those of the view. It is called only if they are needed."""
        self._view, self._pixels, self._options, self._matching = view, cache(pixels), options, matching
        self._frame = np.array([0, 0, *frame_of(view.aspect)])

    def search(self, box: Box | None, close_ups: Iterable[View]) -> Iterator[np.void]:
        """The evidence for each. A few inliers, in the box or among the stored keypoints, earn a second look there."""
        searched = self._view.keypoints() if box is None else self._keypoints(box, self._options.search_area)
        for close_up in close_ups:
            evidence = np.zeros(1, EVIDENCE)[0]
            if (place := self._place(searched, close_up)) is not None:
                evidence = compare(Rekeyed(self._view, self._keypoints(place, KEYPOINT_AREA)), close_up, self._matching)
                for record in evidence, evidence["overlay"]:
                    record["coarse"]["strength"] = 0  # patches cannot follow such a zoom
            yield evidence

    def _keypoints(self, box: Box, most: int) -> Keypoints:
        """Of this box alone, at its own resolution up to `most` pixels."""
        tile = Tile(tuple(clipped(box, self._frame) / np.tile(self._frame[2:], 2)))
        part = tile.cut(self._pixels())
        pixels = float(np.clip(part.shape[0] * part.shape[1], self._options.least_area, most))
        found = find_keypoints(working_grey(part, pixels), pixels)
        points = tile.points_to_picture(found.points, aspect_of(part)) * self._frame[2:]
        return found._replace(points=points.astype(np.float32), sizes=found.sizes * area(np.array(tile.box)) ** 0.5)

    def _place(self, searched: Keypoints, close_up: View) -> Box | None:
        keypoints, options = close_up.keypoints(), self._options
        coarsest = np.argsort(-keypoints.sizes, kind="stable")[: options.coarsest]
        if not (found := align_keypoints(searched, Keypoints(*(part[coarsest] for part in keypoints)), self._matching)):
            return None
        affine = found.reversed().affine()
        scale = abs(float(np.linalg.det(affine[:, :2]))) ** 0.5
        if not 1 / options.max_zoom < scale < 1 / options.min_zoom:
            return None
        return padded(moved(np.array([0, 0, *frame_of(close_up.aspect)]), affine), scale / 20)
