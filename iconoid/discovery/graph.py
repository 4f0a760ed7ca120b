"""The match graph: which compared pairs count as matches, with their homographies and shared regions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class GraphOptions:
    # Two porticoes, or two faces, reach 12 inliers. The more alike the embeddings, the fewer inliers are asked for.
    inliers: tuple[int, int] = (14, 7)
    at_cosines: tuple[float, float] = (0.5, 0.72)
    patch_strength: float = 6.0
    coarse_cosine: float = 0.78  # without it, patch geometry would join any two rows of windows
    bridge_cosine: float = 0.85  # for a coarse match between two groups that exact matches keep apart
    group_size: int = 3  # photos that make such a group
    disagreement: float = 0.16  # two patches; by this much a pair's coarse match may miss its exact one


def is_exact(evidence: Array, options: GraphOptions) -> NDArray[np.bool_]:
    needed = np.interp(evidence["cosine"], options.at_cosines, options.inliers)
    return np.asarray(evidence["exact"]["strength"] >= needed)


def is_coarse(evidence: Array, options: GraphOptions) -> NDArray[np.bool_]:
    """Patches know their place in the picture, so they can pair up by layout. An exact match has the last word."""
    alike, exact = evidence["cosine"] >= options.coarse_cosine, is_exact(evidence, options)
    strong = evidence["coarse"]["strength"] >= options.patch_strength
    alike[exact & strong] = _disagreements(evidence[exact & strong]) <= options.disagreement
    return np.asarray(alike & strong)


def is_match(evidence: Array, options: GraphOptions) -> NDArray[np.bool_]:
    return is_exact(evidence, options) | is_coarse(evidence, options)


def _disagreements(evidence: Array) -> Array:
    """How far each coarse transform misses the middle of the exact match."""

    def carried(points: Array, homographies: Array) -> Array:
        mapped = np.einsum("nij,nj->ni", homographies[:, :, :2], points) + homographies[:, :, 2]
        return np.asarray(mapped[:, :2] / mapped[:, 2:])

    exact, coarse = evidence["exact"], evidence["coarse"]
    here = (exact["box"][:, :2] + exact["box"][:, 2:]) / 2
    there = carried(here, exact["homography"])
    start, end = np.where((exact["in_second"] == coarse["in_second"])[:, None], (here, there), (there, here))
    return np.asarray(np.hypot(*(carried(start, coarse["homography"]) - end).T))


@dataclass(frozen=True)
class MatchGraph:
    """A pair of photos may have two matches: an exact one, and a coarse one that often covers more."""

    frames: Array  # (photos, 4) each photo's own box, of area 1
    ends: Array  # (matches, 2) photos; the first holds the box
    boxes: Array  # (matches, 4) the shared region: left, top, right, bottom
    homographies: Array  # (matches, 3, 3) from the first photo to the second
    exact: Array  # (matches,)
    strengths: Array  # (matches,) inliers, if exact

    def best_inliers(self) -> Array:
        """For each photo, those of its best exact match, or 0."""
        best = np.zeros(len(self.frames), self.strengths.dtype)
        np.maximum.at(best, self.ends[self.exact].ravel(), self.strengths[self.exact].repeat(2))
        return best


def match_graph(aspects: Array, pairs: Array, evidence: Array, options: GraphOptions) -> MatchGraph:
    """`pairs` is (n, 2) photos, and `evidence` what comparing the first with the second gave."""
    exact, coarse = is_exact(evidence, options), is_coarse(evidence, options)
    # Lookalikes, such as two Greek Revival museums, pass patch geometry. Had they been one building, some pair of their
    # many photos would have matched exactly.
    group = components(pairs[exact], len(aspects))
    established = np.bincount(group)[group] >= options.group_size
    bridges = established[pairs].all(axis=1) & (group[pairs[:, 0]] != group[pairs[:, 1]])
    coarse &= ~bridges | (evidence["cosine"] >= options.bridge_cosine)
    overlaps = np.concatenate([evidence["exact"][exact], evidence["coarse"][coarse]])
    ends = np.concatenate([pairs[exact], pairs[coarse]]).astype(np.int64)
    ends[overlaps["in_second"]] = ends[overlaps["in_second"], ::-1]
    frames = np.zeros((len(aspects), 4), np.float32)
    frames[:, 2], frames[:, 3] = aspects**0.5, aspects**-0.5
    return MatchGraph(
        frames,
        ends,
        overlaps["box"].copy(),
        overlaps["homography"].copy(),
        np.arange(len(ends)) < exact.sum(),
        overlaps["strength"].copy(),
    )


def incidence(ends: Array, photos: int) -> tuple[Array, Array]:
    """(starts, incident): the rows of `ends` that hold a photo are incident[starts[photo] : starts[photo + 1]]."""
    slots = np.sort(ends.ravel() << 32 | np.arange(ends.size))  # several times as quick as a stable argsort
    return np.searchsorted(slots, np.arange(photos + 1) << 32), (slots & 2**32 - 1) // 2


def components(pairs: Array, photos: int) -> Array:
    """For each photo, the lowest photo that `pairs` connect it to."""
    lowest = np.arange(photos)
    while len(pairs := pairs[lowest[pairs[:, 0]] != lowest[pairs[:, 1]]]):
        roots = lowest[pairs]
        np.minimum.at(lowest, roots.max(axis=1), roots.min(axis=1))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest
