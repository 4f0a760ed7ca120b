"""Picks the landmarks that a view might show, by embeddings alone, and the references to compare it with."""

from collections.abc import Callable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import Candidate, Comparison, likeness_of
from iconoid.recognition.grips import Grips
from iconoid.recognition.index import Index
from iconoid.recognition.metric import Metric
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.vision.features import PixelView, View
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import Screen
from iconoid.vision.windows import SEARCHED

FETCHED = 24  # references, for each window that is searched with
CROWD = 5  # the place, among a candidate's rivals, of the one that shows how many landmarks look like it
_WEIGHED = 8  # landmarks, by their one likest reference, whose other references get a vote
_MOST_READ = 64  # possible witnesses; a reference of a huge landmark may stand in for thousands


class Nominator:
    def __init__(self, metric: Metric, grips: Grips, index: Index, view: Callable[[int], View]) -> None:
        self._metric, self._grips, self._index, self._view = metric, grips, index, view
        spares = index.references["landmark"][index.spares["row"]]
        self._searched = index.sizes - np.bincount(spares, minlength=len(index.sizes))

    def candidates(
        self, query: PixelView, share: float, allowed: NDArray[np.bool_] | None, options: RecognitionOptions
    ) -> list[Candidate]:
        """The hopeful ones. Each landmark is held against the window that is most like it."""
        rows = self._index.shortlist.search(query.windows[:SEARCHED], FETCHED, allowed)[1]
        if not len(rows := np.unique(rows[rows >= 0])):
            return []
        cosines = self._metric(self._index.shortlist.embeddings(rows)) @ self._metric(query.windows).T
        landmarks, best, side = self._index.references["landmark"][rows], cosines.max(axis=1), Side(query)
        leads: dict[int, float] = {}  # each landmark's best cosine, falling
        for place in np.argsort(-best, kind="stable").tolist():
            leads.setdefault(int(landmarks[place]), float(best[place]))
        likeness = {landmark: likeness_of(cosines[landmarks == landmark]) for landmark in islice(leads, _WEIGHED)}

        def candidate(landmark: int) -> Candidate:
            window = int(likeness[landmark].argmax())
            order = np.argsort(-cosines[:, window], kind="stable")
            own = order[landmarks[order] == landmark]
            compared, rivals = own[: options.per_landmark], [lead for other, lead in leads.items() if other != landmark]
            comparisons = [
                self._comparison(rows[each], float(cosines[each, window]), side, options) for each in compared
            ]
            return Candidate(
                landmark,
                window,
                share,
                diffuse=float(cosines[compared, 0].mean()),
                crowd=rivals[CROWD - 1] if len(rivals) >= CROWD else 0,
                searched=int(self._searched[landmark]),
                fetched=rows[own].tolist(),
                grips=self._grips([each.number for each in comparisons]),
                comparisons=comparisons,
            )

        ranked = sorted(likeness, key=lambda landmark: -likeness[landmark].max())
        return [candidate(each) for each in ranked[: options.hopeful] if likeness[each].max() >= options.hopeless]

    def witnesses(
        self, candidate: Candidate, side: Side, allowed: NDArray[np.bool_] | None, options: RecognitionOptions
    ) -> list[Comparison]:
        """The likest of its other references: those that were fetched, and the spares that they stand in for."""
        references, spares = self._index.references, self._index.spares
        rows = np.union1d(candidate.fetched, spares["row"][np.isin(spares["stand_in"], candidate.fetched)])
        rows = np.setdiff1d(rows, candidate.fetched[: len(candidate.comparisons)])
        rows = rows[(references["landmark"][rows] == candidate.landmark) & (allowed is None or allowed[rows])]
        if not len(rows := rows[:_MOST_READ]):
            return []
        embeddings = np.stack([self._view(number).embedding for number in references["view"][rows].tolist()])
        cosines = self._metric(embeddings) @ self._metric(side.embedding[None])[0]
        likest = np.argsort(-cosines, kind="stable")[: options.witnesses]
        return [self._comparison(rows[each], float(cosines[each]), side, options) for each in likest]

    def _comparison(self, row: int, cosine: float, side: Side, options: RecognitionOptions) -> Comparison:
        number, _, region = self._index.references[row].tolist()
        view = self._view(number)
        return Comparison(number, view, region, cosine, Screen(Side(view), side, options.matching, options.overlays))
