"""From a camera and the walls in front of it to a JPEG."""

from collections.abc import Sequence

import cv2
import numpy as np

from iconoid.demo.buildings import Facade
from iconoid.demo.camera import Camera
from iconoid.demo.canvas import Array, Box
from iconoid.demo.scenery import LIGHTS, Street, sky


def expose(camera: Camera, walls: Sequence[Facade], rng: np.random.Generator) -> tuple[Array, dict[str, Box]]:
    """The RGB picture, and each building's box in it, largest first. Boxes take no notice of passers-by."""
    light = LIGHTS[rng.integers(len(LIGHTS))]
    picture = sky(camera.size, light, rng)
    depths = (np.vstack([wall.in_world() for wall in walls]) - camera.eye)[:, ::2] @ camera.heading
    street = Street(picture, camera, light, rng)
    street.lay_ground(depths.max())
    masks: dict[str, Array] = {}
    for wall in walls:
        layer = _warp(wall, camera)
        alpha: Array = cv2.extractChannel(layer, 3)
        behind = cv2.multiply(picture, cv2.cvtColor(~alpha, cv2.COLOR_GRAY2RGB), scale=1 / 255)
        gains = np.eye(3, 4) * np.array(light.on_walls)[:, None] * rng.uniform(0.9, 1.08)
        cv2.add(behind, cv2.transform(layer, gains), picture)
        masks[wall.building] = alpha | masks.get(wall.building, 0)
    street.add_passers_by(depths.min())
    found = sorted(((name, cv2.boundingRect(mask)) for name, mask in masks.items()), key=lambda f: -f[1][2] * f[1][3])
    return picture, {name: (x, y, x + width, y + height) for name, (x, y, width, height) in found}


def develop(picture: Array, rng: np.random.Generator) -> bytes:
    """Add a cheap camera's faults: uneven light, soft focus, grain and compression."""
    height, width = picture.shape[:2]
    uneven = cv2.resize(rng.integers(114, 140, (3, 3), np.uint8), (width, height))
    grain = rng.integers(0, rng.integers(4, 10), (height, width), np.uint8)
    picture = cv2.multiply(picture, cv2.cvtColor(uneven, cv2.COLOR_GRAY2RGB), scale=1 / 128)
    picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.3, 0.8))
    picture = cv2.add(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), cv2.cvtColor(grain, cv2.COLOR_GRAY2BGR))
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(80, 92))))[1].tobytes()


def _warp(wall: Facade, camera: Camera) -> Array:
    texture, homography = wall.texture, camera.homography(wall)
    shrink = np.ptp(wall.outline[:, 1]) / np.ptp(camera.project(wall.in_world())[:, 1])
    # Warping samples points, so a distant wall would break into moiré unless it is halved first.
    while shrink > 1.6:
        texture, homography, shrink = cv2.pyrDown(texture), homography * (2, 2, 1), shrink / 2
    return cv2.warpPerspective(texture, homography, camera.size)
