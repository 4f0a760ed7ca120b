"""A view that is made without a model: keypoints and a sketch, but no patches."""

import cv2
import numpy as np

from iconoid.vision.features import (
    KEYPOINT_AREA,
    PATCH_DIMENSIONS,
    Floats,
    Keypoints,
    Patches,
    Pixels,
    Sketch,
    aspect_of,
    find_keypoints,
    sketch_of,
    unit,
    working_grey,
)
from iconoid.vision.model import WIDTH

_NO_PATCHES = Patches(np.empty((0, 2), np.float32), np.empty((0, PATCH_DIMENSIONS), np.float32))


class PlainView:
    def __init__(self, pixels: Pixels, area: float = KEYPOINT_AREA) -> None:
        grey = working_grey(pixels, area)
        self.aspect, self._keypoints, self._sketch = aspect_of(pixels), find_keypoints(grey, area), sketch_of(grey)
        self.embedding = _spectrum(self._sketch.grey)

    def patches(self) -> Patches:
        return _NO_PATCHES

    def keypoints(self) -> Keypoints:
        return self._keypoints

    def sketch(self) -> Sketch:
        return self._sketch


def _spectrum(grey: Pixels) -> Floats:
    """The lowest frequencies, each given the same say. Copies have a cosine near 1, and all other photos near 0."""
    frequencies = np.hypot(*np.indices(grey.shape)).ravel()
    lowest = np.argsort(frequencies, kind="stable")[1 : WIDTH + 1]
    return np.asarray(unit((cv2.dct(grey.astype(np.float32)).ravel() * frequencies)[None, lowest])[0])
