"""The default engine's sightings. Cheap evidence comes first, and dear evidence only where it could matter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import SURE, Candidate
from iconoid.recognition.grips import Grips
from iconoid.recognition.index import Index
from iconoid.recognition.metric import Metric
from iconoid.recognition.nominating import Nominator
from iconoid.recognition.recognizer import Answerer, RecognitionOptions, Sighting
from iconoid.recognition.scoring import dilution, log_odds, probability
from iconoid.vision.boxes import area, clipped
from iconoid.vision.features import (
    KEYPOINT_AREA,
    Pixels,
    PixelView,
    Rekeyed,
    View,
    find_keypoints,
    frame_of,
    working_grey,
)
from iconoid.vision.model import Model
from iconoid.vision.orientation import turns_to_upright
from iconoid.vision.overlays.cues import Side
from iconoid.vision.parameters import learned
from iconoid.vision.tiles import Tile, tiles_in
from iconoid.vision.windows import WINDOWS

_DENSE_AREA = 2 * KEYPOINT_AREA
_BEYOND_CROWD = 0.04  # of likeness; the best of 10,000 strangers seldom leads the crowd by more
_BEYOND_CHANCE = 0.3  # a crowd that is this alike is of lookalikes, which only keypoints tell apart


class _Look(NamedTuple):
    """One pass of the model over a part of the picture."""

    view: PixelView
    tile: Tile
    hopeful: list[Sighting]  # best first


class NetworkRecognizer(Answerer):
    def __init__(
        self,
        model: Model,
        metric: Metric,
        grips: Grips,
        index: Index,
        view: Callable[[int], View],
        options: RecognitionOptions,
    ) -> None:
        super().__init__(index, view, options)
        self._model, self._nominator = model, Nominator(metric, grips, index, view)

    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        rows = self._index.shortlist.search(view.embedding[None], count, allowed)[1]
        return rows[rows >= 0]

    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        options, allowed = self.options, self._possible(allowed, prior)
        if not len(sizes := self.sizes[self._index.present(allowed)]):
            return
        diluted = dilution(sizes)

        def score(candidate: Candidate) -> float:
            return probability(self._odds(candidate, diluted + (0 if prior is None else prior[candidate.landmark])))

        def sighting(candidate: Candidate, tile: Tile, aspect: float) -> Sighting:
            box = candidate.box(otherwise=WINDOWS[candidate.window] * np.tile(frame_of(aspect), 2))
            box = clipped(tile.to_picture(box, aspect), np.array(whole.box))  # it may reach beyond a closer look
            return Sighting(candidate.landmark, score(candidate), box, candidate, tile, aspect)

        def look(tile: Tile, share: float = 1) -> _Look:
            view = PixelView(tile.cut(pixels), self._model, windowed=True)
            nominated = self._nominator.candidates(view, share, allowed, options)
            hopeful = [each for each in nominated if self._odds(each) >= options.long_shot]
            for candidate in hopeful:
                candidate.align_patches()
            found = [sighting(candidate, tile, view.aspect) for candidate in hopeful]
            return _Look(view, tile, sorted(found, key=lambda each: -each.score))

        def settled(found: list[Sighting], known: list[Sighting]) -> list[Sighting]:
            """With keypoints compared, unless nothing is in doubt. Then those of a certain one are too."""
            certain, doubtful = self._sorted_out(found, known)
            doubtful = [each for each in doubtful if _leads_the_crowd(each.candidate)]
            for each in certain + doubtful if doubtful else ():
                each.candidate.verify(enough=lambda candidate: score(candidate) > options.beyond_doubt)
            return [sighting(each.candidate, each.tile, each.aspect) for each in certain + doubtful]

        for whole in tiles_in(pixels):
            first, closer = look(whole), []
            if _best_score(first) <= options.certain and (turns := turns_to_upright(first.view.embedding)):
                first = max(look(replace(whole, turns=turns)), first, key=_best_score)
            if window := self._worth_a_closer_look(first.hopeful):
                closer = settled(look(first.tile.part(WINDOWS[window]), area(WINDOWS[window])).hopeful, [])
            found = closer + settled(first.hopeful, [each for each in closer if each.score > options.certain])
            found.sort(key=lambda each: -each.score)
            if found and options.unsure[0] < (best := found[0]).score < options.unsure[1]:
                self._scrutinise(best.candidate, best.tile.cut(pixels), allowed)
                found[0] = sighting(best.candidate, best.tile, best.aspect)
            yield from found

    def _odds(self, candidate: Candidate, prior: float = 0) -> float:
        return log_odds(learned("scoring"), candidate, self.sizes[candidate.landmark], prior)

    def _scrutinise(self, candidate: Candidate, pixels: Pixels, allowed: NDArray[np.bool_] | None) -> None:
        """With twice the keypoints, against more of its photos. One may have been taken from the same spot."""
        keypoints = find_keypoints(working_grey(pixels, _DENSE_AREA), _DENSE_AREA)
        side = Side(Rekeyed(candidate.comparisons[0].screen.sides[1], keypoints))
        candidate.scrutinise(side, self._nominator.witnesses(candidate, side, allowed, self.options))

    def _sorted_out(self, found: list[Sighting], known: list[Sighting]) -> tuple[list[Sighting], list[Sighting]]:
        """The certain ones, and the doubtful ones that could be more than another name for one of those or `known`."""
        certain = [each for each in found if each.score > self.options.certain]
        least = self.options.second if (settled := certain + known) else 0
        return certain, [
            each for each in found if each.candidate.likeness >= least and not self._repeats(each, settled)
        ]

    def _worth_a_closer_look(self, found: list[Sighting]) -> int:
        """The window of the best doubtful candidate, if the rest of the picture may have drowned it out; else 0."""
        for each in self._sorted_out(found, [])[1][:1]:
            if each.score < probability(SURE) and each.candidate.standing_out >= self.options.stands_out:
                return each.candidate.window
        return 0


def _leads_the_crowd(candidate: Candidate) -> bool:
    """Among thousands of landmarks, chance alone makes some hopeful in every picture."""
    return candidate.likeness >= min(candidate.crowd + _BEYOND_CROWD, _BEYOND_CHANCE)


def _best_score(look: _Look) -> float:
    return look.hopeful[0].score if look.hopeful else 0.0
