"""Do two views show the same thing? Patch geometry gives a coarse answer, keypoints an exact one."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.features import Floats, Keypoints, Patches


@dataclass(frozen=True)
class MatchOptions:
    patch_cosine: float = 0.3  # mutually nearest patches less alike than this count for nothing
    patches_from: float = 0.7  # a build aligns the patches of views less alike than this only beside an exact match
    patch_tolerance: float = 0.08  # about one patch
    ratio: float = 0.95  # Lowe's test; loose, since the keypoints' sizes and angles weed out what it lets through
    keypoint_tolerance: float = 0.012  # 4 pixels of the picture that SIFT sees
    max_turn: float = 0.5  # radians by which a keypoint's angle may disagree with the transform
    max_growth: float = 0.5  # the same for the log of its size
    max_squash: float = 3.0  # ratio of the transform's two stretches; a wall seen at 70° reaches it


class Alignment(NamedTuple):
    homography: NDArray[np.float64]  # from the first view to the second
    first: Floats  # (n, 2) inliers
    second: Floats
    weights: Floats  # (n,) 1 for a keypoint; for a patch, less the less alike the two are
    rows: NDArray[np.intp]  # (n, 2) which keypoints or patches of each view they are

    @property
    def strength(self) -> float:
        return float(self.weights.sum())

    def only(self, keep: NDArray[np.bool_]) -> "Alignment":
        return Alignment(self.homography, self.first[keep], self.second[keep], self.weights[keep], self.rows[keep])

    def reversed(self) -> "Alignment":
        inverse = np.asarray(np.linalg.inv(self.homography), np.float64)
        return Alignment(inverse, self.second, self.first, self.weights, self.rows[:, ::-1])

    def affine(self) -> NDArray[np.float64]:
        """(2, 3). Unlike a homography from a few inliers, an affine fit stays sane outside them."""
        points = np.column_stack([self.first, np.ones(len(self.first))])
        return np.asarray(np.linalg.lstsq(points, self.second, rcond=None)[0].T)


def align_patches(a: Patches, b: Patches, options: MatchOptions) -> Alignment | None:
    """An affine fit of mutually nearest patches. It links day to night, but is only good to about a patch."""
    if not len(a.points):
        return None
    cosines = a.descriptors @ b.descriptors.T
    j = cosines.argmax(axis=1)
    best = cosines[np.arange(len(j)), j]
    i = np.flatnonzero((best >= cosines.max(axis=0)[j]) & (best > options.patch_cosine))
    if len(i) < 5:
        return None
    first, second = a.points[i], b.points[j[i]]
    affine, mask = cv2.estimateAffine2D(
        first, second, ransacReprojThreshold=options.patch_tolerance, maxIters=100, refineIters=1
    )
    if affine is None:
        return None
    weights = (best[i] - options.patch_cosine) / (1 - options.patch_cosine)
    found = Alignment(np.vstack([affine, [0, 0, 1]]), first, second, weights, np.column_stack([i, j[i]])).only(
        mask.ravel() > 0
    )
    return found if _plausible(found, options) else None


def align_keypoints(a: Keypoints, b: Keypoints, options: MatchOptions) -> Alignment | None:
    """A homography of one-to-one keypoint matches whose sizes and angles agree with it."""
    i, j = _tentative_pairs(a, b, options.ratio)
    if len(i) < 5:
        return None
    first, second = a.points[i], b.points[j]
    # Each pair's change of size and angle, as one complex factor.
    changes = (b.sizes[j] / a.sizes[i] * np.exp(1j * (b.angles[j] - a.angles[i]))).astype(np.complex64)
    group = _largest_agreeing_group(first, second, changes, options)
    if len(group) < 5:
        return None
    homography, _ = cv2.findHomography(
        first[group] * 1000, second[group] * 1000, cv2.USAC_DEFAULT, options.keypoint_tolerance * 1000, maxIters=200
    )
    if homography is None:
        return None
    homography = homography * np.outer([1, 1, 1000], [1, 1, 0.001])  # USAC's own checks assume pixels
    homography *= np.sign(homography[2] @ [*first[group].mean(axis=0), 1])
    moved, jacobians = _linearise(homography, first)
    expected = (jacobians[:, 0, 0] + jacobians[:, 1, 1] + 1j * (jacobians[:, 1, 0] - jacobians[:, 0, 1])) / 2
    inliers = np.hypot(*(moved - second).T) < options.keypoint_tolerance
    inliers &= alike(changes * expected.conj() / np.maximum(np.abs(expected) ** 2, 1e-9), options)
    if inliers.sum() < 5:
        return None
    found = Alignment(homography, first, second, np.ones(len(i), np.float32), np.column_stack([i, j])).only(inliers)
    return found if _plausible(found, options) else None


def _tentative_pairs(a: Keypoints, b: Keypoints, ratio: float) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Nearest descriptors that pass the ratio test, best first, with each place in either view used once."""
    if min(len(a.points), len(b.points)) < 2:
        return np.empty(0, np.intp), np.empty(0, np.intp)
    cosines = a.descriptors @ b.descriptors.T
    rows, j = np.arange(len(cosines)), cosines.argmax(axis=1)
    nearest = 1 - cosines[rows, j]  # half the squared distance
    cosines[rows, j] = -1
    ratios = nearest / np.maximum(1 - cosines[rows, cosines.argmax(axis=1)], 1e-6)
    i = np.flatnonzero(ratios < ratio**2)
    i = i[np.argsort(ratios[i], kind="stable")]
    # SIFT repeats a place once for each of its angles.
    i = i[np.sort(np.unique(b.points[j[i]].view(np.int64), return_index=True)[1])]
    i = i[np.sort(np.unique(a.points[i].view(np.int64), return_index=True)[1])]
    return i, j[i]


