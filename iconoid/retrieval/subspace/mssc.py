"""MSSC: mean shift for subspace clustering (Coelho et al., §II-B).

Centre j is at the distance D = Σ w^α (x − z)² from a point, which belongs to it in proportion to exp(−βD). Centres
and weights then move to where they fit their points best, until they stay put. Centres that meet are one cluster.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from iconoid.retrieval.subspace.options import MsscOptions
from iconoid.retrieval.subspace.sampling import Array, sample_of

# β depends on the scale of the values, which the paper does not give. On its synthetic set, its β lets clusters leak
# into each other at a range of 100.
RANGE = 180
_SAME = 0.1  # of the points' standard deviation: centres this near in all their key dimensions have met
_TIGHTEST = 0.01  # of it too
_RETRIES = 3
_NEGLIGIBLE = 1e-9  # a point's share in a centre


@dataclass(frozen=True)
class MsscClusters:
    centres: Array  # (clusters, dimensions); the largest cluster comes first
    weights: Array  # (clusters, dimensions); a row sums to 1
    alpha: Array  # ()

    @property
    def dimensions(self) -> Array:
        """(clusters, dimensions): which have more than an even weight."""
        return _key_dimensions(self.weights)

    def assign(self, points: Array) -> Array:
        """Each point's cluster."""
        return np.asarray(_nearest(points, self.centres, self.weights**self.alpha)[0])


def mssc(points: Array, options: MsscOptions) -> MsscClusters:
    """`points` is (n, dimensions).

    Random starts often miss a small cluster while several meet in a large one. So those that were spare start again
    from the points that fit worst, for as long as that finds more clusters.
    """
    rng = np.random.default_rng(options.seed)
    sample = sample_of(points, options.sample, rng).astype(np.float64)
    scale = RANGE / max(np.ptp(sample), 1e-30)
    sample *= scale
    starts = sample_of(sample, options.clusters, rng)
    centres, weights = _settle(sample, starts, np.full_like(starts, 1 / sample.shape[1]), options)
    for _ in range(_RETRIES):
        if not (spare := len(starts) - len(centres)):
            break
        distances = _nearest(sample, centres, weights**options.alpha)[1]
        worst = sample_of(sample[distances >= np.quantile(distances, 0.95)], spare, rng)
        even = np.full_like(worst, 1 / sample.shape[1])
        more = _settle(sample, np.vstack([centres, worst]), np.vstack([weights, even]), options)
        if len(more[0]) <= len(centres):
            break
        centres, weights = more
    sizes = np.bincount(_nearest(sample, centres, weights**options.alpha)[0], minlength=len(centres))
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    return MsscClusters(centres[order] / scale, weights[order], np.array(options.alpha))


def _settle(sample: Array, centres: Array, weights: Array, options: MsscOptions) -> tuple[Array, Array]:
    """The distinct centres that these end as, and their weights."""
    spread = max(float(sample.std()), 1e-30)
    for _ in range(options.steps):
        totals, sums, squares = _moments(sample, centres, weights**options.alpha, options.beta)
        totals = np.maximum(totals, _NEGLIGIBLE)[:, None]
        shifts = sums / totals
        variances = squares / totals - shifts**2
        # A dimension in which a cluster is constant would else take all its weight.
        weights = np.maximum(variances / spread**2, _TIGHTEST**2) ** (-1 / (options.alpha - 1))
        centres, weights = centres + shifts, weights / weights.sum(axis=1, keepdims=True)
        if np.abs(shifts).max() <= options.tolerance:
            break
    # Two centres can share a large cluster between them, along a dimension in which it is not tight.
    keys = _key_dimensions(weights)
    met = ~((np.abs(centres[:, None] - centres) > _SAME * spread) & (keys[:, None] | keys)).any(axis=2)
    first = met.argmax(axis=1) == np.arange(len(centres))
    return (centres, weights) if first.all() else _settle(sample, centres[first], weights[first], options)


def _key_dimensions(weights: Array) -> Array:
    return np.asarray(weights > 1 / weights.shape[1])


@njit(cache=True, nogil=True, fastmath=True)
def _distances(point: Array, centres: Array, factors: Array, out: Array) -> None:
    for j in range(len(centres)):
        total = 0.0
        for h in range(len(point)):
            total += factors[j, h] * (point[h] - centres[j, h]) ** 2
        out[j] = total


@njit(cache=True, nogil=True, fastmath=True)
def _moments(points: Array, centres: Array, factors: Array, beta: float) -> tuple[Array, Array, Array]:
    """For each centre, the sums over all points of their share in it, times their offset to the powers 0, 1 and 2."""
    totals, sums, squares = np.zeros(len(centres)), np.zeros(centres.shape), np.zeros(centres.shape)
    shares = np.empty(len(centres))
    for i in range(len(points)):
        _distances(points[i], centres, factors, shares)
        least, total = shares.min(), 0.0
        for j in range(len(centres)):
            shares[j] = np.exp(-beta * (shares[j] - least))
            total += shares[j]
        for j in range(len(centres)):
            share = shares[j] / total
            if share > _NEGLIGIBLE:
                totals[j] += share
                for h in range(points.shape[1]):
                    offset = points[i, h] - centres[j, h]
                    sums[j, h] += share * offset
                    squares[j, h] += share * offset * offset
    return totals, sums, squares


@njit(cache=True, nogil=True)
def _nearest(points: Array, centres: Array, factors: Array) -> tuple[Array, Array]:
    """Each point's nearest centre, and its distance to that."""
    labels, least = np.empty(len(points), np.int32), np.empty(len(points))
    point, distances = np.empty(points.shape[1]), np.empty(len(centres))
    for i in range(len(points)):
        for h in range(len(point)):
            point[h] = points[i, h]
        _distances(point, centres, factors, distances)
        labels[i] = distances.argmin()
        least[i] = distances[labels[i]]
    return labels, least
