"""A simulated city whose match graph has the shape of Paris 500k (Weyand 2016, tables 3.1 and 3.2).

A landmark is a flat wall. Visitors crowd at its planted views, and a tenth of them aim anywhere on it at any zoom.
"""

from typing import NamedTuple

import numpy as np

from iconoid.discovery.graph import MatchGraph

PHOTOS, MATCHES = 500_000, 11_400_000
JOINED = [24_000, 16_000, 11_000, 7_650]  # landmarks that a few wide photos join into the largest component
HUGE = [int(22_200 * rank**-1.1) for rank in range(1, 19)]  # the other components of 500 photos or more
OTHERS = [(44, 100, 500, 2.2), (334, 20, 100, 2.4), (25_600, 2, 20, 3.05)]  # how many; sizes from, to; their power law
# The middle, width and share of the photos of a huge landmark's views: its front, two more sides and four details.
VIEWS = np.array(
    [
        (0, 0, 1, 0.48),
        (1.3, 0, 1, 0.22),
        (-1.3, 0, 1, 0.1),
        (0.2, 0.2, 0.15, 0.05),
        (-0.25, -0.2, 0.2, 0.03),
        (1.4, 0.1, 0.15, 0.015),
        (-1.1, -0.25, 0.12, 0.005),
    ]
)
WALL = 3.6  # wide


class City(NamedTuple):
    """By photo, on the walls' plane."""

    landmarks: np.ndarray  # -1 for a photo of nothing
    views: np.ndarray  # a row of `planted`, or -1
    frames: np.ndarray  # boxes, which are square
    subjects: np.ndarray  # the part of each that is neither covered nor blurred
    owners: np.ndarray
    planted: np.ndarray  # (views, 4) boxes


