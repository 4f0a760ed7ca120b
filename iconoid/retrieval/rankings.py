"""How tentative matches become a ranking of views. A check takes the matched keypoints of both, and counts."""

from collections.abc import Callable
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.matching import MatchOptions, alike

Shapes = NDArray[Any]

REACH = 50  # of a keypoint's neighbourhood, in its diameters
_SLACK, _TOLERANCE = 0.3, 0.03  # a share of the distance, for perspective; and of the view's side
_MATCHING = MatchOptions()


def consistent_matches(ours: Shapes, theirs: Shapes) -> int:
    """Those with a neighbour that is one in the other view too, as in SCRAMSAC (Sattler et al. 2009).

    Most matches of words are false, so one neighbour will do. In return it must lie where the match's own turn and
    zoom put it, and share them.
    """
    if len(ours) < 2:
        return 0
    (p, size, pose), (q, _, other_pose) = _complex(ours), _complex(theirs)
    changes = other_pose / pose
    here, there = p - p[:, None], q - q[:, None]
    near, far = np.abs(here), np.abs(there)
    neighbours = (near > 0) & (far > 0) & (near < REACH * size[:, None])
    neighbours &= np.abs(there - changes[:, None] * here) < _SLACK * far + _MATCHING.keypoint_tolerance
    neighbours &= alike(changes / changes[:, None], _MATCHING)
    return int(np.count_nonzero(neighbours.any(axis=1)))


def ransac_inliers(ours: Shapes, theirs: Shapes) -> int:
    """Of an affine transform, with each place counted once."""
    if len(ours) < 4:
        return 0
    p, q = points = [np.ascontiguousarray(each["point"], np.float32) for each in (ours, theirs)]
    affine, mask = cv2.estimateAffine2D(p, q, ransacReprojThreshold=_TOLERANCE, maxIters=500, refineIters=0)
    return 0 if affine is None else min(len(np.unique(each[mask.ravel() > 0].view(np.int64))) for each in points)


def _complex(shapes: Shapes) -> tuple[NDArray[np.complex64], NDArray[np.float32], NDArray[np.complex64]]:
    """Points, sizes, and sizes with their angles."""
    sizes, angles = shapes["size"].astype(np.float32), shapes["angle"].astype(np.float32)
    return shapes["point"].astype(np.float32).view(np.complex64).ravel(), sizes, sizes * np.exp(1j * angles)


class Ranking(NamedTuple):
    by_words: bool  # with tf-idf weights; or else each descriptor is kept, and votes for the views of its nearest
    nearest: int  # words or descriptors that each of a query's is matched with
    check: Callable[[Shapes, Shapes], int] | None = None
    least: int = 0  # matches that must pass


RANKINGS = {
    "tf-idf": Ranking(True, 3, consistent_matches),
    "brute-vote": Ranking(False, 10),  # these two are from Coelho et al.
    "ransac": Ranking(False, 10, ransac_inliers, least=4),
}
