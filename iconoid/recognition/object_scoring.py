"""The thesis's ways to rank landmarks by their verified matches with a query (Weyand 2016, §6.5.2).

They order the answers, and choose between rivals for one object. An answer's score is still its engine's.
"""

from collections.abc import Callable

from iconoid.recognition.candidates import Candidate, Comparison
from iconoid.recognition.layout import EXACT_INLIERS
from iconoid.vision.matching import Alignment

Match = tuple[Comparison, Alignment]
Merit = tuple[float, ...]  # the greater comes first
Scoring = Callable[[list[Match], int], Merit]  # takes a landmark's matches, of which there are some, and its size


def merit(scoring: Scoring, candidate: Candidate, size: int) -> Merit:
    """Empty without a verified match."""
    matches = [(each, each.exact) for each in candidate.comparisons if each.exact]
    matches = [(each, found) for each, found in matches if found.strength >= EXACT_INLIERS]
    return scoring(matches, size) if matches else ()


def by_size(_: list[Match], size: int) -> Merit:
    return (size,)


def by_votes(matches: list[Match], _: int) -> Merit:
    return (len(matches),)


def by_best_match(matches: list[Match], size: int) -> Merit:
    """Of two landmarks that share the best photo, the larger."""
    return max(found.strength for _, found in matches), size


# Centres are ranked as photos are, in an index that holds only them. Scoring by overlap needs the build's paths.
SCORINGS: dict[str, Scoring] = {
    "center": by_best_match,
    "size": by_size,
    "voting": by_votes,
    "best-match": by_best_match,
}
