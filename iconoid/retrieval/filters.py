"""Keeps the kinds of descriptor that help to match, and drops the rest, such as those on trees (Coelho et al.).

The paper tries every cluster on its test queries. Here the clusters whose members are most often inliers are kept.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.subspace.options import FinditOptions, MsscOptions
from iconoid.vision.features import Floats

_DOUBT = 200  # descriptors at the average rate that each cluster starts with, so that a tiny one cannot win by luck


class Clusters(Protocol):
    """A dataclass of arrays."""

    def assign(self, points: Floats) -> NDArray[np.int32]:
        """-1 for an outlier."""


class Method(NamedTuple):
    module: str  # in `subspace`; they load numba, which a query needs only if its own descriptors are filtered
    function: str
    result: str
    options: Callable[[int], object]  # for a sample of this size

    def member(self, name: str) -> Any:
        return getattr(import_module(f"iconoid.retrieval.subspace.{self.module}"), name)


_MSSC = MsscOptions(alpha=3.1, beta=188.2861, clusters=25, sample=5000, steps=60)
# The paper's settings for Paris, but that FINDIT ignores 6 of 64 dimensions where it ignored 13 of 128.
METHODS = {
    "findit": Method("findit", "findit", "FinditClusters", lambda n: FinditOptions(n // 100 + 1, min_distance=6)),
    "mssc": Method("mssc", "mssc", "MsscClusters", lambda _: _MSSC),
    "lpp-svm": Method("lpp", "lpp_svm", "Halves", lambda _: replace(_MSSC, clusters=2)),
}


@dataclass(frozen=True)
class DescriptorFilter:
    method: str
    clusters: Clusters
    kept: NDArray[np.int64]  # clusters, the best first

    @classmethod
    def learn(cls, method: str, sample: Floats, inliers: NDArray[np.bool_], share: float) -> "DescriptorFilter":
        """`inliers` tells which of the sample ended up in a verified match."""
        chosen = METHODS[method]
        clusters = chosen.member(chosen.function)(sample, chosen.options(len(sample)))
        return cls(method, clusters, best_clusters(clusters.assign(sample), inliers, share))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Any]) -> "DescriptorFilter":
        values = dict(arrays)
        method, kept = str(values.pop("method")), values.pop("kept")
        return cls(method, METHODS[method].member(METHODS[method].result)(**values), kept)

    def to_arrays(self) -> dict[str, Any]:
        return vars(self.clusters) | {"method": self.method, "kept": self.kept}

    def keeps(self, descriptors: Floats) -> NDArray[np.bool_]:
        return np.isin(self.clusters.assign(descriptors), self.kept)


def best_clusters(labels: NDArray[np.int32], inliers: NDArray[np.bool_], share: float) -> NDArray[np.int64]:
    """The one with the highest rate of inliers, then the next, while that brings their size nearer to `share`."""
    clusters, members = np.unique(labels, return_inverse=True)
    sizes = np.bincount(members)
    rates = (np.bincount(members, inliers) + _DOUBT * inliers.mean()) / (sizes + _DOUBT)
    order = np.argsort(-rates, kind="stable")
    count = np.abs(sizes[order].cumsum() - share * len(labels)).argmin() + 1
    return np.asarray(clusters[order[:count]], np.int64)
