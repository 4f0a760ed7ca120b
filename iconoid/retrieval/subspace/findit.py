"""FINDIT: subspace clustering by dimension voting (Coelho et al., §II-A).

Values are rounded to bytes, so that a kernel compares a point with dozens of medoids in one instruction.
"""

import math
from dataclasses import dataclass

import numpy as np
from numba import njit
from scipy.sparse.csgraph import connected_components

from iconoid.retrieval.subspace.options import FinditOptions
from iconoid.retrieval.subspace.sampling import Array, sample_of

OUTLIER = -1
_TOP, _NO_RANGE, _NO_VALUE = 253, 254, 255  # the highest level, and two that no value and no range holds
_EPSILONS = np.linspace(0.01, 0.25, 25)  # of the range of values
_RISK = 0.01  # δ: that a sample holds too few points of a cluster
_CHANCE = 0.01  # that a dimension without a cluster gets the votes of a key one, even at the widest ε
_AGREEMENT = 0.8  # of a cluster's members have a medoid with each of its key dimensions
_CONFIRMED = 0.7  # of the points that agree in a medoid's other key dimensions, so many agree in a true one
_WITNESSES = 200  # such points that are asked
_DOUBT = 5  # more that are taken to disagree, so that a handful confirms nothing
_REACHES = 0.4, 0.65, 1, 1.5  # of ε, tried in turn: clusters may overlap at ε, and a sample lacks their tails
_ROUNDS = 3  # each false dimension that goes brings more of them
_BLOCK = 65_536  # points that are rounded at once


@dataclass(frozen=True)
class FinditClusters:
    bounds: Array  # (2,) the values at the lowest and the highest level
    medoids: Array  # (medoids, dimensions) in levels
    labels: Array  # (medoids,) the cluster of each
    dimensions: Array  # (clusters, dimensions) which are key; the largest cluster comes first
    epsilon: Array  # () in levels
    min_distance: Array  # ()

    def assign(self, points: Array) -> Array:
        """Each point's cluster, or OUTLIER."""
        keys, best = self.dimensions[self.labels], np.full(len(points), -1)
        reaches = [_ranges(self.medoids, round(factor * int(self.epsilon)), keys) for factor in _REACHES]
        for start in range(0, len(points), _BLOCK):
            levels, own = _levels(points[start : start + _BLOCK], self.bounds), best[start : start + _BLOCK]
            for ranges in reaches:
                own[own < 0] = _best_medoids(levels[own < 0], *ranges, _needed(keys, int(self.min_distance)))
        return np.asarray(np.append(self.labels, OUTLIER)[best], np.int32)


def findit(points: Array, options: FinditOptions) -> FinditClusters:
    """`points` is (n, dimensions), with at most 255 dimensions. Tries every ε, and keeps the soundest clusters."""
    rng, ratio = np.random.default_rng(options.seed), min(max(len(points) / options.min_size, 1), options.max_clusters)
    sample, medoids = (sample_of(points, sample_size(ratio, count), rng) for count in (options.per_cluster, 1))
    bounds = np.array([sample.min(), sample.max()], np.float32)
    sample, medoids = rng.permutation(_levels(sample, bounds)), _levels(medoids, bounds)
    least = len(sample) / sample_size(ratio, options.per_cluster) * options.per_cluster  # ξ, unless points are few

    def attempt(epsilon: int) -> tuple[int, FinditClusters]:
        keys = _vote(sample, medoids, epsilon, options.voters)
        for _ in range(_ROUNDS):
            hits = _all_hits(sample, *_ranges(medoids, epsilon, keys))
            keys = _vote_again(sample, medoids, keys, hits, _needed(keys, options.min_distance), epsilon)
        own = _best_medoids(sample, *_ranges(medoids, epsilon, keys), _needed(keys, options.min_distance))
        members = np.bincount(own[own >= 0], minlength=len(medoids))
        groups = _merge(medoids, keys, epsilon, options.min_distance)
        sizes, backing = np.bincount(groups, members), np.zeros((groups.max() + 1, keys.shape[1]))
        np.add.at(backing, groups, keys * members[:, None])
        dimensions = backing >= _AGREEMENT * sizes[:, None]
        order = np.argsort(-sizes, kind="stable")
        order = order[(sizes[order] >= least) & dimensions[order].any(axis=1)]
        labels = np.full(len(sizes), OUTLIER)
        labels[order] = np.arange(len(order))
        kept, numbers = labels[groups] >= 0, (np.array(epsilon), np.array(options.min_distance))
        found = FinditClusters(bounds, medoids[kept], labels[groups[kept]], dimensions[order], *numbers)
        return int(sizes[order] @ found.dimensions.sum(axis=1)), found

    return max((attempt(round(share * _TOP)) for share in _EPSILONS), key=lambda each: each[0])[1]


