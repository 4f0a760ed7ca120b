"""What was found when two views were compared, in the few numbers that a build needs. Thresholds come later."""

from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.boxes import Box, area, box_around, corners, padded
from iconoid.vision.features import View
from iconoid.vision.matching import Alignment, MatchOptions, align_keypoints, align_patches

# The shared region is a box in one view and its image in the other (Weyand 2016, §4.3).
OVERLAP = np.dtype(
    [
        ("strength", "<f4"),  # 0 if there is no alignment
        ("in_second", "?"),  # which view holds the box
        ("box", "<f4", 4),  # left, top, right, bottom
        ("homography", "<f4", (3, 3)),  # from the view that holds the box to the other
    ]
)
EVIDENCE = np.dtype([("cosine", "<f4"), ("coarse", OVERLAP), ("exact", OVERLAP)])

_HALF_PATCH = 0.035  # a patch inlier stands for its whole square


def compare(a: View, b: View, options: MatchOptions) -> np.void:
    evidence = np.zeros(1, EVIDENCE)[0]
    evidence["cosine"] = a.embedding @ b.embedding
    if coarse := align_patches(a.patches(), b.patches(), options):
        evidence["coarse"] = shared_region(coarse, _HALF_PATCH)
    if exact := align_keypoints(a.keypoints(), b.keypoints(), options):
        evidence["exact"] = shared_region(exact, options.keypoint_tolerance)
    return cast(np.void, evidence)


def shared_region(found: Alignment, margin: float) -> tuple[float, bool, Box, NDArray[Any]]:
    """Of the inliers' boxes in either view, the one that, with its image, encloses them in less area."""
    choices = []
    for in_second, points, homography in (
        (False, found.first, found.homography),
        (True, found.second, np.linalg.inv(found.homography)),
    ):
        box = padded(box_around(points), margin)
        mapped = corners(box) @ homography[:, :2].T + homography[:, 2]
        in_front = (mapped[:, 2] > 0).all()
        image = cv2.contourArea((mapped[:, :2] / mapped[:, 2:]).astype(np.float32)) if in_front else np.inf
        choices.append((area(box) + image, (found.strength, in_second, box, homography)))
    return min(choices, key=lambda choice: choice[0])[1]
