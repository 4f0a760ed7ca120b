"""Spectral clustering (Ng et al. 2001), with the number of clusters that has the highest Q (Newman and Girvan 2004)."""

import faiss
import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import eigsh

from iconoid.discovery.graph import Array

_DENSE_UP_TO = 500  # photos; the sparse solver needs far more of them than eigenvectors


def spectral_labels(matches: csr_array, max_clusters: int) -> Array:
    """`matches` is the symmetric matrix of one connected component."""
    matches = matches.astype(float)
    photos, scale = matches.shape[0], diags_array(matches.sum(axis=1) ** -0.5)
    most, affinity = min(max_clusters, photos // 2), scale @ matches @ scale
    if photos <= _DENSE_UP_TO:
        vectors = np.linalg.eigh(affinity.toarray())[1]
    else:
        vectors = eigsh(affinity, most, which="LA", v0=np.random.default_rng(0).random(photos), tol=1e-4)[1]
    divisions = [np.zeros(photos, np.int64), *(_k_means(vectors[:, -count:]) for count in range(2, most + 1))]
    return max(divisions, key=lambda labels: round(modularity(matches, labels), 9))


def modularity(matches: csr_array, labels: Array) -> float:
    """Newman's Q: the share of matches within clusters, less the share that chance would put there."""
    first, second = matches.nonzero()
    return float((labels[first] == labels[second]).mean() - ((np.bincount(labels[first]) / len(first)) ** 2).sum())


def _k_means(vectors: Array) -> Array:
    """As many clusters as dimensions, starting from directions as far apart as can be."""
    points = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)
    count, chosen, likeness = points.shape[1], [0], np.zeros(len(points))
    while len(chosen) < count:
        likeness = np.maximum(likeness, np.abs(points @ points[chosen[-1]]))
        chosen.append(int(likeness.argmin()))
    means = faiss.Kmeans(count, count, niter=10, min_points_per_centroid=1)
    means.train(points, init_centroids=points[chosen])
    return np.asarray(means.assign(points)[1])
