"""A picture to the landmarks in it. Cheap evidence comes first, and dear evidence only where it could matter."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import Candidate, CandidateOptions, find_candidates
from iconoid.recognition.index import Index
from iconoid.recognition.scoring import log_odds, probability
from iconoid.vision.boxes import Box, agreement, area, clipped
from iconoid.vision.features import Pixels, PixelView, View, frame_of
from iconoid.vision.matching import MatchOptions
from iconoid.vision.model import Model
from iconoid.vision.orientation import turns_to_upright
from iconoid.vision.overlays.screening import OverlayOptions
from iconoid.vision.tiles import Tile, tiles_in

_SPECK = 0.02  # of a tile: too few pixels to look at again


@dataclass(frozen=True)
class RecognitionOptions:
    min_score: float = 0.9  # silent when unsure
    hopeless: float = 0.015  # below this before keypoints, a candidate is dropped
    certain: float = 0.99  # above this, keypoints could add nothing
    promising: float = 0.05  # above this, a candidate that is small in the picture gets a closer look
    small: float = 0.5  # of the tile's area
    same_place: float = 0.4  # two answers whose boxes agree more than this are rivals for one object
    candidates: CandidateOptions = field(default_factory=CandidateOptions)
    # Orders answers in place of their scores, given a landmark's size. A candidate of empty merit is no answer.
    merit: Callable[[Candidate, int], tuple[float, ...]] = lambda *_: (0,)
    matching: MatchOptions = field(default_factory=MatchOptions)
    # One alignment can give a name, so it must be on the scene with the chance that a name needs: 0.9.
    overlays: OverlayOptions = field(default_factory=lambda: OverlayOptions(verdict=-2.2, doubt=-2.2, min_inliers=0))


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

    def rivals(self, allowed: NDArray[np.bool_] | None) -> int:
        """The number of landmarks that an answer is chosen from."""
        return self._index.count_landmarks(allowed)

    @abstractmethod
    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        """The rows of the references that are most like it."""

    @abstractmethod
    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        """Every candidate that was worth weighing, from every look at the picture."""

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


class Recognizer(Answerer):
    def __init__(self, model: Model, index: Index, view: Callable[[int], View], options: RecognitionOptions) -> None:
        super().__init__(index, view, options)
        self._model = model

    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        rows = self._index.shortlist.search(view.embedding[None], count, allowed)[1]
        return rows[rows >= 0]

    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        options = self.options
        if prior is not None:
            allowed = self._index.of_landmarks(np.isfinite(prior)) & (True if allowed is None else allowed)
        rivals = self.rivals(allowed)

        def score(candidate: Candidate) -> float:
            odds = log_odds(candidate, self.sizes[candidate.landmark], rivals)
            return probability(odds + (0 if prior is None else prior[candidate.landmark]))

        def look(tile: Tile) -> tuple[list[Sighting], View]:
            query = PixelView(tile.cut(pixels), self._model)
            frame = np.array([0, 0, *frame_of(query.aspect)])

            def sighting(candidate: Candidate) -> Sighting:
                box = tile.to_picture(clipped(candidate.box(frame), frame), query.aspect)
                return Sighting(candidate.landmark, score(candidate), box, candidate, tile, query.aspect)

            candidates = find_candidates(
                query, self._index, self._view, allowed, options.candidates, options.matching, options.overlays
            )
            hopeful = [candidate for candidate in candidates if score(candidate) >= options.hopeless]
            for candidate in hopeful:
                candidate.clear_patches()
            found = [sighting(candidate) for candidate in hopeful]
            certain = [each for each in found if each.score > options.certain]
            doubtful = [each for each in found if not self._repeats(each, certain)]
            if not doubtful:
                return certain, query
            for each in certain + doubtful:
                each.candidate.verify()
            return [sighting(each.candidate) for each in certain + doubtful], query

        for tile in tiles_in(pixels) if rivals else ():
            found, query = look(tile)
            if not self._answers(found) and (turns := turns_to_upright(query.embedding)):
                tile = replace(tile, turns=turns)
                found += look(tile)[0]
            if closer := self._closer_look(tile, found):
                found += look(closer)[0]
            yield from found

    def _closer_look(self, tile: Tile, found: list[Sighting]) -> Tile | None:
        """Around the best doubtful candidate, if the rest of the picture may have drowned it out."""
        answers, whole = self._answers(found), area(np.array(tile.box))
        for sighting in sorted(found, key=lambda sighting: -sighting.score):
            small = _SPECK < area(sighting.box) / whole < self.options.small
            if small and sighting.score >= self.options.promising and not self._repeats(sighting, answers):
                return replace(tile, box=tuple(sighting.box))
        return None
