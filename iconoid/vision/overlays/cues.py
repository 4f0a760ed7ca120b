"""The numbers that the detector judges one side of an alignment by."""

from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from iconoid.vision.boxes import area, box_around, inside
from iconoid.vision.features import Floats, View, frame_of, grid_of
from iconoid.vision.matching import Alignment
from iconoid.vision.overlays import maps

_PATCH_SIZE = 0.072  # of a patch's side, in a view's coordinates
_CENTRE = 0.22  # of either side, from the middle
_SPREAD = 0.1  # inliers that span less of a view fix no perspective


class Side:
    """One view of a pair. Its features are unpacked once, when first needed. It is a View itself."""

    def __init__(self, view: View) -> None:
        self.aspect, self.embedding, self.sketch = view.aspect, view.embedding, view.sketch
        self.frame = np.array(frame_of(view.aspect), np.float32)
        self.patches, self.keypoints = cache(view.patches), cache(view.keypoints)

    def has_patches(self) -> bool:
        """A view that was made without a model has none."""
        return len(self.patches().points) > 0

    def central(self, points: Floats) -> NDArray[np.bool_]:
        return np.asarray((np.abs(points / self.frame - 0.5) < _CENTRE).all(axis=1))

    def inlier_map(self, rows: NDArray[np.intp], exact: bool) -> maps.Map:
        """Of these keypoints, or patches."""
        if exact:
            return maps.inlier_map(self.keypoints().points[rows], self.keypoints().sizes[rows], self.aspect)
        return maps.inlier_map(self.patches().points[rows], np.full(len(rows), _PATCH_SIZE, np.float32), self.aspect)


class Cues(NamedTuple):
    """The first two are the thesis's. It cannot see a mark in the centre, where landmarks are too; the rest can."""

    inliers: Floats
    photoconsistency: Floats
    position: Floats  # a mark is a digital copy: same place, no turn, no perspective
    rest: Floats  # and the picture around it disagrees

    def joined(self) -> Floats:
        return np.concatenate(self)


def cues_of(a: Side, b: Side, found: Alignment, exact: bool) -> Cues:
    """As seen from `a`, which `found` starts from."""
    inliers = a.inlier_map(found.rows[:, 0], exact)
    affine, sketches = found.affine(), (a.sketch(), b.sketch())
    grey, other = (sketch.grey.astype(np.float32) for sketch in sketches)
    transform = found.homography if area(box_around(found.first)) > _SPREAD else np.vstack([affine, [0, 0, 1]])
    seen, reached = maps.warped(other, transform, (a.aspect, b.aspect))
    correlations = maps.correlation(grey, seen) * reached

    features = (a.keypoints(), b.keypoints()) if exact else (a.patches(), b.patches())
    likeness = np.einsum(
        "ij,ij->i", features[0].descriptors[found.rows[:, 0]], features[1].descriptors[found.rows[:, 1]]
    )
    position = [exact, len(likeness), found.strength, likeness.sum() / len(likeness), likeness.max()]
    position += [*_place(a, b, found), *_motion(found, affine), *(_shapes(a, b, found) if exact else [0] * 6)]

    differences, around = np.abs(grey - seen), reached & ~inliers
    rest = [a.embedding @ b.embedding, *sketches[0].flatness, *sketches[1].flatness]
    rest += [_mean(values, where) for values in (correlations, differences) for where in (inliers & reached, around)]
    rest += [np.count_nonzero(reached) / reached.size]
    rest += _patch_agreement(a, b, transform, inliers) if a.has_patches() else []
    rest += [
        cv2.blur(np.where(reached, correlations, 1), (11, 11))[17:31, 17:31].min(),
        correlations[18:30, 18:30].mean(),
    ]
    return Cues(
        maps.histograms(inliers),
        np.append(maps.histograms(maps.photoconsistency_map(correlations)), np.float32(_mean(correlations, reached))),
        np.array(position, np.float32),
        np.array(rest, np.float32),
    )


