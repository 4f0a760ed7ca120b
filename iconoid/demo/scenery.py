"""All that changes from one photo of a building to the next: light, sky, ground, trees and passers-by."""

from dataclasses import dataclass

import cv2
import numpy as np

from iconoid.demo.camera import Camera
from iconoid.demo.canvas import Array, Colour, arch, bright, gable, house, oval, shade, smooth_noise


@dataclass(frozen=True)
class Light:
    zenith: Colour
    horizon: Colour
    cloud: Colour
    on_walls: Colour  # gains
    on_street: Colour


NOON = Light((66, 128, 212), (186, 214, 238), (252, 252, 252), (1.06, 1.04, 1), (1, 1, 1))
OVERCAST = Light((158, 166, 180), (214, 218, 222), (232, 232, 234), (0.84, 0.87, 0.92), (0.8, 0.83, 0.88))
DUSK = Light((70, 76, 144), (252, 170, 104), (236, 150, 140), (1.02, 0.8, 0.66), (0.72, 0.56, 0.54))
NIGHT = Light((8, 12, 34), (34, 42, 84), (46, 50, 76), (0.92, 0.8, 0.58), (0.26, 0.27, 0.38))  # walls are floodlit
LIGHTS = (NOON, NOON, NOON, NOON, OVERCAST, OVERCAST, DUSK, DUSK, NIGHT)

GROUNDS = ((172, 162, 146), (104, 140, 74), (140, 138, 140), (196, 176, 138))
CROWNS = ((62, 112, 56), (90, 132, 56), (48, 92, 66), (186, 124, 48))
SKINS = ((240, 200, 170), (204, 152, 112), (150, 100, 68), (98, 66, 48))


def sky(size: tuple[int, int], light: Light, rng: np.random.Generator) -> Array:
    width, height = size[0] // 4, size[1] // 4
    clear = np.linspace(light.zenith, light.horizon, height)[:, None] * rng.normal(1, 0.015, 3)
    streaks = smooth_noise(rng, (width * 2, height), 5)[:, :width, None]
    cover = np.clip(streaks * 0.5 + rng.uniform(-0.3, 0.3), 0, 0.9)
    return cv2.resize(np.clip(clear + (light.cloud - clear) * cover, 0, 255).astype(np.uint8), size)


@dataclass(frozen=True, eq=False)
class Street:
    """Paints into a photo. Places are metres to the camera's right and ahead of it, along the ground."""

    picture: Array
    camera: Camera
    light: Light
    rng: np.random.Generator

    def lay_ground(self, depth: float) -> None:
        """`depth` is how far off the building's farthest corner is."""
        rng, far = self.rng, depth * 1.6
        for x in rng.uniform(-far, far, 40):
            width, height = rng.uniform((6, 3), (12, 8))
            haze = shade(np.add(self.light.horizon, (150, 145, 150)).tolist(), rng.uniform(0.4, 0.47))
            self._stand(
                house(x, -1, width, height, roof=2.5),
                far,
                haze,
            )
        ground = GROUNDS[rng.integers(len(GROUNDS))]
        self._lay(gable(0, 3, 12, far - 3, top=far * 4), ground)
        for x, ahead in rng.uniform((-0.5, 8), (0.5, depth), (50, 2)):
            self._lay(oval(x * ahead, ahead, rng.uniform(0.4, 2)), shade(ground, rng.normal(1, 0.04)))
        for x in rng.uniform(-0.6, 0.6, rng.integers(3, 8)):
            self._tree(x * depth, depth * rng.uniform(1.05, 1.3))

    def add_passers_by(self, depth: float) -> None:
        """`depth` is how far off the building's nearest corner is."""
        for ahead in sorted(self.rng.uniform(5, max(6, depth * 0.8), self.rng.integers(0, 8)), reverse=True):
            self._person(self.rng.uniform(-0.4, 0.4) * ahead, ahead)

    def _tree(self, x: float, ahead: float) -> None:
        height, crown = self.rng.uniform(6, 11), CROWNS[self.rng.integers(len(CROWNS))]
        self._stand(gable(x, 0, 0.6, height * 0.6, top=0.3), ahead, (78, 60, 46))
        for light in np.linspace(0.7, 1.2, 36):
            across, up = self.rng.normal((0, light * 0.68), (0.13, 0.1)) * height
            self._stand(oval(x + across, up, height * (0.27 - light * 0.17)), ahead, shade(crown, light))

    def _person(self, x: float, ahead: float) -> None:
        rng = self.rng
        coat, trousers, stride = shade(bright(rng), 0.85), shade(bright(rng), 0.3), rng.uniform(0.07, 0.13)
        parts = [(gable(side * stride, 0, 0.11, 0.95, top=0.19), trousers) for side in (-1, 1)]
        parts += [(arch(side * 0.24, 0.8, 0.11, 0.6), shade(coat, 0.8)) for side in (-1, 1)]
        parts += [
            (arch(0, rng.uniform(0.55, 0.85), 0.44, 0.4), coat),
            (arch(0, 0.9, 0.46, 0.62), coat),
            (oval(0, 1.64, 0.12), shade((90, 62, 40), rng.uniform(0.3, 2))),
            (oval(rng.uniform(-0.04, 0.04), 1.59, 0.095, 1.15), SKINS[rng.integers(len(SKINS))]),
        ]
        build = rng.uniform((0.85, 0.85), (1.15, 1.15))
        for shape, colour in parts:
            self._stand(shape * build + (x, 0), ahead, colour)

    def _stand(self, shape: Array, ahead: float, colour: Colour) -> None:
        self._paint(np.column_stack([shape, np.full(len(shape), ahead)]), colour)

    def _lay(self, shape: Array, colour: Colour) -> None:
        self._paint(np.insert(shape, 1, 0, axis=1), colour)

    def _paint(self, points: Array, colour: Colour) -> None:
        east, south = self.camera.heading
        axes = np.array([(-south, 0, east), (0, 1, 0), (east, 0, south)])
        pixels = self.camera.project(points @ axes + self.camera.eye * (1, 0, 1))
        lit = np.multiply(colour, self.light.on_street).tolist()
        cv2.fillPoly(self.picture, [(pixels * 8).astype(np.int32)], lit, cv2.LINE_AA, 3)
