"""Aligns two views, and if the alignment may rest on an overlay, aligns them again without it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from iconoid.vision.matching import Alignment, MatchOptions, align_keypoints, align_patches
from iconoid.vision.overlays.cues import Side, cues_of
from iconoid.vision.overlays.maps import SIDE, Map, cells_of
from iconoid.vision.overlays.trees import log_odds
from iconoid.vision.parameters import learned

# A backdrop makes embeddings alike too, and what patches are left would pair two similar objects before it. So views
# whose patches align on an overlay count as no more alike than strangers, and only keypoints can join them.
STRANGERS_COSINE = 0.5


@dataclass(frozen=True)
class OverlayOptions:
    verdict: float = 0.0  # log-odds above which an alignment is on an overlay
    doubt: float = -3.0  # above this it may be, if the same region recurs in other pairs
    rounds: int = 3  # a repeated mark aligns with each of its neighbours in turn
    min_inliers: float = 7  # a keypoint alignment with fewer is no match in a build, and is not judged
    # Nor are patch alignments that could decide nothing:
    faint: float = 3.0  # those weaker than this,
    alike: float = STRANGERS_COSINE  # those of views whose cosine is below this,
    sure_inliers: float = 20  # and those beside an exact match of the scene with this many


NO_FILTER = OverlayOptions(min_inliers=np.inf, faint=np.inf)


class Screened(NamedTuple):
    found: Alignment | None  # as if there were no overlays
    odds: float  # that it is on one
    marks: Map | None = None  # (2, SIDE, SIDE): what was left out of each view, if anything was
    rest: Alignment | None = None  # the alignment without that


Judge = Callable[[Side, Side, Alignment, bool, float], float]


def overlay_odds(a: Side, b: Side, found: Alignment, exact: bool, floor: float) -> float:
    """The two-way rule (Weyand 2016, §7.2): the lower of the two sides' log-odds. Below `floor`, one will do."""
    trees = learned("overlays" if a.has_patches() else "plain_overlays")
    odds = log_odds(trees, cues_of(a, b, found, exact).joined())
    if odds < floor:
        return odds
    return min(odds, log_odds(trees, cues_of(b, a, found.reversed(), exact).joined()))


class Screen:
    """One pair of views. An alignment is `exact`, of keypoints, or else coarse, of patches."""

    def __init__(
        self, a: Side, b: Side, matching: MatchOptions, options: OverlayOptions, judge: Judge = overlay_odds
    ) -> None:
        self.sides, self._matching, self._options, self._judge = (a, b), matching, options, judge

    def align(self, exact: bool, marks: Map | None = None) -> Alignment | None:
        """Of the features that do not lie on `marks`."""
        features: list[Any] = [side.keypoints() if exact else side.patches() for side in self.sides]
        align: Callable[..., Alignment | None] = align_keypoints if exact else align_patches
        if marks is None:
            return align(*features, self._matching)
        kept = [
            np.flatnonzero(~mark[cells_of(each.points, side.aspect)])
            for side, each, mark in zip(self.sides, features, marks, strict=True)
        ]
        if not all(map(len, kept)):
            return None
        parts = [each._make(values[rows] for values in each) for each, rows in zip(features, kept, strict=True)]
        found = align(*parts, self._matching)
        return found and found._replace(rows=np.column_stack([kept[0][found.rows[:, 0]], kept[1][found.rows[:, 1]]]))

    def odds(self, found: Alignment | None, exact: bool, floor: float) -> float:
        if found is None or found.strength < (self._options.min_inliers if exact else self._options.faint):
            return -np.inf
        a, b = self.sides
        if not exact and a.embedding @ b.embedding < self._options.alike:
            return -np.inf
        return self._judge(a, b, found, exact, floor)

    def screened(self, found: Alignment | None, exact: bool, marks: Map | None = None) -> Screened:
        """`marks` are those that keypoints have shown, which patches are too coarse to see."""
        odds = self.odds(found, exact, self._options.doubt)
        suspect = found if odds > self._options.doubt else None
        if suspect is None and marks is None:
            return Screened(found, odds)
        marks = np.zeros((2, SIDE, SIDE), bool) if marks is None else marks
        for _ in range(self._options.rounds):
            if suspect:
                sides = zip(self.sides, suspect.rows.T, strict=True)
                marks = marks | [side.inlier_map(rows, exact) for side, rows in sides]
            suspect = self.align(exact, marks)
            if self.odds(suspect, exact, self._options.verdict) <= self._options.verdict:
                return Screened(found, odds, marks, suspect)
        return Screened(found, odds, marks)

    def rejects(self, screened: Screened) -> bool:
        return screened.odds > self._options.verdict

    def both(self) -> tuple[Screened, Screened]:
        """Coarse, then exact."""
        exact = self.screened(self.align(True), True)
        (a, b), inliers = self.sides, exact.found.strength if exact.found else 0
        if inliers < OverlayOptions.min_inliers and a.embedding @ b.embedding < self._matching.patches_from:
            return Screened(None, -np.inf), exact  # no match either way, as with most pairs
        if exact.marks is None and inliers >= self._options.sure_inliers:
            return Screened(self.align(False), -np.inf), exact
        return self.screened(self.align(False), False, exact.marks), exact
