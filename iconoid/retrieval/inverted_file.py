"""For each visual word, the keypoints that have it (Weyand 2016, §3.2)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.bags import Bag, Bags
from iconoid.retrieval.neighbours import Rows
from iconoid.retrieval.rankings import Ranking
from iconoid.vision.features import Floats

CHECKED = 100  # views with the most votes whose geometry is looked at
_MOST_MATCHES = 400  # of one view that are checked; a page of text can have tens of thousands


@dataclass(frozen=True)
class InvertedFile:
    starts: Rows  # (words + 1,) where each word's postings begin
    rows: NDArray[np.int32]  # the view of each posting
    shapes: NDArray[Any]  # and its keypoint
    idf: Floats  # (words,)
    norms: Floats  # (views,)

    @classmethod
    def of(cls, bags: Bags, idf: Floats) -> "InvertedFile":
        order = np.argsort(bags.words, kind="stable")
        starts = np.append(0, np.bincount(bags.words, minlength=len(idf)).cumsum())
        return cls(starts, bags.rows[order], bags.shapes[order], idf, bags.norms(idf))

    def only(self, views: NDArray[np.bool_]) -> "InvertedFile":
        """With nothing left of the others. Rows keep their numbers."""
        keep = views[self.rows]
        starts, norms = np.append(0, keep.cumsum())[self.starts], np.where(views, self.norms, np.float32(1))
        return replace(self, starts=starts, rows=self.rows[keep], shapes=self.shapes[keep], norms=norms)

    def search(
        self, query: Bag, count: int, ranking: Ranking, allowed: NDArray[np.bool_] | None = None
    ) -> tuple[Floats, Rows]:
        """Scores and rows of up to `count` views, best first.

        A score is the number of matches that pass the ranking's check, plus the cosine or the share of the votes.
        """
        keypoints, words, postings = self._matches(query, allowed)
        rows = self.rows[postings]
        votes = np.bincount(rows, minlength=len(self.norms))
        if ranking.by_words:
            own = query.words[query.words >= 0]
            norm = Bags(np.array([0, len(own)]), own, query.shapes).norms(self.idf)
            scores = np.bincount(rows, self.idf[words] ** 2, len(votes)) / self.norms / norm
        else:
            scores = votes / max(len(rows), 1)
        found = _best(np.flatnonzero(votes), scores, max(count, CHECKED))
        if ranking.check:
            held = np.flatnonzero(np.isin(rows, found, kind="table"))
            held = held[np.lexsort((-self.idf[words[held]], rows[held]))]  # by view, the rarest words first
            found = np.sort(found)
            for row, matches in zip(found, np.split(held, votes[found].cumsum()), strict=False):
                some = matches[:_MOST_MATCHES]
                scores[row] += ranking.check(query.shapes[keypoints[some]], self.shapes[postings[some]])
            found = found[scores[found] >= ranking.least]
        found = _best(found, scores, count)
        return scores[found].astype(np.float32), found

    def _matches(self, query: Bag, allowed: NDArray[np.bool_] | None) -> tuple[Rows, Rows, Rows]:
        """Each keypoint of the query, with each of its words, with each posting of that."""
        places = np.nonzero(query.words >= 0)
        words = query.words[places]
        lengths = self.starts[words + 1] - self.starts[words]
        entry = np.repeat(np.arange(len(words)), lengths)
        postings = np.arange(len(entry)) + (self.starts[words + 1] - lengths.cumsum())[entry]
        if allowed is not None:
            entry, postings = entry[keep := allowed[self.rows[postings]]], postings[keep]
        return places[0][entry], words[entry].astype(np.int64), postings


def _best(rows: Rows, scores: NDArray[Any], count: int) -> Rows:
    return rows[np.argsort(-scores[rows], kind="stable")[:count]]
