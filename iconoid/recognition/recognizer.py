"""Chooses a picture's answers from the landmarks that an engine sights in it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import SURE, Candidate
from iconoid.recognition.index import Index
from iconoid.vision.boxes import Box, agreement
from iconoid.vision.features import Pixels, View
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.screening import OverlayOptions
from iconoid.vision.tiles import Tile


@dataclass(frozen=True)
class RecognitionOptions:
    min_score: float = 0.9  # silent when unsure
    same_place: float = 0.4  # two answers whose boxes agree more than this are rivals for one object
    per_landmark: int = 8  # references compared
    hopeless: float = 0.2  # the likeness below which a candidate is dropped,
    second: float = 0.35  # and the one that it needs beside a certain answer
    long_shot: float = -9.5  # log-odds by embeddings alone, in a catalog of any size, that hardly ever end in an answer
    hopeful: int = 3  # candidates kept at most; a large catalog has many that are slightly alike
    certain: float = 0.95  # a candidate with this score needs no keypoints
    beyond_doubt: float = 0.999  # and with this one, no further photos
    unsure: tuple[float, float] = (0.01, 0.95)  # a picture's best score that is worth a dear, last comparison,
    witnesses: int = 12  # with so many more of the landmark's photos
    stands_out: float = 0.05  # a window gets a closer look if its cosine exceeds the whole view's by this
    # Orders answers in place of their scores, given a landmark's size. A candidate of empty merit is no answer.
    merit: Callable[[Candidate, int], tuple[float, ...]] = lambda *_: (0,)
    matching: MatchOptions = field(default_factory=MatchOptions)
    # One alignment can give a name, so it must be on the scene with the chance that a name needs.
    overlays: OverlayOptions = field(
        default_factory=lambda: OverlayOptions(verdict=-SURE, doubt=-SURE, min_inliers=0, alike=0)
    )


class Sighting(NamedTuple):
    landmark: int
    score: float
    box: Box  # as shares of the picture's sides
    candidate: Candidate
    tile: Tile  # the part of the picture that was looked at
    aspect: float  # of that view


class Answerer(ABC):
    """Chooses answers from what an engine sights."""

    def __init__(self, index: Index, view: Callable[[int], View], options: RecognitionOptions) -> None:
        self._index, self._view, self.options = index, view, options
        self.sizes = index.sizes

    def recognize(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None = None, prior: NDArray[np.float64] | None = None
    ) -> list[Sighting]:
        """Best first. `allowed` picks references; `prior` adds log-odds to each landmark, and -inf rules one out."""
        return self._answers(self.sightings(pixels, allowed, prior))

    def weigh(self, pixels: Pixels, allowed: NDArray[np.bool_] | None) -> tuple[list[Sighting], list[Sighting]]:
        """The answers, and all the candidates that they were chosen from."""
        found = list(self.sightings(pixels, allowed, None))
        return self._answers(found), found

    @abstractmethod
    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        """The rows of the references that are most like it."""

    @abstractmethod
    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        """Every candidate that was worth weighing, from every look at the picture."""

    def _possible(
        self, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> NDArray[np.bool_] | None:
        """The allowed references of the landmarks that are not ruled out."""
        if prior is None:
            return allowed
        return self._index.of_landmarks(np.isfinite(prior)) & (True if allowed is None else allowed)

    def _answers(self, found: Iterable[Sighting]) -> list[Sighting]:
        answers: list[Sighting] = []
        sure = (each for each in found if each.score >= self.options.min_score)
        ranked = [(self.options.merit(each.candidate, self.sizes[each.landmark]), each) for each in sure]
        for merit, sighting in sorted(ranked, key=lambda pair: (pair[0], pair[1].score), reverse=True):
            if merit and not self._repeats(sighting, answers):
                answers.append(sighting)
        return answers

    def _repeats(self, sighting: Sighting, answers: list[Sighting]) -> bool:
        return any(
            sighting.landmark == answer.landmark or agreement(sighting.box, answer.box) > self.options.same_place
            for answer in answers
        )
