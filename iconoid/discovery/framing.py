"""How one view frames what another shows, going by the homography between them.

Shares are counted on a grid of points, which is as quick for many views as for one, and safe across a horizon.
"""

from typing import NamedTuple

import numpy as np

from iconoid.discovery.graph import Array
from iconoid.vision.boxes import corners

MIN_FILL = 0.35  # a photo frames a view if it is at most 1.7 times as wide
MIN_COVER = 0.5  # and shows half of its subject

_GRID = (np.stack(np.divmod(np.arange(144, dtype=np.float32), 12)) - 5.5) / 12  # (2, points)


class Framing(NamedTuple):
    fill: Array  # the share of the photo that lies within the view
    cover: Array  # the share of the view's subject that the photo shows

    @property
    def agreement(self) -> Array:
        """Intersection over union."""
        shared = self.fill * self.cover
        return np.asarray(shared / np.maximum(self.fill + self.cover - shared, 1e-9))

    @property
    def fit(self) -> Array:
        """The agreement where the photo frames the view, and 0 where it does not."""
        return np.where((self.fill >= MIN_FILL) & (self.cover >= MIN_COVER), self.agreement, 0)


class Motion(NamedTuple):
    """Of the camera, from one view to another (Weyand 2016, §5.3.2)."""

    zoom: Array  # how many times larger things have become
    pan: Array  # how far the middle has moved, as a share of the first view's side


def framing(to_photo: Array, view: Array, subject: Array, photo: Array) -> Framing:
    """`to_photo` is (n, 3, 3), from the view. The others are boxes, (4,) or (n, 4): two frames and a part of one."""
    return Framing(_share_within(np.linalg.inv(to_photo), photo, view), _share_within(to_photo, subject, photo))


def motion(to_first: Array, second: Array, first: Array) -> Motion:
    """`to_first` is (n, 3, 3), from the second view; the others are their frames. The zoom is 0 past the horizon."""
    middle, depth = _mapped(to_first, (second[..., None, :2] + second[..., None, 2:]) / 2)
    zoom = np.sqrt(np.maximum(depth[:, 0], 0) ** 3 / np.abs(np.linalg.det(to_first)))
    offset = (middle[:, 0] - first[..., :2]) / (first[..., 2:] - first[..., :2]) - 0.5
    return Motion(zoom, np.hypot(*offset.T))


def distortion(homography: Array, box: Array) -> float:
    """The ratio of the most to the least that the box's sides and diagonals are stretched."""
    start, end = np.triu_indices(4, 1)
    before, (after, depth) = corners(box), _mapped(homography[None], corners(box))
    stretches = np.hypot(*(after[0, start] - after[0, end]).T) / np.hypot(*(before[start] - before[end]).T)
    return float(stretches.max() / stretches.min()) if depth.min() > 0 else np.inf


def carried(points: Array, homography: Array) -> Array:
    return np.asarray(_mapped(homography[None], points)[0][0])


def _share_within(homographies: Array, box: Array, frame: Array) -> Array:
    """By the affine part at the box's middle. Perspective from a few inliers goes wild outside them."""
    middle, sides = (box[..., None, :2] + box[..., None, 2:]) / 2, box[..., None, 2:] - box[..., None, :2]
    there, depth = _mapped(homographies, middle)
    slopes = (
        (homographies[:, :2, :2] - there.mT * homographies[:, 2:, :2]) * sides / np.maximum(depth[..., None], 1e-12)
    )
    offsets = (slopes.reshape(-1, 2) @ _GRID).reshape(len(slopes), *_GRID.shape)
    within = (offsets >= frame[..., :2, None] - there.mT) & (offsets <= frame[..., 2:, None] - there.mT)
    return np.asarray((within[:, 0] & within[:, 1] & (depth > 0)).mean(axis=1))


def _mapped(homographies: Array, points: Array) -> tuple[Array, Array]:
    """(n, points, 2), and (n, points) depths, which are negative past the horizon."""
    mapped = points @ homographies[:, :, :2].mT + homographies[:, None, :, 2]
    return mapped[..., :2] / np.maximum(mapped[..., 2:], 1e-12), mapped[..., 2]
