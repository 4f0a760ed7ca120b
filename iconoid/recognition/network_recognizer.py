"""The default engine's sightings. Cheap evidence comes first, and dear evidence only where it could matter."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import Candidate, Comparison
from iconoid.recognition.index import Index
from iconoid.recognition.metric import Metric
from iconoid.recognition.recognizer import Answerer, RecognitionOptions, Sighting
from iconoid.recognition.scoring import log_odds, probability
from iconoid.vision.boxes import clipped
from iconoid.vision.features import Pixels, PixelView, View, frame_of
from iconoid.vision.model import Model
from iconoid.vision.orientation import turns_to_upright
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import Screen
from iconoid.vision.parameters import learned
from iconoid.vision.tiles import Tile, tiles_in
from iconoid.vision.windows import SEARCHED, WINDOWS

FETCHED = 24  # references, for each window that is searched with
CROWD = 5  # the place, among a candidate's rivals, of the one that shows how many landmarks look like it


class _Look(NamedTuple):
    """One pass of the model over a part of the picture."""

    view: PixelView
    tile: Tile
    hopeful: list[Sighting]  # best first


class NetworkRecognizer(Answerer):
    def __init__(
        self, model: Model, metric: Metric, index: Index, view: Callable[[int], View], options: RecognitionOptions
    ) -> None:
        super().__init__(index, view, options)
        self._model, self._metric = model, metric

    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        rows = self._index.shortlist.search(view.embedding[None], count, allowed)[1]
        return rows[rows >= 0]

    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        options, allowed = self.options, self._possible(allowed, prior)

        def score(candidate: Candidate) -> float:
            odds = log_odds(learned("scoring"), candidate, self.sizes[candidate.landmark])
            return probability(odds + (0 if prior is None else prior[candidate.landmark]))

        def sighting(candidate: Candidate, tile: Tile, aspect: float) -> Sighting:
            box = candidate.box(otherwise=WINDOWS[candidate.window] * np.tile(frame_of(aspect), 2))
            box = clipped(tile.to_picture(box, aspect), np.array(whole.box))  # it may reach beyond a closer look
            return Sighting(candidate.landmark, score(candidate), box, candidate, tile, aspect)

        def look(tile: Tile) -> _Look:
            view = PixelView(tile.cut(pixels), self._model, windowed=True)
            ranked = sorted(self._candidates(view, allowed), key=lambda each: -each.likeness)[: options.hopeful]
            hopeful = [each for each in ranked if each.likeness >= options.hopeless]
            for candidate in hopeful:
                candidate.align_patches()
            found = [sighting(candidate, tile, view.aspect) for candidate in hopeful]
            return _Look(view, tile, sorted(found, key=lambda each: -each.score))

        def settled(found: list[Sighting], known: list[Sighting]) -> list[Sighting]:
            """With keypoints compared, unless nothing is in doubt. A certain one must then hold its own as well."""
            certain, doubtful = self._sorted_out(found, known)
            for each in certain + doubtful if doubtful else ():
                each.candidate.verify()
            return [sighting(each.candidate, each.tile, each.aspect) for each in certain + doubtful]

        for whole in tiles_in(pixels) if self.rivals(allowed) else ():
            first, closer = look(whole), []
            if _best_score(first) <= options.certain and (turns := turns_to_upright(first.view.embedding)):
                first = max(look(replace(whole, turns=turns)), first, key=_best_score)
            if window := self._worth_a_closer_look(first.hopeful):
                closer = settled(look(first.tile.part(WINDOWS[window])).hopeful, [])
            yield from closer + settled(first.hopeful, [each for each in closer if each.score > options.certain])

    def _candidates(self, query: PixelView, allowed: NDArray[np.bool_] | None) -> list[Candidate]:
        """By embeddings alone. Each landmark is held against the window that is most like one of its references."""
        rows = self._index.shortlist.search(query.windows[:SEARCHED], FETCHED, allowed)[1]
        if not len(rows := np.unique(rows[rows >= 0])):
            return []
        cosines = self._metric(self._index.shortlist.embeddings(rows)) @ self._metric(query.windows).T
        order = np.argsort(-cosines.max(axis=1), kind="stable")
        references, cosines = self._index.references[rows[order]], cosines[order]
        _, leaders, landmark_of = np.unique(references["landmark"], return_index=True, return_inverse=True)
        windows = cosines[leaders[landmark_of]].argmax(axis=1)
        own = cosines[np.arange(len(rows)), windows]
        leads = [*own[np.sort(leaders)].tolist(), *[0.0] * (CROWD + 1)]

        found: dict[int, Candidate] = {}
        side, options, compared = Side(query), self.options, 0
        for place in np.argsort(-own, kind="stable").tolist():
            number, landmark, region = references[place].tolist()
            if landmark not in found:
                others = leads[: len(found)] + leads[len(found) + 1 :]
                found[landmark] = Candidate(landmark, int(windows[place]), crowd=others[CROWD - 1])
            if (count := len((candidate := found[landmark]).comparisons)) < options.per_landmark:
                screen = Screen(Side(view := self._view(number)), side, options.matching, options.overlays)
                candidate.comparisons.append(Comparison(number, view, region, float(own[place]), screen))
                candidate.diffuse += (float(cosines[place, 0]) - candidate.diffuse) / (count + 1)
                if (compared := compared + 1) == options.compared:
                    break
        return list(found.values())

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
            if each.candidate.standing_out >= self.options.stands_out:
                return each.candidate.window
        return 0


def _best_score(look: _Look) -> float:
    return look.hopeful[0].score if look.hopeful else 0.0
