"""FINDIT and MSSC on the synthetic set of Coelho et al., and their time on a million simulated descriptors.

python -m benchmarks.subspace [SEEDS [DESCRIPTORS]]
"""

import sys
import time
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from iconoid.retrieval.subspace.findit import findit
from iconoid.retrieval.subspace.mssc import mssc
from iconoid.retrieval.subspace.options import FinditOptions, MsscOptions
from iconoid.retrieval.subspace.sampling import Array

# The paper's Table II: each cluster's points, and its dimensions of 20.
CLUSTERS = {
    7505: (3, 7, 8, 9, 19),
    8029: (6, 7, 8, 9, 11, 16, 19),
    25311: (2, 6, 7, 8, 12, 16, 19),
    11423: (1, 2, 9, 12, 16, 17, 19),
    47732: (1, 2, 8, 9, 19),
}
FIRST_SEED = 200  # the methods' constants were chosen on earlier sets
METHODS = {"FINDIT": (findit, FinditOptions), "MSSC": (mssc, MsscOptions)}


class Planted(NamedTuple):
    points: Array
    labels: Array
    dimensions: Array  # (clusters, dimensions)


def plant(sizes: list[int], dimensions: Array, seed: int) -> Planted:
    """Values run from 0 to 100. In a cluster's own dimensions they are normal, with a deviation of 2 to 4."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    points = rng.random((len(labels), dimensions.shape[1]), np.float32) * 100
    for label, (size, own) in enumerate(zip(sizes, dimensions, strict=True)):
        anchor, spread = rng.uniform(0, 100, own.sum()), rng.uniform(2, 4, own.sum())
        points[np.ix_(labels == label, own)] = rng.normal(anchor, spread, (size, own.sum())).clip(0, 100)
    return Planted(points, labels, dimensions)


def papers_set(seed: int) -> Planted:
    return plant(list(CLUSTERS), np.array([np.isin(np.arange(20), own) for own in CLUSTERS.values()]), seed)


def judge(planted: Planted, labels: Array, dimensions: Array) -> tuple[float, bool]:
    """The share of points that are in a wrong cluster or in none, and whether the clusters' dimensions are the true."""
    counts = np.zeros((len(planted.dimensions), len(dimensions) + 1), int)  # the last column is for outliers
    np.add.at(counts, (planted.labels, labels), 1)
    true, found = linear_sum_assignment(counts[:, :-1], maximize=True)
    recovered = len(dimensions) == len(true) and np.array_equal(dimensions[found], planted.dimensions)
    return 1 - counts[true, found].sum() / len(labels), recovered


def timed(method, options, planted: Planted) -> tuple[float, bool, float]:
    start = time.process_time()
    found = method(planted.points, options)
    labels, seconds = found.assign(planted.points), time.process_time() - start
    return *judge(planted, labels, found.dimensions), seconds


def main(seeds: int = 10, descriptors: int = 1_000_000) -> None:
    print("| | dimensions recovered | points wrong, mean | worst | seconds, worst |\n|---|---|---|---|---|")
    for name, (method, options) in METHODS.items():
        wrong, recovered, seconds = np.transpose(
            [timed(method, options(), papers_set(FIRST_SEED + n)) for n in range(seeds)]
        )
        errors = f"{wrong.mean():.3%} | {wrong.max():.3%}"
        print(f"| {name} | {recovered.sum():.0f} of {seeds} | {errors} | {seconds.max():.1f} |")
    large = plant([descriptors // 20] * 20, np.random.default_rng(0).random((20, 128)) < 0.3, 0)
    print(f"\n| {descriptors:,} points of 128 dimensions | points wrong | seconds |\n|---|---|---|")
    settings = FinditOptions(min_size=1000, min_distance=13), MsscOptions(alpha=3.1, beta=188.2861, clusters=25)
    for (name, (method, _)), options in zip(METHODS.items(), settings, strict=True):
        wrong, _, seconds = timed(method, options, large)
        print(f"| {name} | {wrong:.3%} | {seconds:.1f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
