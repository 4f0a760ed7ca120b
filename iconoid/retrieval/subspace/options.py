"""The parameters of subspace clustering, apart from its kernels. The defaults are the paper's for its synthetic set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class FinditOptions:
    min_size: int = 5000  # C_minsize: points that a cluster needs
    min_distance: int = 0  # D_mindist: key dimensions in which two medoids, or a medoid and a member, may differ
    per_cluster: int = 30  # ξ: points that the sample should hold of the smallest cluster
    voters: int = 20
    max_clusters: int = 200  # min_size is at least the points over this, since cost grows with that ratio squared
    seed: int = 0


@dataclass(frozen=True)
class MsscOptions:
    alpha: float = 4.1  # above 1; the nearer to 1, the more weight goes to a cluster's tightest dimension
    beta: float = 43.9364  # the higher, the more clusters; points are first scaled to a fixed range
    clusters: int = 10  # k, the most that can be found
    sample: int = 20_000  # points that the centres are fitted to
    tolerance: float = 1e-5  # no centre moves by more than this at the end,
    steps: int = 200  # unless it takes more steps than these
    seed: int = 0