def _largest_agreeing_group(
    first: Floats, second: Floats, changes: NDArray[np.complex64], options: MatchOptions
) -> NDArray[np.intp]:
    """One pair fixes a similarity transform (Philbin et al. 2007). Try the best pairs' and keep the most popular.

    This leaves RANSAC mostly inliers, where a few among a hundred would take it thousands of draws.
    """
    tried = slice(0, 64)
    p, q = first.view(np.complex64).ravel(), second.view(np.complex64).ravel()
    predicted = changes[tried, None] * (p - p[tried, None])
    slack = 0.3 * np.abs(predicted) + 2 * options.keypoint_tolerance  # perspective's share grows with distance
    agree = np.abs(predicted - (q - q[tried, None])) < slack
    agree &= alike(changes / changes[tried, None], options)
    return np.flatnonzero(agree[agree.sum(axis=1).argmax()])


def alike(factors: NDArray[np.complex64], options: MatchOptions) -> NDArray[np.bool_]:
    """Which complex factors are close to 1."""
    size, limit = np.abs(factors), float(np.exp(options.max_growth))
    return np.asarray((factors.real > size * float(np.cos(options.max_turn))) & (size < limit) & (size > 1 / limit))


def _linearise(homography: NDArray[np.float64], points: Floats) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Where the points go, (n, 2), and the Jacobians there, (n, 2, 2). Points past the horizon go far away."""
    mapped = points @ homography[:, :2].T + homography[:, 2]
    depth = np.maximum(mapped[:, 2:], 1e-6)
    moved = mapped[:, :2] / depth
    return moved, (homography[:2, :2] - moved[:, :, None] * homography[2, :2]) / depth[:, :, None]


def _plausible(found: Alignment, options: MatchOptions) -> bool:
    """No camera mirrors a scene or squashes it flat."""
    (a, b), (c, d) = _linearise(found.homography, found.first.mean(axis=0, keepdims=True))[1][0]
    area = a * d - b * c
    return bool(area > 0 and (a * a + b * b + c * c + d * d) / area < options.max_squash + 1 / options.max_squash)
