"""How alike two embeddings are, to one who knows the collection.

Raw embeddings know kinds of things: in a city of Gothic colleges, any two are alike. So what a collection's photos have
in common is subtracted, and the directions in which they differ as kinds, or in which pictures of one thing differ,
count for less (whitening: Jégou and Chum 2012).
"""

from typing import NamedTuple

import numpy as np

from iconoid.vision.features import Floats, unit

PRIOR_WEIGHT = 100  # photos that the shipped statistics count for, so that a small collection has some
MOST_WEIGHT = 0.01  # the share that one landmark may have, or the only one of a collection would be whitened away
SHRINKAGE = 1.0  # of the mean variance, added to every direction's


class Metric(NamedTuple):
    mean: Floats
    matrix: Floats

    def __call__(self, embeddings: Floats) -> Floats:
        """Unit vectors, whose products are the cosines that answers are scored by."""
        return unit((embeddings - self.mean) @ self.matrix)


def sample_weights(sizes: Floats) -> Floats:
    """`sizes` are the photos' landmarks', and 1 for one in none. A popular look must not pass for a common one."""
    weights = sizes**-0.5
    return np.asarray(np.minimum(weights, MOST_WEIGHT * (weights.sum() + PRIOR_WEIGHT) / sizes), np.float32)


def fit_metric(embeddings: Floats, weights: Floats, prior: Floats) -> Metric:
    """`prior` is a mean, and then factors of two covariances: of kinds, and of nuisances (training/metric.py)."""
    total = weights.sum() + PRIOR_WEIGHT
    mean = (weights @ embeddings + PRIOR_WEIGHT * prior[0]) / total
    kinds, nuisances = np.split(prior[1:], 2)
    spread = np.vstack([(embeddings - mean) * np.sqrt(weights)[:, None], kinds * PRIOR_WEIGHT**0.5])
    covariance = sum(factor.T @ factor / np.square(factor).sum() for factor in (spread, nuisances)) / 2
    shrunk = covariance * len(mean) + SHRINKAGE * np.eye(len(mean), dtype=np.float32)
    return Metric(mean, np.asarray(np.linalg.cholesky(np.linalg.inv(shrunk)), np.float32))
