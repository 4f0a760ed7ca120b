"""A view's features: an embedding, patch tokens, keypoints and a sketch.

Coordinates are the view's pixels divided by the root of its area. Angles and shapes are then true, and the area of a
region is its share of the view.
"""

from functools import cache
from typing import NamedTuple, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.model import Model, resized
from iconoid.vision.parameters import learned

Floats = NDArray[np.float32]
Pixels = NDArray[np.uint8]

PATCH_COUNT = 192  # at the view's own aspect, these do as well as 256 squashed into a square
PATCH_DIMENSIONS = 128
KEYPOINT_COUNT = 850
KEYPOINT_DIMENSIONS = 64
KEYPOINT_AREA = 120_000  # pixels that SIFT works on; it doubles each side first, and more gains little
SKETCH_SIDE = 48
MAX_ASPECT = 4.0  # a thinner sliver is stretched to this

cv2.setNumThreads(1)  # callers run one picture a core


class Patches(NamedTuple):
    points: Floats  # (n, 2) centres
    descriptors: Floats  # (n, PATCH_DIMENSIONS), unit length


class Keypoints(NamedTuple):
    points: Floats  # (n, 2)
    sizes: Floats  # (n,) diameters
    angles: Floats  # (n,) radians
    descriptors: Floats  # (n, KEYPOINT_DIMENSIONS), unit length


class Sketch(NamedTuple):
    """Enough of the pixels to tell where two views agree, and a photo from a screenshot."""

    grey: Pixels  # (SKETCH_SIDE, SKETCH_SIDE)
    flatness: Pixels  # in 255ths: the pixels that equal their neighbour, and those with one of the 4 commonest greys


class View(Protocol):
    """A photo, or one tile of a panorama. Keypoints cost the most, so they are made when first asked for."""

    aspect: float  # width / height
    embedding: Floats  # unit length

    def patches(self) -> Patches: ...

    def keypoints(self) -> Keypoints: ...

    def sketch(self) -> Sketch: ...


class PixelView:
    """A view worked out from its pixels."""

    def __init__(self, pixels: Pixels, model: Model, windowed: bool = False) -> None:
        self.aspect = aspect_of(pixels)
        tokens, centres = unit(model.tokens(pixels, *grid_of(self.aspect), windowed)), patch_centres(self.aspect)
        patches = slice(1, 1 + len(centres))
        self.embedding: Floats = tokens[0]
        self.windows = np.delete(tokens, patches, axis=0)  # an embedding for each of WINDOWS, if `windowed`
        self._patches = Patches(centres, _project(tokens[patches], "patches"))
        # Not cached_property, which in Python 3.11 has one lock for all instances.
        grey = cache(lambda: working_grey(pixels))
        self._keypoints, self._sketch = cache(lambda: find_keypoints(grey())), cache(lambda: sketch_of(grey()))

    def patches(self) -> Patches:
        return self._patches

    def keypoints(self) -> Keypoints:
        return self._keypoints()

    def sketch(self) -> Sketch:
        return self._sketch()


class Rekeyed:
    """A view with other keypoints."""

    def __init__(self, view: View, keypoints: Keypoints) -> None:
        self.aspect, self.embedding, self._view, self._keypoints = view.aspect, view.embedding, view, keypoints

    def patches(self) -> Patches:
        return self._view.patches()

    def keypoints(self) -> Keypoints:
        return self._keypoints

    def sketch(self) -> Sketch:
        return self._view.sketch()


def aspect_of(pixels: Pixels) -> float:
    return float(np.float32(np.clip(pixels.shape[1] / pixels.shape[0], 1 / MAX_ASPECT, MAX_ASPECT)))


def frame_of(aspect: float) -> tuple[float, float]:
    """The view's width and height in its own coordinates."""
    return aspect**0.5, aspect**-0.5


def grid_of(aspect: float) -> tuple[int, int]:
    """Rows and columns of patches."""
    short = round((PATCH_COUNT / max(aspect, 1 / aspect)) ** 0.5)
    return (short, PATCH_COUNT // short) if aspect >= 1 else (PATCH_COUNT // short, short)


def patch_centres(aspect: float) -> Floats:
    rows, columns = grid_of(aspect)
    row, column = np.divmod(np.arange(rows * columns), columns)
    return np.asarray(np.stack([(column + 0.5) / columns, (row + 0.5) / rows], axis=1) * frame_of(aspect), np.float32)


def working_grey(pixels: Pixels, area: float = KEYPOINT_AREA) -> Pixels:
    size = [round(side * area**0.5) for side in frame_of(aspect_of(pixels))]
    return resized(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), np.uint8), *size)


def sketch_of(grey: Pixels) -> Sketch:
    small, rows = cv2.resize(grey, (SKETCH_SIDE, SKETCH_SIDE), interpolation=cv2.INTER_AREA), grey[::4]
    shares = (rows[:, 1:] == rows[:, :-1]).mean(), np.sort(np.bincount(rows.ravel()))[-4:].sum() / rows.size
    return Sketch(np.asarray(small, np.uint8), (np.array(shares) * 255).astype(np.uint8))


def find_keypoints(grey: Pixels, area: float = KEYPOINT_AREA) -> Keypoints:
    """`grey` is the `working_grey` of that area. A larger one gives more keypoints in proportion."""
    found = root_sift(grey, area)
    return found._replace(descriptors=_project(found.descriptors, "keypoints"))


def root_sift(grey: Pixels, area: float = KEYPOINT_AREA) -> Keypoints:
    """SIFT with 128-dimensional RootSIFT descriptors (Arandjelović and Zisserman 2012)."""
    scale, count = area**0.5, round(KEYPOINT_COUNT * area / KEYPOINT_AREA)
    sift = cv2.SIFT.create(count, nOctaveLayers=2, contrastThreshold=0.02, sigma=1.2)
    found, descriptors = sift.detectAndCompute(grey, None)
    shapes = np.array([(*k.pt, k.size, k.angle) for k in found[:count]], np.float32).reshape(-1, 4)
    histograms = np.asarray(descriptors[:count] if found else np.empty((0, 128)), np.float32)
    return Keypoints(
        (shapes[:, :2] + 0.5) / scale, shapes[:, 2] / scale, np.radians(shapes[:, 3]), unit(np.sqrt(histograms))
    )


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.maximum(lengths, 1e-9)[:, None], np.float32)


def _project(vectors: Floats, name: str) -> Floats:
    """The projections are the same for every collection, so that stored features stay valid."""
    rows = learned(name)  # the mean, then the axes
    return unit((vectors - rows[0]) @ rows[1:].T)
