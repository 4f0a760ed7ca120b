"""A landmark that one view might show, with the evidence gathered for it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from iconoid.vision.boxes import Box, inside, moved, padded
from iconoid.vision.features import Floats, View
from iconoid.vision.matching import Alignment
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.maps import Map, cells_of
from iconoid.vision.overlays.screening import Screen

SURE = 2.2  # log-odds: a chance of 0.9
_VOTERS = 6  # references; where a landmark has fewer, strangers make up the number
_LOOKALIKES = 0.7  # they reach this cosine; beyond it, the few references of a small landmark speak for more
_STRANGERS = 0.3  # the cosine, by the metric, that an overlay leaves two views with at most
_AT_LEAST = 4  # references are verified, for the box and the detail, and so that an overlay shows up
_MARGIN = 0.05  # around a reference's region, which is only as wide as its matches


def likeness_of(cosines: Floats) -> Floats:
    """(references, windows) gives, for each window, the mean cosine of its likest references."""
    votes = np.sort(cosines, axis=0)[-_VOTERS:]
    absent = np.interp(votes[0], [-1, _STRANGERS, _LOOKALIKES, 1], [-1, _STRANGERS, _STRANGERS, 1])
    return np.asarray((votes.sum(axis=0) + absent * (_VOTERS - len(votes))) / _VOTERS, np.float32)


@dataclass
class Comparison:
    """The query against one reference. Alignments run from the reference to the query."""

    number: int  # of the reference's view
    view: View
    region: Box
    cosine: float
    screen: Screen
    patches: Alignment | None = None  # over the whole of both views, overlays and all
    coarse: Alignment | None = None
    exact: Alignment | None = None

    def align_patches(self) -> None:
        self.patches = self.screen.align(exact=False)
        self.coarse = self.within_region(self.patches)

    def clear_patches(self, marks: Map | None = None) -> bool:
        """Leave out the patches that are on an overlay. False if there are none."""
        screened = self.screen.screened(self.patches, False, marks)
        if screened.marks is not None:
            self.coarse = self.within_region(screened.rest)
        if self.screen.rejects(screened):
            self.cosine = min(self.cosine, _STRANGERS)
        return screened.marks is not None

    def verify(self) -> Map | None:
        """Compare keypoints. The result is where the query surely has an overlay, if this pair shows one."""
        screened = self.screen.screened(self.screen.align(exact=True), True)
        self.exact = self.within_region(screened.found if screened.marks is None else screened.rest)
        if screened.marks is None:
            return None
        self.clear_patches(screened.marks)
        return screened.marks[1] if screened.odds > SURE else None

    def drop_inliers(self, marks: Map) -> None:
        """Those on these parts of the query."""
        if self.exact:
            self.exact = self.within_region(
                self.exact.only(~marks[cells_of(self.exact.second, self.screen.sides[1].aspect)])
            )

    def within_region(self, found: Alignment | None) -> Alignment | None:
        """Inliers elsewhere in the reference are on something else, and do not speak for this landmark."""
        if found is None or (keep := inside(found.first, padded(self.region, _MARGIN))).sum() < 4:
            return None
        return found.only(keep)


@dataclass
class Candidate:
    landmark: int
    window: int = 0  # the one of the query's WINDOWS that is most like it
    share: float = 1.0  # of the picture, that the query is: less for a closer look
    diffuse: float = 0.0  # its references' mean cosine with the whole view
    crowd: float = 0.0  # the cosine of another landmark, some places down the ranking
    searched: int = 1  # references that it has in the index
    fetched: list[int] = field(default_factory=list)  # the rows of those that the search found, by falling cosine
    grips: list[int] = field(default_factory=list)  # of those that are compared
    comparisons: list[Comparison] = field(default_factory=list)  # by falling cosine
    witnesses: list[Comparison] = field(default_factory=list)  # further ones, that only keypoints speak for
    verified: bool = False  # whether keypoints were compared

    @property
    def evidence(self) -> list[Comparison]:
        return self.comparisons + self.witnesses

    @property
    def likeness(self) -> float:
        """As it stands now: an overlay lowers a comparison's cosine."""
        return float(likeness_of(np.array([[each.cosine] for each in self.comparisons], np.float32))[0])

    @property
    def standing_out(self) -> float:
        """By how much its window is more like it than the whole view is."""
        return sum(each.cosine for each in self.comparisons) / len(self.comparisons) - self.diffuse

    def align_patches(self) -> None:
        """Overlays are sought from the likest reference down, until one is alike for a better reason."""
        if self.comparisons[0].cosine <= _STRANGERS:  # an overlay has nothing to explain; only keypoints can name it
            return
        for each in self.comparisons:
            each.align_patches()
        for each in self.comparisons:
            if not each.clear_patches():
                break

    def verify(self, enough: Callable[["Candidate"], bool] = lambda _: False) -> None:
        """An overlay that one reference shows up counts for none of the others."""
        marks: list[Map] = []
        for number, each in enumerate(self.evidence):
            if number == _AT_LEAST and not marks and enough(self):
                break
            if (found := each.verify()) is not None:
                marks.append(found)
        if marks:
            marked = np.any(marks, axis=0)
            for each in self.evidence:
                each.drop_inliers(marked)
        self.verified = True

    def scrutinise(self, query: Side, witnesses: list[Comparison]) -> None:
        """Verify it again. `query` is the same view with other keypoints."""
        for each in self.comparisons:
            each.screen.sides = each.screen.sides[0], query
        self.witnesses = witnesses
        self.verify()

    def box(self, otherwise: Box) -> Box:
        """The median of the references' regions, carried into the query, if any has aligned."""
        found = [(a, each.region) for each in self.evidence for a in (each.exact, each.coarse) if a]
        if not found:
            return otherwise
        best = max(alignment.strength for alignment, _ in found)
        boxes = [moved(region, a.affine()) for a, region in found if a.strength >= best / 2]
        return np.asarray(np.median(boxes, axis=0))
