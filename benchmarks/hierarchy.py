"""The time and memory of one very large landmark's hierarchy, and what sampling changes. The matches are simulated.

python -m benchmarks.hierarchy [PHOTOS [SAMPLE]]
"""

import resource
import sys
import time
from typing import NamedTuple

import faiss
import numpy as np

from benchmarks.simulated_city import matches_among, square_graph
from iconoid.discovery.dendrogram import Dendrogram, HierarchyOptions
from iconoid.discovery.graph import MatchGraph
from iconoid.discovery.hierarchy import find_dendrogram
from iconoid.discovery.lookalikes import is_trusted

NEIGHBOURS, LINKS = 10, 5  # matches that a photo starts: with the most alike, and with any that it overlaps
LEAST = 5  # photos of the rarest detail


class Simulated(NamedTuple):
    graph: MatchGraph
    subjects: np.ndarray  # of each photo; 0 is the whole wall
    parents: list[int]  # of each subject


def simulate(photos: int, rng: np.random.Generator) -> Simulated:
    """A wall, 9 details at 3x, and in 7 of them 4 more at 8x. Half the photos show the wall; popularity falls off."""
    views, parents = [(0.0, 0.0, 1.0)], [-1]
    for place, (x, y) in enumerate(np.ndindex(3, 3)):
        views.append(((x - 1) / 3, (y - 1) / 3, 1 / 3))
        parents.append(0)
        holder = len(views) - 1
        for dx, dy in np.ndindex(2, 2) if place < 7 else ():
            views.append(((x - 1) / 3 + (dx - 0.5) / 6, (y - 1) / 3 + (dy - 0.5) / 6, 1 / 8))
            parents.append(holder)
    shares = rng.permutation(np.arange(1, len(views)) ** -1.5)
    counts = LEAST + (shares / shares.sum() * (photos // 2 - LEAST * len(shares))).astype(int)
    subjects = rng.permutation(np.repeat(np.arange(len(views)), [photos - counts.sum(), *counts]))
    widths = np.array(views)[subjects, 2] * rng.lognormal(0, 0.1, photos)
    corners = np.array(views)[subjects, :2] + widths[:, None] * (rng.normal(0, 0.06, (photos, 2)) - 0.5)

    looks = np.column_stack([corners + widths[:, None] / 2, np.log(widths) / 5]).astype(np.float32)
    nearest = faiss.knn(looks, looks, NEIGHBOURS + 1)[1][:, 1:]
    others = np.hstack([nearest, rng.integers(photos, size=(photos, LINKS))])
    pairs = np.unique(np.sort(np.column_stack([np.arange(others.size) // others.shape[1], others.ravel()])), axis=0)
    frames = np.hstack([corners, corners + widths[:, None]])
    matched, *geometry = matches_among(frames, frames, pairs, rng, least=0.5, zoom=np.inf)
    return Simulated(square_graph(photos, pairs[matched], *geometry), subjects, parents)


def judge(simulated: Simulated, found: Dendrogram) -> tuple[int, int]:
    """The subjects that have a node under the right parent, and the nodes."""
    nodes, placements = found
    shown = [simulated.subjects[(placements["fit"] * (placements["node"] == k)).argmax()] for k in range(len(nodes))]
    above = [shown[node["parent"]] if node["within"] else -1 for node in nodes]
    return len({own for own, parent in zip(shown, above, strict=True) if simulated.parents[own] == parent}), len(nodes)


def main(photos: int = 20_000, sample: int = HierarchyOptions.sample) -> None:
    simulated, start = simulate(photos, np.random.default_rng(0)), time.process_time()
    assert is_trusted(simulated.graph).all()
    found = find_dendrogram(simulated.graph, np.arange(photos), np.ones(photos, int), HierarchyOptions(sample=sample))
    seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    right, nodes = judge(simulated, found)
    print(f"{photos} simulated photos, {len(simulated.graph.ends)} matches, a sample of {min(sample, photos)}")
    print(f"{right} of {len(simulated.parents)} subjects under the right parent, in {nodes} nodes")
    print(f"{seconds:.0f} processor seconds, {peak:.2f} GB at most")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
