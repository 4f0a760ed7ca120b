"""A picture to the landmarks in it, by keypoints alone: visual words shortlist, and homographies decide."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import Candidate, Comparison
from iconoid.recognition.index import Index
from iconoid.recognition.recognizer import Answerer, RecognitionOptions, Sighting
from iconoid.recognition.scoring import probability
from iconoid.retrieval.bags import Bag, Bags
from iconoid.retrieval.inverted_file import InvertedFile
from iconoid.retrieval.neighbours import Rows
from iconoid.retrieval.word_index import WordIndex
from iconoid.vision.boxes import clipped
from iconoid.vision.features import KEYPOINT_AREA, Floats, Pixels, View, frame_of
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import Screen
from iconoid.vision.parameters import learned
from iconoid.vision.plain import PlainView
from iconoid.vision.tiles import tiles_in

VERIFIED = 20  # views, for each query
_CHANCE_INLIERS = 4  # any four points fit a homography


class WordRecognizer(Answerer):
    def __init__(
        self,
        words: WordIndex,
        bag: Callable[[int], Bag],
        scale: float,
        index: Index,
        view: Callable[[int], View],
        options: RecognitionOptions,
    ) -> None:
        """`bag` gives the words of a view that `words` lacks. A query's sides are `scale` times a stored view's."""
        super().__init__(index, view, options)
        self._area, views = KEYPOINT_AREA * scale**2, index.references["view"]
        later = np.setdiff1d(views, words.views)  # declared since the build
        self._parts = [words]
        if len(later):
            file = InvertedFile.of(Bags.of([bag(number) for number in later.tolist()]), words.file.idf)
            self._parts.append(replace(words, views=later, file=file))
        self._by_view = np.argsort(views, kind="stable")
        self._views = views[self._by_view]
        self._searched: tuple[NDArray[np.bool_] | None, NDArray[np.bool_], list[NDArray[np.bool_]]] | None = None

    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> Rows:
        return np.array([row for row, _ in self._shortlist(view, count, allowed)][:count], np.int64)

    def sightings(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None, prior: NDArray[np.float64] | None
    ) -> Iterator[Sighting]:
        """Keypoints turn with the picture and find small things, so one look at each tile is enough."""
        allowed = self._possible(allowed, prior)
        for tile in tiles_in(pixels):
            query = PlainView(tile.cut(pixels), self._area)
            frame = np.array([0, 0, *frame_of(query.aspect)])
            for candidate in self.candidates(query, allowed):
                odds = float(learned("word_scoring") @ measures(candidate))
                score = probability(odds + (0 if prior is None else prior[candidate.landmark]))
                box = tile.to_picture(clipped(candidate.box(frame), frame), query.aspect)
                yield Sighting(candidate.landmark, score, box, candidate, tile, query.aspect)

    def candidates(self, query: View, allowed: NDArray[np.bool_] | None) -> list[Candidate]:
        """The landmarks that have a homography with it."""
        found: dict[int, Candidate] = {}
        side, options = Side(query), self.options
        for row, score in self._shortlist(query, VERIFIED, allowed):
            number, landmark, region = self._index.references[row].tolist()
            screen = Screen(Side(view := self._view(number)), side, options.matching, options.overlays)
            comparison = Comparison(number, view, region, score % 1, screen)  # the fraction is the cosine
            found.setdefault(landmark, Candidate(landmark)).comparisons.append(comparison)
        for candidate in found.values():
            candidate.verify()
            candidate.comparisons = [each for each in candidate.comparisons if each.exact]
        return [candidate for candidate in found.values() if candidate.comparisons]

    def _shortlist(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> Iterator[tuple[int, float]]:
        """The rows of the references of the best `count` views, with their scores."""
        references, masks = self._masks(allowed)
        query, best = self._parts[0].query(view.keypoints()), list[tuple[float, int]]()
        for part, mask in zip(self._parts, masks, strict=True):
            scores, rows = part.search(query, count, mask)
            best += zip(scores.tolist(), part.views[rows].tolist(), strict=True)
        for score, number in sorted(best, reverse=True)[:count]:
            rows = self._by_view[slice(*self._views.searchsorted([number, number + 1]))]
            yield from ((row, score) for row in rows[references[rows]].tolist())

    def _masks(self, allowed: NDArray[np.bool_] | None) -> tuple[NDArray[np.bool_], list[NDArray[np.bool_]]]:
        """The references that are searched, and their views in each part. Most queries bring the same `allowed`."""
        if not (searched := self._searched) or searched[0] is not allowed:
            index = self._index
            references = np.ones(len(index.references), bool) if allowed is None else allowed.copy()
            references[np.setdiff1d(index.spares["row"], index.orphans(references))] = False
            views = index.references["view"][references]
            self._searched = searched = allowed, references, [np.isin(part.views, views) for part in self._parts]
        return searched[1:]


def measures(candidate: Candidate) -> Floats:
    """What its log-odds are linear in (training/word_scoring.py): the inliers of its best match, and of the others."""
    *others, best = sorted(each.exact.strength - _CHANCE_INLIERS for each in candidate.comparisons if each.exact)
    return np.array([1, math.log1p(best), math.log1p(sum(others))], np.float32)
