"""Where the buildings stand. In the world, x is east, y is up and z is south, in metres from the town's centre."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from iconoid.demo import facades
from iconoid.demo.canvas import PIXELS_PER_METRE, Array, Box, Canvas
from iconoid.geo import EARTH_RADIUS, Position

TOWN_NAME = "Quillhaven"
CENTRE = Position(54.75, 2.25)  # on the Dogger Bank, so that no real town is taken for it


@dataclass(frozen=True, eq=False)
class Facade:
    building: str
    side: str
    texture: Array  # (height, width, 4): premultiplied RGBA
    details: dict[str, Box]  # in the texture's pixels
    plane: Array  # (3, 3): a texture pixel (x, y, 1) -> its place in the world
    outline: Array  # (n, 2): the silhouette's convex hull, in the texture's pixels

    @property
    def key(self) -> str:
        return f"{self.building}/{self.side}"

    @property
    def normal(self) -> Array:
        return np.cross(self.plane[:, 1] * PIXELS_PER_METRE, self.plane[:, 0] * PIXELS_PER_METRE)

    def in_world(self, detail: str | None = None) -> Array:
        """(n, 3) points around the whole wall, or around one of its details."""
        points = self.outline if detail is None else np.array(self.details[detail])[[[0, 1], [2, 1], [2, 3], [0, 3]]]
        return np.asarray(points @ self.plane[:, :2].T + self.plane[:, 2])


@dataclass(frozen=True)
class Building:
    name: str
    position: Position
    facades: tuple[Facade, ...]


@dataclass(frozen=True)
class Plot:
    name: str
    x: float
    z: float
    front: Callable[[np.random.Generator], Canvas]  # faces south
    side: Callable[[np.random.Generator], Canvas] | None = None  # faces east


NEIGHBOURS = ("Clock Tower", "Heron Inn")
LANDMARKS = (
    Plot("Clock Tower", 0, 0, facades.clock_tower),
    Plot("Heron Inn", 33, 0, facades.inn),
    Plot("Rose Cathedral", -190, -140, facades.cathedral_front, facades.cathedral_side),
    Plot("Turquoise Hall", 210, -170, facades.domed_hall),
    Plot("Maritime Museum", 190, 160, facades.museum),
    Plot("Salt Gate", -170, 190, facades.city_gate),
)
UNLISTED = (Plot("Lighthouse", 20, 380, facades.lighthouse), Plot("Pagoda", 10, -340, facades.pagoda))


def position_at(x: float, z: float) -> Position:
    north, east = -z / EARTH_RADIUS, x / EARTH_RADIUS / math.cos(math.radians(CENTRE.latitude))
    return Position(round(CENTRE.latitude + math.degrees(north), 6), round(CENTRE.longitude + math.degrees(east), 6))


def raise_building(plot: Plot, rng: np.random.Generator) -> Building:
    front = plot.front(rng)
    walls = [_stand(front, plot.name, "front", (plot.x - front.width / 2, plot.z), (1, 0))]
    if plot.side:
        walls.append(_stand(plot.side(rng), plot.name, "side", (plot.x + front.width / 2, plot.z), (0, -1)))
    return Building(plot.name, position_at(plot.x, plot.z), tuple(walls))


def _stand(canvas: Canvas, building: str, side: str, left: tuple[float, float], along: tuple[int, int]) -> Facade:
    canvas.weather(0.045)
    step = 1 / PIXELS_PER_METRE
    plane = np.array([(along[0] * step, 0, left[0]), (0, -step, canvas.height), (along[1] * step, 0, left[1])])
    contours, _ = cv2.findContours(canvas.pixels[..., 3].copy(), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return Facade(building, side, canvas.pixels, canvas.details, plane, cv2.convexHull(np.vstack(contours))[:, 0])
