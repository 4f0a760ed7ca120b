"""Visual phrases, which are random subimages, and the dominant cluster of their similarity graph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iconoid.discovery.graph import Array, components

COUNT = 48  # a picture
SIDES = (0.3, 0.9)  # as shares of the picture's


class Similarities(NamedTuple):
    first: int  # pictures
    second: int
    values: Array  # (COUNT, COUNT), between their phrases


def sample_phrases(size: Sequence[float], rng: np.random.Generator) -> Array:
    """(COUNT, 4) boxes. Those that would stick out are pushed in, or the margins would be in few of them."""
    sides = rng.uniform(*SIDES, (COUNT, 2))
    corners = np.clip(rng.random((COUNT, 2)) - sides / 2, 0, 1 - sides)
    return np.asarray(np.hstack([corners, corners + sides]) * np.tile(size, 2))


def held_by(phrases: Array, points: Array) -> Array:
    """(phrases, points): 1 where the point is in the phrase."""
    return np.asarray(((points >= phrases[:, None, :2]) & (points <= phrases[:, None, 2:])).all(axis=2), np.float32)


def dominant_cluster(similarities: Sequence[Similarities], threshold: float, certain: float) -> list[int]:
    """Which of `similarities` have an edge in the cluster of phrases that spans the most pictures.

    An edge leads from a phrase to its most similar one in each other picture, if they are at least `threshold` alike.
    A cluster is a connected component, and it counts only with an edge of `certain`: among thousands of pairs, some
    weak one always joins two strangers.
    """
    edges, values, sources = [], [], []
    for number, (first, second, table) in enumerate(similarities):
        nearest = (table == table.max(axis=0)) | (table == table.max(axis=1, keepdims=True))
        rows, columns = np.nonzero(nearest & (table >= threshold))
        edges += [np.column_stack([first * COUNT + rows, second * COUNT + columns])]
        values += [table[rows, columns]]
        sources += [np.full(len(rows), number)]
    if not any((each >= certain).any() for each in values):
        return []
    ends = np.concatenate(edges)
    cluster = components(ends, ends.max() + 1)[ends[:, 0]]
    counted = np.unique(cluster[np.concatenate(values) >= certain])
    largest = max(counted, key=lambda each: len(np.unique(ends[cluster == each] // COUNT)))
    return list(np.unique(np.concatenate(sources)[cluster == largest]).tolist())