def _place(a: Side, b: Side, found: Alignment) -> list[float]:
    """Where the inliers are, and how far from the same place. Marks are set from the centre, a side or a corner."""
    left, top, right, bottom = (box_around(found.first) / a.frame[[0, 1, 0, 1]]).tolist()
    here, there = found.first.mean(axis=0), found.second.mean(axis=0)
    anchors = np.array([[0], [0.5], [1]])
    offsets = (here - anchors * a.frame, there - anchors * b.frame)
    units = zip(*((side.frame[0], side.frame[1], side.frame.min(), 1) for side in (a, b)), strict=True)
    anchored = min(np.abs(offsets[0] / unit - offsets[1] / other).min(axis=0).max() for unit, other in units)
    shift = np.abs(here / a.frame - there / b.frame)
    shape = [right - left, bottom - top, (right - left) * (bottom - top), abs(left + right - 1), abs(top + bottom - 1)]
    return [*shape, min(left, top, 1 - right, 1 - bottom), *shift, shift.max(), anchored]


def _motion(found: Alignment, affine: NDArray[np.float64]) -> list[float]:
    """How far the alignment is from mere scaling, but for quarter turns."""
    p, q = (points.view(np.complex64).ravel() for points in (found.first, found.second))
    p, q = p - p.mean(), q - q.mean()
    factor = complex(np.vdot(p, q) / max(np.vdot(p, p).real, 1e-9))
    quarters = round(float(np.angle(factor)) / (np.pi / 2))
    upright, size = q * (-1j) ** quarters, max(abs(factor), 1e-3)
    squares = [(v - u * (u @ v) / max(u @ u, 1e-9)) ** 2 for u, v in ((p.real, upright.real), (p.imag, upright.imag))]
    scaled = np.sort(np.sqrt(squares[0] + squares[1])) / size**0.5
    (xx, xy), (yx, yy) = affine[:, :2].tolist()
    linear = np.abs(xx * p.real + xy * p.imag + 1j * (yx * p.real + yy * p.imag) - q).mean() / size**0.5
    turn = abs(float(np.angle(factor)) - quarters * np.pi / 2)
    errors = [scaled[len(scaled) // 2], scaled.mean(), linear, scaled.mean() / (linear + 1e-4)]
    return [turn, abs(np.log(size)), np.hypot(xx - yy, xy + yx) / size, *errors]


def _shapes(a: Side, b: Side, found: Alignment) -> list[float]:
    """How exactly the keypoints' sizes and angles carry over, and how many of those nearby are inliers."""
    first, second, (i, j) = a.keypoints(), b.keypoints(), found.rows.T
    growth = np.log(second.sizes[j] / first.sizes[i])
    turns = np.abs((second.angles[j] - first.angles[i] + np.pi / 4) % (np.pi / 2) - np.pi / 4)
    central = a.central(first.points)
    shares = [len(i) / inside(first.points, box_around(found.first)).sum(), central[i].sum() / (central.sum() + 5)]
    return [growth.std(), np.sort(turns)[len(i) // 2], np.sort(first.sizes[i])[len(i) // 2], *shares, len(central)]


def _patch_agreement(a: Side, b: Side, transform: NDArray[np.float64], inliers: maps.Map) -> list[float]:
    """Photoconsistency in patch tokens, which light and season hardly change."""
    cosines = a.patches().descriptors @ b.patches().descriptors.T
    shares = cv2.perspectiveTransform(a.patches().points[None], transform)[0] / b.frame
    reached = ((shares >= 0) & (shares < 1)).all(axis=1)
    rows, columns = grid_of(b.aspect)
    column, row = (shares.clip(0, 0.999) * (columns, rows)).astype(np.intp).T
    aligned, best = cosines[np.arange(len(cosines)), row * columns + column], cosines.max(axis=1)
    grid = grid_of(a.aspect)
    marked = cv2.resize(inliers.astype(np.float32), grid[::-1], interpolation=cv2.INTER_AREA).ravel() > 0.1
    centre = a.central(a.patches().points)
    places = (reached, reached & marked, reached & ~marked, reached & centre, reached & ~centre)
    means = [_mean(aligned, where) for where in places]
    # An object before a backdrop is a patch of disagreement in the middle.
    worst = cv2.blur(np.where(reached, aligned, 1).reshape(grid), (3, 3)).ravel()[centre].min()
    missed = [_mean(best - aligned, where) for where in (reached & marked, reached & ~marked)]
    contrasts = [means[1] - means[2], means[3] - means[4], worst, worst - means[4]]
    return [*means, *contrasts, *missed, _mean(best, ~marked), _mean(best, centre), _mean(aligned > 0.4, reached)]


def _mean(values: NDArray[Any], where: Any) -> float:
    return float(values[where].sum()) / max(int(np.count_nonzero(where)), 1)
