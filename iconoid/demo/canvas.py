"""Shapes, and a surface to paint them on. Lengths are metres, from the middle of the bottom edge, with y up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Colour = Sequence[float]  # red, green, blue, 0-255
Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels

PIXELS_PER_METRE = 40
SUBPIXEL_BITS = 3
PAINTS = ((196, 48, 48), (226, 126, 44), (228, 186, 62), (52, 136, 84), (40, 146, 166), (44, 84, 176), (128, 68, 148))


def rectangle(x: float, y: float, width: float, height: float) -> Array:
    """Like every upright shape here, it stands on (x, y)."""
    left, right = x - width / 2, x + width / 2
    return np.array([(left, y), (right, y), (right, y + height), (left, y + height)])


def gable(x: float, y: float, width: float, height: float, top: float = 0) -> Array:
    return np.array([(x - width / 2, y), (x + width / 2, y), (x + top / 2, y + height), (x - top / 2, y + height)])


def house(x: float, y: float, width: float, height: float, roof: float) -> Array:
    return np.insert(rectangle(x, y, width, height), 3, (x, y + height + roof), axis=0)


def ray(x: float, y: float, radius: ArrayLike, angle: ArrayLike) -> Array:
    return np.array([x + np.multiply(radius, np.cos(angle)), y + np.multiply(radius, np.sin(angle))]).T


_CIRCLE = ray(0, 0, 1, np.linspace(0, 2 * np.pi, 33))


def oval(x: float, y: float, radius: float, tall: float = 1) -> Array:
    return np.add(_CIRCLE * (radius, radius * tall), (x, y))


def arch(x: float, y: float, width: float, height: float) -> Array:
    return np.vstack([rectangle(x, y, width, 0)[:2], oval(x, y + height - width / 2, width / 2)[:17]])


def lancet(x: float, y: float, width: float, height: float) -> Array:
    """A pointed arch: each half is an arc about the foot of the other."""
    half = ray(x - width / 2, y + height - 0.866 * width, width, np.linspace(0, np.pi / 3, 8))
    return np.vstack([rectangle(x, y, width, 0)[:2], half, half[::-1] * (-1, 1) + (2 * x, 0)])


def shade(colour: Colour, factor: float) -> Colour:
    return [min(255, channel * factor) for channel in colour]


def bright(rng: np.random.Generator) -> Colour:
    return [channel + rng.uniform(-16, 16) for channel in PAINTS[rng.integers(len(PAINTS))]]


def smooth_noise(rng: np.random.Generator, size: tuple[int, int], cells: int, octaves: int = 4) -> Array:
    """(height, width) floats of about unit spread, `cells` blobs across at the coarsest."""
    noise: Array = np.zeros((1, 1), np.float32)
    for octave in range(octaves):
        side = cells << octave
        finer = rng.standard_normal((side, side), np.float32) * 0.6**octave
        noise = cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC) + finer
    return cv2.resize(noise, size, interpolation=cv2.INTER_CUBIC)


class Canvas:
    def __init__(self, width: float, height: float, rng: np.random.Generator) -> None:
        self.width, self.height, self.rng = width, height, rng
        self.size = round(width * PIXELS_PER_METRE), round(height * PIXELS_PER_METRE)
        self.pixels: Array = np.zeros((self.size[1], self.size[0], 4), np.uint8)  # RGBA, premultiplied
        self.details: dict[str, Box] = {}
        self._scale = np.array([PIXELS_PER_METRE, -PIXELS_PER_METRE]) << SUBPIXEL_BITS
        self._origin = np.array([self.size[0] // 2, self.size[1]]) << SUBPIXEL_BITS

    def fill(self, shape: ArrayLike, colour: Colour, vary: float = 0) -> None:
        """`vary` is the spread of a random change in brightness, which keeps repeated parts from being copies."""
        colour = shade(colour, self.rng.normal(1, vary)) if vary else colour
        cv2.fillPoly(self.pixels, [self._fixed_point(shape)], (*colour, 255), cv2.LINE_AA, SUBPIXEL_BITS)

    def line(self, points: ArrayLike, colour: Colour, width: float = 0.08, closed: bool = False) -> None:
        thickness = max(1, round(width * PIXELS_PER_METRE))
        path = [self._fixed_point(points)]
        cv2.polylines(self.pixels, path, closed, (*colour, 255), thickness, cv2.LINE_AA, SUBPIXEL_BITS)

    def relief(self, shape: Array, colour: Colour, depth: float = 0.1) -> None:
        """Fill a shape over its own shadow, so that it stands out from the wall."""
        self.fill(shape + np.array([depth / 2, -depth]), shade(colour, 0.4))
        self.fill(shape, colour, vary=0.04)

    @contextmanager
    def inside(self, shape: Array) -> Iterator[tuple[float, float, float, float]]:
        """Keep only what is painted within the shape, whose left, bottom, right and top this yields."""
        before, mask = self.pixels.copy(), np.zeros(self.pixels.shape[:2], np.uint8)
        cv2.fillPoly(mask, [self._fixed_point(shape)], (1,), cv2.LINE_8, SUBPIXEL_BITS)
        (left, bottom), (right, top) = shape.min(axis=0), shape.max(axis=0)
        yield left, bottom, right, top
        self.pixels = cv2.copyTo(self.pixels, mask, before)

    def mark(self, name: str, shape: Array) -> None:
        """Name the part of the picture that the shape covers."""
        x, y, width, height = cv2.boundingRect(self._fixed_point(shape) >> SUBPIXEL_BITS)
        self.details[name] = x, y, x + width, y + height

    def weather(self, strength: float) -> None:
        stains = 1 + strength * (smooth_noise(self.rng, self.size, 6) + smooth_noise(self.rng, self.size, 60, 3) / 2)
        gain = cv2.merge([stains, stains, stains, np.ones_like(stains)])
        self.pixels = cv2.multiply(self.pixels, gain, dtype=cv2.CV_8U)

    def _fixed_point(self, points: ArrayLike) -> Array:
        scaled: Array = np.asarray(points) * self._scale + self._origin
        return scaled.astype(np.int32)
