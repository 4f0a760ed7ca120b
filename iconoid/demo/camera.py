"""A pinhole camera, and how a visitor points it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from iconoid.demo.buildings import Facade
from iconoid.demo.canvas import Array

LANDSCAPE, PORTRAIT = (640, 480), (480, 640)
EYE_HEIGHT = 1.7  # metres
MAX_SLANT = math.radians(57)  # past this, SIFT no longer links a wall to its head-on view


@dataclass(frozen=True, eq=False)
class Camera:
    eye: Array  # (3,) in the world
    lens: Array  # (3, 3): a direction in the world -> a homogeneous pixel
    size: tuple[int, int]

    @property
    def place(self) -> tuple[float, float]:
        return self.eye[0], self.eye[2]

    @property
    def heading(self) -> Array:
        """The unit vector (x, z) along the ground that the camera faces."""
        level: Array = self.lens[2, ::2]
        return level / math.hypot(*level)

    def project(self, points: Array) -> Array:
        seen: Array = (points - self.eye) @ self.lens.T
        return seen[..., :2] / seen[..., 2:]

    def homography(self, facade: Facade) -> Array:
        matrix: Array = self.lens @ (facade.plane - np.outer(self.eye, (0, 0, 1)))
        return matrix / float(matrix[2, 2])

    def slant(self, facade: Facade) -> float:
        """The angle from which it looks at the wall: 0 is head-on, and past a right angle is from behind."""
        sight = (self.eye - facade.in_world().mean(axis=0)) * (1, 0, 1)
        return float(np.arccos(sight @ facade.normal / np.linalg.norm(sight)))

    def sees(self, facade: Facade) -> bool:
        outline = facade.in_world()
        if self.slant(facade) >= np.pi / 2 or ((outline - self.eye) @ self.lens[2]).min() <= 0:
            return False
        frame = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * self.size
        return cv2.intersectConvexConvex(self.project(outline).astype(np.float32), frame.astype(np.float32))[0] > 0

    def shaken(self, rng: np.random.Generator) -> "Camera":
        """The next frame of a burst."""
        return replace(self, lens=self.lens @ cv2.Rodrigues(rng.normal(0, 0.003, 3))[0])


def frame_up(walls: Sequence[Facade], detail: str | None, site: Sequence[Facade], rng: np.random.Generator) -> Camera:
    """Walk about until just these walls of the site are in the picture."""
    subject = np.vstack([wall.in_world(detail) for wall in walls])
    facing = np.sum([wall.normal for wall in walls], axis=0)
    while True:
        # Two walls leave less room to move, and to crop, before one of them is lost.
        swing, fill = (0.5, rng.uniform(0.74, 1.12)) if len(walls) == 1 else (0.25, rng.uniform(0.86, 0.96))
        bearing = np.arctan2(facing[0], facing[2]) + rng.uniform(-swing, swing)
        camera = _aim(subject, bearing, rng.uniform(0.55, 0.85) if detail else fill, rng)
        if [wall for wall in site if camera.sees(wall)] == list(walls) and max(map(camera.slant, walls)) < MAX_SLANT:
            return camera


def _aim(subject: Array, bearing: float, fill: float, rng: np.random.Generator) -> Camera:
    """Stand at `bearing` radians east of south from the subject, and zoom until it spans `fill` of the frame."""
    centre = (subject.min(axis=0) + subject.max(axis=0)) / 2
    distance = max(math.hypot(*np.ptp(subject, axis=0)), centre[1] * 1.8, 16) * rng.uniform(1.05, 1.8)
    eye = np.array([centre[0] + distance * np.sin(bearing), EYE_HEIGHT, centre[2] + distance * np.cos(bearing)])
    forward = (centre - eye) / np.linalg.norm(centre - eye)
    right = np.cross(forward, (rng.normal(0, 0.02), 1, 0))
    right /= np.linalg.norm(right)
    rotation = np.array([right, np.cross(forward, right), forward])

    seen = Camera(eye, rotation, (1, 1)).project(subject)
    span, middle = np.ptp(seen, axis=0), (seen.min(axis=0) + seen.max(axis=0)) / 2
    size = PORTRAIT if span[1] / span[0] * rng.lognormal(0, 0.3) > 1.1 else LANDSCAPE
    focal = fill * (size / span).min()
    x, y = size * rng.uniform((0.45, 0.45), (0.55, 0.51)) - focal * middle
    return Camera(eye, np.array([(focal, 0, x), (0, focal, y), (0, 0, 1)]) @ rotation, size)
