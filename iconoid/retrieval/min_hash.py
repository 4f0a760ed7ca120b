"""Geometric min-hash (Chum et al. 2009): photos that collide tend to show a landmark (Weyand 2016, §3.4.2)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.bags import Bag, Bags
from iconoid.retrieval.neighbours import Rows
from iconoid.retrieval.pairs import Pairs

_BLOCK = 10_000  # pairs whose words are held at once


@dataclass(frozen=True)
class MinHashOptions:
    sketches: int = 60  # of two words each
    reach: float = 4  # in its diameters, how far from the first word's keypoint the second may lie
    scales: float = 2  # and by what factor their sizes may differ
    duplicate: float = 0.3  # photos with a higher tf-idf cosine are copies, which seldom show a landmark


def min_hashes(ranks: NDArray[Any], allowed: NDArray[np.bool_]) -> Rows:
    """For each permutation, the place of its first allowed word, or -1. `ranks` is (permutations, words)."""
    allowed = np.broadcast_to(allowed, ranks.shape)
    if not ranks.shape[1]:
        return np.full(len(ranks), -1)
    return np.where(allowed.any(axis=1), np.where(allowed, ranks, np.iinfo(ranks.dtype).max).argmin(axis=1), -1)


def sketches_of(bag: Bag, options: MinHashOptions) -> Rows:
    """Each is a word that the photo has just once and another near it, as one number; or -1 if it has no such two."""
    _, word, counts = np.unique(bag.words, return_inverse=True, return_counts=True)
    if not (counts == 1).any():
        return np.full(options.sketches, -1)
    points, sizes = bag.shapes["point"].astype(np.float32), bag.shapes["size"].astype(np.float32)
    ranks = _ranks(bag.words, 2 * options.sketches)
    first = min_hashes(ranks[::2], counts[word] == 1)
    distances, size = np.hypot(*(points[:, None] - points[first]).T), sizes[first, None]
    # A keypoint with two orientations comes twice, and the one says little more than the other.
    near = (
        (distances > 0) & (distances < options.reach * size) & (np.abs(np.log(sizes / size)) < np.log(options.scales))
    )
    second = min_hashes(ranks[1::2], near)
    return np.where(second >= 0, bag.words[first].astype(np.int64) << 32 | bag.words[second], -1)


def collisions(bags: Bags, options: MinHashOptions) -> Pairs:
    """Photos that share a sketch and are no copies. Of many with one sketch, each is paired with the next alone."""
    sketches = np.array([sketches_of(bags.bag(row), options) for row in range(len(bags))], np.int64)
    found = []
    for column in sketches.reshape(-1, options.sketches).T:
        order = np.argsort(column, kind="stable")
        same = (np.diff(column[order]) == 0) & (column[order[1:]] >= 0)
        found.append(np.stack([order[:-1][same], order[1:][same]], axis=1))
    pairs, vectors = np.unique(np.concatenate(found), axis=0), bags.tf_idf()
    cosines = np.empty(len(pairs))
    for start in range(0, len(pairs), _BLOCK):
        first, second = pairs[start : start + _BLOCK].T
        cosines[start : start + _BLOCK] = (vectors[first] * vectors[second]).sum(axis=1)
    return np.asarray(pairs[cosines <= options.duplicate])


def _ranks(words: NDArray[Any], permutations: int) -> NDArray[np.uint64]:
    """Each word's place in each permutation of the vocabulary, by the mixing function of SplitMix64."""
    mixed = (np.arange(1, permutations + 1)[:, None] << 32 | words).astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> shift) * np.uint64(factor)
    return np.asarray(mixed)
