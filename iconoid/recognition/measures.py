"""How good answers, rankings and clusters are, against labels (Weyand 2016, §3.4.3 and §6.3.3)."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from iconoid.naming.sameness import is_same_name
from iconoid.naming.vocabulary import spelling_key

Naming = Literal["right", "allowed", "wrong"]
Rating = Literal["good", "ok", "bad"]


class Truth(NamedTuple):
    """What the labels say of one photo."""

    shown: frozenset[str]  # none, if no name is right for it
    allowed: frozenset[str]  # those, and others that are partly in view
    labelled: bool = True  # else it may show anything

    def naming(self, names: Iterable[str | None]) -> Naming | None:
        """Of a landmark that goes by these names. None if it has none."""
        given = [name for name in names if name]
        if any(is_called(name, label) for name in given for label in self.shown):
            return "right"
        if any(is_called(name, label) for name in given for label in self.allowed):
            return "allowed"
        return "wrong" if given else None


def is_called(name: str, label: str) -> bool:
    """Letter case, accents, punctuation, small words and the order of words make no difference."""
    return name == label or spelling_key(name) == spelling_key(label) != "" or is_same_name(name, label)


def top_share(answers: Sequence[Sequence[Rating | None]], least: Rating, depth: int) -> float | None:
    """Such as ok-3: the share of queries with a good or an ok one among their first three answers."""
    enough = {"good", least}
    return share(sum(not enough.isdisjoint(each[:depth]) for each in answers), len(answers))


def average_precision(hits: Sequence[bool], relevant: int) -> float:
    """Of a ranking, best first. Those of the `relevant` photos that it lacks count as never found."""
    ranks = np.flatnonzero(hits) + 1
    return float(np.sum((np.arange(len(ranks)) + 1) / ranks) / relevant)


class Curve(NamedTuple):
    """One point for each distinct score, from the highest down."""

    scores: NDArray[np.float64]
    precisions: NDArray[np.float64]
    recalls: NDArray[np.float64]


def precision_recall(scores: ArrayLike, right: ArrayLike, positives: int) -> Curve:
    """Had only the answers with at least each score been given. `positives` queries have a right answer."""
    levels, level_of, counts = np.unique(-np.asarray(scores, float), return_inverse=True, return_counts=True)
    hits = np.bincount(level_of, np.asarray(right, float), len(levels)).cumsum()
    return Curve(-levels, hits / counts.cumsum(), hits / max(positives, 1))


class Bin(NamedTuple):
    answers: int
    score: float  # their mean
    right: float  # their share


def calibration(scores: ArrayLike, right: ArrayLike, bins: int = 10) -> list[Bin]:
    """Equal steps of score, without the empty ones."""
    scores, right = np.asarray(scores, float), np.asarray(right, float)
    step = np.minimum((scores * bins).astype(int), bins - 1)
    return [
        Bin(int(within.sum()), float(scores[within].mean()), float(right[within].mean()))
        for within in (step == each for each in np.unique(step))
    ]


def calibration_error(bins: Sequence[Bin]) -> float | None:
    """The expected one: the mean gap between an answer's score and how often those of its bin are right."""
    return share(sum(each.answers * abs(each.score - each.right) for each in bins), sum(each.answers for each in bins))


def purity(clusters: Iterable[Collection[Truth]]) -> float | None:
    """Of disjoint clusters: the share of their labelled photos that show their cluster's commonest landmark."""
    judged = [[each for each in cluster if each.labelled] for cluster in clusters]
    commonest = (
        max(Counter(name for each in cluster for name in each.shown).values(), default=0) for cluster in judged
    )
    return share(sum(commonest), sum(map(len, judged)))


def recall(clusters: Sequence[Collection[Truth]], photos: Iterable[Truth]) -> float | None:
    """Of disjoint clusters of some of these photos: the share that lie in their landmark's fullest cluster."""
    found = recoveries(clusters, photos).values()
    return share(sum(each.held for each in found), sum(each.photos for each in found))


class Recovery(NamedTuple):
    """Of one labelled landmark."""

    photos: int
    cluster: int | None  # the one that holds most of them
    held: int
    purity: float  # of that cluster's labelled photos, the share that have this landmark in view

    @property
    def coverage(self) -> float:
        return self.held / self.photos


def recoveries(clusters: Sequence[Collection[Truth]], photos: Iterable[Truth]) -> dict[str, Recovery]:
    """By label, most photographed first. The clusters may overlap."""
    fullest: dict[str, tuple[int, int]] = {}
    for number, cluster in enumerate(clusters):
        for name, held in Counter(name for each in cluster for name in each.shown).items():
            if held > fullest.get(name, (0, 0))[1]:
                fullest[name] = number, held

    def recovery(name: str, count: int) -> Recovery:
        if name not in fullest:
            return Recovery(count, None, 0, 0)
        judged = [name in each.allowed for each in clusters[fullest[name][0]] if each.labelled]
        return Recovery(count, *fullest[name], sum(judged) / len(judged))

    return {
        name: recovery(name, n) for name, n in Counter(name for each in photos for name in each.shown).most_common()
    }


def share(part: float, whole: int) -> float | None:
    return part / whole if whole else None