def simulate_city(photos: int, rng: np.random.Generator) -> City:
    """A smaller city has as many huge landmarks, with fewer photos, and fewer of the others."""
    scale = photos / PHOTOS
    sizes = [max(2, round(size * scale)) for size in JOINED + HUGE]
    for count, low, high, power in OTHERS:
        odds = np.arange(low, high) ** -power
        quantiles = (np.arange(round(count * scale)) + 0.5) / max(1, round(count * scale))
        sizes += (low + np.searchsorted(odds.cumsum() / odds.sum(), quantiles)).tolist()
    landmarks, views = np.full(photos, -1), np.full(photos, -1)
    spots, planted, start = np.tile([0.0, -10, 1], (photos, 1)), [], 0
    for landmark, size in enumerate(sizes):
        own, huge = slice(start, start := start + size), landmark < len(JOINED + HUGE)
        place = np.array([WALL * landmark if landmark < len(JOINED) else 0, 0, 0])
        kinds = VIEWS if huge else VIEWS[: 1 + (size >= 100)]
        counts = (
            (kinds[:, 3] * size).astype(int)
            if huge
            else np.diff((kinds[:, 3].cumsum() / kinds[:, 3].sum() * size).round(), prepend=0).astype(int)
        )
        kinds, counts = kinds[counts >= min(size, 5)], counts[counts >= min(size, 5)]
        strays = rng.uniform([-WALL / 2, -0.4, np.log(0.15)], [WALL / 2, 0.4, np.log(2.5)], (size - counts.sum(), 3))
        strays[:, 2] = np.exp(strays[:, 2])
        aimed = np.repeat(kinds[:, :3], counts, axis=0)
        aimed[:, :2] += aimed[:, 2:] * rng.normal(0, 0.1, (len(aimed), 2))
        aimed[:, 2] *= rng.lognormal(0, 0.2, len(aimed))
        landmarks[own], spots[own] = landmark, np.concatenate([aimed, strays]) + place
        views[own][: len(aimed)] = len(planted) + np.repeat(np.arange(len(counts)), counts)
        planted += list(kinds[:, :3] + place)
    hidden = rng.uniform(0, 0.3, (photos, 4)) * (rng.random((photos, 1)) < 0.2)
    frames, order = _boxes(spots), rng.permutation(photos)
    subjects = frames + hidden * spots[:, 2:] * [1, 1, -1, -1]
    owners = rng.integers(photos // 10, size=photos)
    return City(landmarks[order], views[order], frames[order], subjects[order], owners, _boxes(np.array(planted)))


def simulate_graph(city: City, rng: np.random.Generator) -> MatchGraph:
    """Most of a photo's matches are within its view. Some photos match far more readily than others."""
    photos, huge = len(city.owners), (city.landmarks >= 0) & (city.landmarks < len(JOINED + HUGE))
    joined = np.where((city.landmarks >= 0) & (city.landmarks < len(JOINED)), 0, -1)
    readiness = rng.lognormal(-0.36, 0.85, photos)

    def drawn(groups: np.ndarray, counts: np.ndarray | int) -> np.ndarray:
        """Pairs that match, each as one number: every photo draws so many partners from its group."""
        among = np.flatnonzero(groups >= 0)
        among = among[np.argsort(groups[among], kind="stable")]
        asking = np.repeat(among, np.broadcast_to(np.ceil(counts), photos)[among].astype(int))
        totals = np.append(0, readiness[among].cumsum())
        low, high = (totals[groups[among].searchsorted(groups[asking], side)] for side in ("left", "right"))
        pairs = np.sort([asking, among[totals.searchsorted(rng.uniform(low, high), "right") - 1]], axis=0).T
        return pairs[_shared(city.frames, city.subjects, pairs)[0]] @ [photos, 1]

    codes = _distinct([drawn(city.views, 4), drawn(city.landmarks, 1 + 20 * huge * readiness), drawn(joined, 1)])
    for _ in range(20):  # a tiny city has too few pairs to reach its share
        if (lacking := MATCHES * photos // PHOTOS - len(codes)) > 0:
            more = _distinct([drawn(city.views, 30 * huge * readiness)])
            more = more[codes[codes.searchsorted(more).clip(0, len(codes) - 1)] != more]
            codes = _distinct([codes, rng.permutation(more)[:lacking]])
    pairs = np.stack(np.divmod(codes, photos), axis=1)
    parts = (matches_among(city.frames, city.subjects, part, rng)[1:] for part in np.array_split(pairs, 32))
    return square_graph(photos, pairs, *map(np.concatenate, zip(*parts, strict=True)))


def matches_among(frames, subjects, pairs, rng, **limits):
    """Which pairs match; and for those, the box in the first photo and the homography."""
    matched, *shared = _shared(frames, subjects, pairs, **limits)
    (a, b), (low, high, first, second) = pairs[matched].T, (each[matched] for each in shared)
    margins = (high - low) * rng.uniform(0, 0.12, (2, len(a), 2))  # inliers never reach the edges
    boxes = (np.hstack([low + margins[0], high - margins[1]]) - np.tile(frames[a, :2], 2)) / first
    homographies = np.tile(np.eye(3, dtype=np.float32), (len(a), 1, 1))
    homographies[:, :2] *= (first / second)[:, None]
    homographies[:, :2, 2] = (frames[a, :2] - frames[b, :2]) / second + rng.normal(0, 0.003, (len(a), 2))
    return matched, boxes.astype(np.float32), homographies


def square_graph(photos: int, pairs, boxes, homographies) -> MatchGraph:
    frames = np.tile(np.float32([0, 0, 1, 1]), (photos, 1))
    return MatchGraph(
        frames, pairs, boxes, homographies, np.ones(len(pairs), bool), np.full(len(pairs), 50, np.float32)
    )


def _shared(frames, subjects, pairs, least: float = 0.3, zoom: float = 4):
    """Which pairs share `least` of the closer photo's side; the corners of what they share; and their widths."""
    one, other = subjects[pairs.T]
    low, high = np.maximum(one[:, :2], other[:, :2]), np.minimum(one[:, 2:], other[:, 2:])
    first, second = (frames[:, 2] - frames[:, 0])[pairs.T]
    closer = np.minimum(first, second)
    matched = (np.minimum(*(high - low).T) > least * closer) & (np.maximum(first, second) < zoom * closer)
    return matched & (pairs[:, 0] != pairs[:, 1]), low, high, first[:, None], second[:, None]


def _distinct(parts: list[np.ndarray]) -> np.ndarray:
    numbers = np.sort(np.concatenate(parts))
    return numbers[np.diff(numbers, prepend=-1) > 0]


def _boxes(spots: np.ndarray) -> np.ndarray:
    return np.hstack([spots[:, :2] - spots[:, 2:] / 2, spots[:, :2] + spots[:, 2:] / 2])