def sample_size(ratio: float, count: int) -> int:
    """By Chernoff's bound, enough to hold `count` points of a cluster that is 1 / `ratio` of all."""
    log = math.log(1 / _RISK)
    return math.ceil(ratio * (count + log + math.sqrt(log**2 + 2 * count * log)))


def _vote(sample: Array, medoids: Array, epsilon: int, voters: int) -> Array:
    """Each medoid's key dimensions: those in which too many of its nearest points are within ε for chance."""
    voters = min(voters, len(sample))
    hits = _all_hits(medoids, *_ranges(sample, epsilon, np.array(True)))
    nearest = sample[np.argpartition(-hits.astype(np.int16), voters - 1, axis=1)[:, :voters]]
    votes = (np.abs(nearest.astype(np.int16) - medoids[:, None]) <= epsilon).sum(axis=1)
    tails = np.cumsum([math.comb(voters, count) / 2**voters for count in range(voters, -1, -1)])[::-1]
    return np.asarray(tails[votes] <= _CHANCE)


def _merge(medoids: Array, keys: Array, epsilon: int, min_distance: int) -> Array:
    """Two medoids join if neither has more than `min_distance` key dimensions that the other lacks or is far in."""
    hits = _all_hits(np.where(keys, medoids, _NO_VALUE).astype(np.uint8), *_ranges(medoids, epsilon, keys))
    near = hits >= _needed(keys, min_distance)
    return np.asarray(connected_components(near & near.T, directed=False)[1])


def _levels(points: Array, bounds: Array) -> Array:
    scale = _TOP / max(float(bounds[1] - bounds[0]), 1e-30)
    return np.ascontiguousarray(np.rint((points - bounds[0]) * scale).clip(0, _TOP), np.uint8)


def _ranges(medoids: Array, epsilon: int, keys: Array) -> tuple[Array, Array]:
    """The lowest and highest levels within ε of each, as (dimensions, medoids). Only key dimensions have a range."""
    ends = ((medoids.astype(np.int16) + step).clip(0, _TOP) for step in (-epsilon, epsilon))
    low, high = (np.ascontiguousarray(np.where(keys, end, _NO_RANGE).T, np.uint8) for end in ends)
    return low, high


def _needed(keys: Array, min_distance: int) -> Array:
    return np.asarray((keys.sum(axis=1) - min_distance).clip(1), np.uint8)


@njit(cache=True, nogil=True)
def _count_hits(point: Array, low: Array, high: Array, hits: Array) -> None:
    """For each medoid, the dimensions in which the point lies within its range."""
    hits[:] = 0
    for dimension in range(len(point)):
        value, lows, highs = point[dimension], low[dimension], high[dimension]
        for medoid in range(len(hits)):
            hits[medoid] += (lows[medoid] <= value) & (value <= highs[medoid])


@njit(cache=True, nogil=True)
def _all_hits(points: Array, low: Array, high: Array) -> Array:
    hits = np.empty((len(points), low.shape[1]), np.uint8)
    for row in range(len(points)):
        _count_hits(points[row], low, high, hits[row])
    return hits


@njit(cache=True, nogil=True)
def _vote_again(sample: Array, medoids: Array, keys: Array, hits: Array, needed: Array, epsilon: int) -> Array:
    """Voters are chosen for being near, so they also elect dimensions in which a cluster is not tight.

    Such a dimension would cut the cluster into pieces. It shows by the many points that it alone shuts out.
    Any other dimension is elected if the medoid's members agree in it. `hits` is (sample, medoids).
    """
    within, asked = np.zeros(medoids.shape, np.int32), np.zeros(medoids.shape, np.int32)
    witnesses = np.zeros(len(medoids), np.int32)
    for row in range(len(sample)):
        for medoid in range(len(medoids)):
            if hits[row, medoid] + 1 >= needed[medoid] and witnesses[medoid] < _WITNESSES:
                witnesses[medoid] += 1
                member = hits[row, medoid] >= needed[medoid]
                for dimension in range(sample.shape[1]):
                    near = abs(np.int32(sample[row, dimension]) - np.int32(medoids[medoid, dimension])) <= epsilon
                    within[medoid, dimension] += member & near
                    asked[medoid, dimension] += member | (keys[medoid, dimension] & (not near))
    return within >= _CONFIRMED * (asked + _DOUBT)


@njit(cache=True, nogil=True)
def _best_medoids(points: Array, low: Array, high: Array, needed: Array) -> Array:
    """Of the medoids that a point has the `needed` hits with, the one with most; or -1."""
    best, hits = np.full(len(points), -1), np.empty(len(needed), np.uint8)
    for row in range(len(points)):
        _count_hits(points[row], low, high, hits)
        most = 0
        for medoid in range(len(hits)):
            if hits[medoid] > most and hits[medoid] >= needed[medoid]:
                best[row], most = medoid, hits[medoid]
    return best
