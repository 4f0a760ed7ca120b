"""Axis-aligned boxes as arrays: left, top, right, bottom."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Box = NDArray[Any]


def box_around(points: NDArray[Any]) -> Box:
    return np.concatenate([points.min(axis=0), points.max(axis=0)])


def corners(box: Box) -> NDArray[Any]:
    return box[[0, 1, 2, 1, 2, 3, 0, 3]].reshape(4, 2)


def padded(box: Box, margin: float) -> Box:
    return np.asarray(box + np.array([-margin, -margin, margin, margin], box.dtype))


def clipped(box: Box, frame: Box) -> Box:
    return np.asarray(np.clip(box, frame[[0, 1, 0, 1]], frame[[2, 3, 2, 3]]))


def moved(box: Box, affine: NDArray[Any]) -> Box:
    """The box around this one's image under a (2, 3) or (3, 3) affine transform."""
    return box_around(corners(box) @ affine[:2, :2].T + affine[:2, 2])


def area(box: Box) -> float:
    return float((box[2] - box[0]) * (box[3] - box[1]))


def agreement(a: Box, b: Box) -> float:
    """Intersection over union."""
    shared = area(clipped(a, b))
    return shared / max(area(a) + area(b) - shared, 1e-9)


def beside(box: Box, other: Box) -> Box:
    """The largest part of `box` that lies to one side of `other`."""
    if not area(inner := clipped(other, box)):
        return box
    parts = np.tile(box, (4, 1))
    parts[range(4), range(4)] = inner[[2, 3, 0, 1]]
    return np.asarray(max(parts, key=area))


def inside(points: NDArray[Any], box: Box) -> NDArray[np.bool_]:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=1))
