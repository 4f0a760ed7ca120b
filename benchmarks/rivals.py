"""The rivals of Iconoid Shift: valence iconics and simple propagation (Weyand 2016, §4.6.2 and §4.6.4)."""

import time
from collections import defaultdict
from functools import cache

import numpy as np

from iconoid.catalog.collections import DEFAULT, get_collection
from iconoid.discovery.framing import carried
from iconoid.discovery.graph import GraphOptions, MatchGraph
from iconoid.discovery.iconoid_shift import IconoidShift, geometry_of
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.parts import subgraph
from iconoid.discovery.propagation import Geometry, explore
from iconoid.retrieval.pairs import adjacency
from iconoid.services.build.state import Discovered, load_discovered, load_graph, load_nodes
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.vision.boxes import area, box_around
from iconoid.vision.features import Keypoints
from iconoid.vision.matching import MatchOptions

MIN_PHOTOS = 10  # of a landmark's main cluster, for it to be judged
BANDWIDTH = DiscoveryOptions.bandwidth
TOLERANCE = 3 * MatchOptions.keypoint_tolerance  # errors add up along a path


def iconics(graph: MatchGraph, owners: np.ndarray, landmarks: list[Discovered]) -> dict[str, np.ndarray]:
    """By the way of choosing one photo of each main cluster: the means of the table's columns."""
    shift, valence = IconoidShift(graph, owners, DiscoveryOptions()), adjacency(graph.ends, len(owners)).sum(axis=1)
    inliers = np.bincount(graph.ends.ravel(), (graph.strengths * graph.exact).repeat(2), len(owners))
    rows = defaultdict(list)
    for landmark in landmarks:
        photos, regions = landmark.clusters[0], dict(landmark.members[["node", "region"]].tolist())
        photos = photos[np.isin(photos, list(regions))]
        for name, place in {
            "Iconoid": 0,
            "highest valence": valence[photos].argmax(),
            "most inliers": inliers[photos].argmax(),
        }.items():
            window, photo = shift.window(int(photos[place])), int(photos[place])
            overlap = (1 - window.distances[np.isin(window.photos, photos)]).sum() / len(photos)
            aside = np.hypot(*(regions[photo] - graph.frames[photo]).reshape(2, 2).mean(axis=0))
            rows[name].append((valence[photo], len(window.photos) - 1, 100 * overlap, 100 * aside))
    return {name: np.mean(each, axis=0) for name, each in rows.items()}


def simple_window(graph: Geometry, centre: int, keypoints) -> list[int]:
    """Multiplies the homographies along each path, and boxes the keypoint matches that agree with the product."""
    root, homographies, window = keypoints(centre), {centre: np.eye(3)}, [centre]
    for photo in window:
        for slot in range(graph.starts[photo], graph.starts[photo + 1]):
            to, match = int(graph.others[slot]), graph.incident[slot]
            if to not in homographies:
                step = graph.homographies[match]
                product = (step if graph.ends[match, 0] == photo else np.linalg.inv(step)) @ homographies[photo]
                if _recounted(root, keypoints(to), product) > 1 - BANDWIDTH:
                    homographies[to] = product
                    window.append(to)
    return window


def _recounted(root: Keypoints, other: Keypoints, homography: np.ndarray) -> float:
    partners = other.points[(root.descriptors @ other.descriptors.T).argmax(axis=1)]
    inliers = np.hypot(*(carried(root.points, homography) - partners).T) < TOLERANCE
    if inliers.sum() < min(GraphOptions.inliers):
        return 0
    return min(area(box_around(points[inliers])) for points in (root.points, partners))


def print_rivals(installation: Installation) -> None:
    with installation.database.read() as connection:
        build = Assignment(installation, DEFAULT, "", get_collection(connection, DEFAULT).published, {}, None)
    nodes, graph = load_nodes(build), load_graph(build)
    landmarks = [each for each in load_discovered(build) if len(each.clusters[0]) >= MIN_PHOTOS]
    print(f"\n| mean of {len(landmarks)} clusters | matched photos | overlapping photos | mean overlap | off centre |")
    print("|---" * 5 + "|")
    for name, row in iconics(graph, nodes.owners, landmarks).items():
        print("| {} | {:.1f} | {:.1f} | {:.1f}% | {:.1f}% |".format(name, *row))

    exact, store = (
        geometry_of(subgraph(graph, np.arange(len(nodes.views)), graph.exact)),
        FeatureStore(installation, []),
    )
    keypoints = cache(lambda node: store.view(int(nodes.views[node])).keypoints())
    print("\n| propagation along exact matches | photos in an Iconoid's window | ms a window |\n|---|---|---|")
    for name, window in {
        "transitive": lambda centre: explore(exact, centre, BANDWIDTH)[0],
        "simple": lambda centre: simple_window(exact, centre, keypoints),
    }.items():
        sizes, start = [len(window(int(each.clusters[0][0]))) for each in landmarks], time.process_time()
        for each in landmarks:  # again, with kernels and keypoints loaded
            window(int(each.clusters[0][0]))
        print(f"| {name} | {np.mean(sizes):.1f} | {(time.process_time() - start) * 1000 / len(sizes):.2f} |")
