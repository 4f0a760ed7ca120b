"""The methods of compaction by name, and those of the thesis that are not greedy."""

from collections import Counter

import numpy as np
from scipy.sparse import csr_array, triu

from iconoid.discovery.graph import Array
from iconoid.discovery.options import DiscoveryOptions
from iconoid.recognition.compaction.album import DROP, KEEP, Album, Method
from iconoid.recognition.compaction.greedy import cover, dominating_set
from iconoid.retrieval.neighbours import grouped

FINE_BANDWIDTH = 0.7
LEAST_GROUP = 3  # photos that complete-link replaces by one
_STEPS = 500  # of the linear program


def complete_link(album: Album, inliers: int) -> Array:
    """Each group whose photos all match each other is replaced by the one with most matches (Gammeter et al. 2010)."""
    worth, valence = np.full(len(album), KEEP), album.covers(inliers).sum(axis=1)
    for group in grouped(complete_link_groups(album.inliers * (album.inliers >= inliers)), len(album)):
        if len(group) >= LEAST_GROUP:
            worth[np.delete(group, valence[group].argmax())] = DROP
    return worth


def complete_link_groups(weights: csr_array) -> Array:
    """A label for each photo. Going from the strongest edge down, two groups merge at the last edge between them."""
    edges, labels = triu(weights), list(range(weights.shape[0]))
    members, between = [[photo] for photo in labels], [Counter[int]() for _ in labels]
    for first, second in np.column_stack(edges.coords)[np.argsort(-edges.data, kind="stable")].tolist():
        a, b = labels[first], labels[second]
        between[a][b] = between[b][a] = between[a][b] + 1
        if between[a][b] == len(members[a]) * len(members[b]):
            del between[a][b], between[b][a]
            for other, count in between[b].items():
                between[a][other] = between[other][a] = between[a][other] + count
                del between[other][b]
            for photo in members[b]:
                labels[photo] = a
            members[a] += members[b]
    return np.array(labels)


def kernel_vector_quantization(album: Album, inliers: int) -> Array:
    """A cover by linear programming, then pruned from the lightest photo up (Tipping and Schölkopf 2001)."""
    covers = album.covers(inliers)
    worth, counts = np.full(len(album), KEEP), covers.sum(axis=1)
    rows = np.split(covers.indices, covers.indptr[1:-1])
    for photo in np.lexsort([counts, fractional_cover(covers).round(2)]).tolist():
        if counts[rows[photo]].min() > 1:
            counts[rows[photo]] -= 1
            worth[photo] = DROP
    return worth


def fractional_cover(covers: csr_array) -> Array:
    """The weights of least sum that cover each photo once. `covers` is symmetric.

    By primal-dual steps (Pock and Chambolle 2011), whose cost is linear in the matches, unlike that of a simplex.
    """
    steps, (weights, prices) = 1 / covers.sum(axis=1), np.zeros((2, covers.shape[0]))
    for _ in range(_STEPS):
        before, weights = weights, np.maximum(0, weights - steps * (1 - covers @ prices))
        prices = np.maximum(0, prices + steps * (1 - covers @ (2 * weights - before)))
    return np.asarray(weights)


def fine_iconoids(album: Album, _: int) -> Array:
    from iconoid.discovery.iconoid_shift import IconoidShift  # numba takes 190 MB, so only this method loads it

    clusters = IconoidShift(album.graph, album.owners, DiscoveryOptions(bandwidth=FINE_BANDWIDTH)).clusters()
    return np.where(np.isin(np.arange(len(album)), [cluster.centre for cluster in clusters]), KEEP, DROP)


def at_random(album: Album, _: int) -> Array:
    """Seeded by the landmark, so that the same photos give the same index."""
    return np.random.default_rng([len(album), int(album.inliers.sum())]).random(len(album))


def only_iconoids(album: Album, _: int) -> Array:
    """What scoring by centres indexes."""
    return np.where(album.iconoids, KEEP, DROP)


METHODS: dict[str, Method] = {
    "cover": cover,
    "complete-link": complete_link,
    "kvq": kernel_vector_quantization,
    "dominating-set": dominating_set,
    "fine-iconoids": fine_iconoids,
    "random": at_random,
}
