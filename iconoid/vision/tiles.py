"""Parts of a picture that are looked at on their own. A whole panorama would shrink its landmarks to nothing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.vision.boxes import Box, moved
from iconoid.vision.features import Pixels, frame_of
from iconoid.vision.frames import content_box

WORKING_AREA = 480_000  # pixels of a decoded picture: enough for a quarter of it to be looked at again
PANORAMA = 2.4  # the aspect from which a picture is cut into tiles
TILE_ASPECT = 1.5
MAX_TILES = 12


@dataclass(frozen=True)
class Tile:
    box: tuple[float, ...] = (0, 0, 1, 1)  # left, top, right, bottom, as shares of the picture's sides
    turns: int = 0  # quarter turns anticlockwise that set it upright

    def cut(self, pixels: Pixels) -> Pixels:
        height, width = pixels.shape[:2]
        left, top = min(int(self.box[0] * width), width - 1), min(int(self.box[1] * height), height - 1)
        right, bottom = max(round(self.box[2] * width), left + 1), max(round(self.box[3] * height), top + 1)
        return np.ascontiguousarray(np.rot90(pixels[top:bottom, left:right], self.turns))

    def part(self, window: Box) -> "Tile":
        """`window` is in shares of the sides of this tile's view."""
        return Tile(tuple(self.to_picture(window, aspect=1).tolist()), self.turns)

    def to_picture(self, region: Box, aspect: float) -> Box:
        """A box in the coordinates of this tile's view, as shares of the picture's sides."""
        return moved(region, self.placement(aspect))

    def placement(self, aspect: float) -> NDArray[np.float64]:
        """The (2, 3) affine transform from the coordinates of this tile's view to shares of the picture's sides."""
        transform: NDArray[np.float64] = np.diag([*(1 / side for side in frame_of(aspect)), 1])
        for _ in range(self.turns % 4):
            transform = np.array([[0, -1, 1], [1, 0, 0], [0, 0, 1]]) @ transform
        left, top, right, bottom = self.box
        return np.asarray([[right - left, 0, left], [0, bottom - top, top]] @ transform)

    def points_to_picture(self, points: NDArray[Any], aspect: float) -> NDArray[np.float64]:
        placement = self.placement(aspect)
        return np.asarray(points @ placement[:, :2].T + placement[:, 2])


def tiles_in(pixels: Pixels) -> list[Tile]:
    """The parts of a picture to look at, within its frame."""
    left, top, right, bottom = content_box(pixels)
    corner, sides = np.array([left, top] * 2), np.array([right - left, bottom - top] * 2)
    tiles = tiles_of(pixels.shape[1] * sides[0], pixels.shape[0] * sides[1])
    return [Tile(tuple((corner + sides * tile.box).tolist())) for tile in tiles]


def tiles_of(width: float, height: float) -> list[Tile]:
    """The whole picture, or for a panorama tiles that overlap by a third or more."""
    length = max(width, height) / min(width, height)
    if length < PANORAMA:
        return [Tile()]
    count = min(MAX_TILES, math.ceil((length - TILE_ASPECT) / (TILE_ASPECT * 2 / 3)) + 1)
    size = max(TILE_ASPECT / length, 3 / (2 * count + 1))  # past MAX_TILES, they grow longer
    starts = np.linspace(0, 1 - size, count).tolist()
    return [Tile((start, 0, start + size, 1) if width > height else (0, start, 1, start + size)) for start in starts]
