"""Learns a build's descriptor filter from its match graph."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from iconoid.discovery.graph import MatchGraph
from iconoid.retrieval.filters import DescriptorFilter
from iconoid.services.build.state import load_graph, options_of
from iconoid.services.stages import Assignment
from iconoid.vision.features import KEYPOINT_DIMENSIONS, Floats, Keypoints
from iconoid.vision.matching import MatchOptions, align_keypoints

SAMPLED_NODES = 300
MATCHES_A_NODE = 4


def learn_filter(assignment: Assignment, keypoints: Callable[[int], Keypoints]) -> DescriptorFilter | None:
    """None if the build asks for none, or has no match to choose clusters by. `keypoints` gives those of a node."""
    options = options_of(assignment)
    if options.descriptor_filter == "none":
        return None
    sample, inliers = sample_inliers(load_graph(assignment), keypoints)
    if not inliers.any():
        return None
    return DescriptorFilter.learn(options.descriptor_filter, sample, inliers, options.filter_share)


def sample_inliers(graph: MatchGraph, keypoints: Callable[[int], Keypoints]) -> tuple[Floats, NDArray[np.bool_]]:
    """The descriptors of some matched nodes, and which are inliers. The graph keeps no inliers, so they align again."""
    rng, ends = np.random.default_rng(0), graph.ends[graph.exact]
    descriptors, inliers = [np.empty((0, KEYPOINT_DIMENSIONS), np.float32)], [np.empty(0, bool)]
    for node in rng.permutation(np.unique(ends))[:SAMPLED_NODES].tolist():
        own = keypoints(node)
        used = np.zeros(len(own.points), bool)
        for other in rng.permutation(ends[:, ::-1][ends == node])[:MATCHES_A_NODE].tolist():
            if found := align_keypoints(own, keypoints(other), MatchOptions()):
                used[found.rows[:, 0]] = True
        descriptors.append(own.descriptors)
        inliers.append(used)
    return np.concatenate(descriptors), np.concatenate(inliers)
