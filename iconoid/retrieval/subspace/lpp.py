"""Locality preserving projections (He and Niyogi 2003), two MSSC clusters there, and an SVM that tells them apart."""

from dataclasses import dataclass

import faiss
import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.optimize import minimize

from iconoid.retrieval.subspace.options import MsscOptions
from iconoid.retrieval.subspace.sampling import sample_of
from iconoid.vision.features import Floats

SAMPLED = 0.1  # of the points,
_FEW = 1000  # or this many
NEIGHBOURS = 10
DIMENSIONS = 8
_RIDGE = 1e-4


@dataclass(frozen=True)
class Halves:
    weights: Floats  # the last is the bias

    def assign(self, points: Floats) -> NDArray[np.int32]:
        return np.asarray(points @ self.weights[:-1] + self.weights[-1] > 0, np.int32)


def lpp_svm(points: Floats, options: MsscOptions) -> Halves:
    from iconoid.retrieval.subspace.mssc import mssc  # a query needs only the result, and no numba

    sample = sample_of(points, max(int(SAMPLED * len(points)), _FEW), np.random.default_rng(options.seed))
    projected = np.asarray(sample @ projection(sample), np.float32)
    return Halves(_linear_svm(sample, mssc(projected, options).assign(projected) > 0))


def projection(points: Floats) -> NDArray[np.float64]:
    """(d, DIMENSIONS): the axes along which neighbours lie closest, for the spread of all."""
    squares, rows = faiss.knn(points, points, min(NEIGHBOURS + 1, len(points)))
    weights, centred = np.exp(-squares / (squares.mean() + 1e-9)), (points - points.mean(axis=0)).astype(np.float64)
    close, spread = np.zeros((2, points.shape[1], points.shape[1]))
    for weight, others in zip(weights.T[1:, :, None], centred[rows.T[1:]], strict=True):
        close += (centred - others).T @ (weight * (centred - others))
        spread += centred.T @ (weight * centred) + others.T @ (weight * others)
    return np.asarray(eigh(close, spread + _RIDGE * np.eye(len(spread)))[1][:, :DIMENSIONS])


def _linear_svm(points: Floats, positive: NDArray[np.bool_]) -> Floats:
    """With the squared hinge loss, which is smooth."""
    signed = np.column_stack([points, np.ones(len(points))]) * np.where(positive, 1, -1)[:, None]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        slack = np.maximum(1 - signed @ weights, 0)
        value = slack @ slack / len(slack) + _RIDGE * weights @ weights
        return float(value), 2 * (_RIDGE * weights - slack @ signed / len(slack))

    return np.asarray(minimize(loss, np.zeros(signed.shape[1]), jac=True, method="L-BFGS-B").x, np.float32)
