from itertools import combinations

import numpy as np
import pytest

from iconoid.discovery import spectral
from iconoid.discovery.baselines import merge_clusters
from iconoid.discovery.iconoid_shift import Cluster
from iconoid.discovery.landmarks import METHODS, find_landmarks
from iconoid.discovery.options import DiscoveryOptions
from iconoid.retrieval.pairs import adjacency
from tests.discovery.scenes import SQUARE, camera, chain, graph_of, scene, visitors
from tests.discovery.test_landmarks import two_walls


def found_by(method, graph, seeds=None):
    """The photos that are mainly of each landmark."""
    photos = np.arange(len(graph.frames))
    marks = None if seeds is None else np.isin(photos, seeds)
    landmarks = find_landmarks(graph, photos, DiscoveryOptions(method), seeds=marks)
    return [{member.photo for member in landmark.members if member.overlap} for landmark in landmarks]


def cliques(count, size):
    """In a ring, each joined to the next by one match."""
    within = [pair for start in range(0, count * size, size) for pair in combinations(range(start, start + size), 2)]
    return np.array(within + [(start, (start + size + 1) % (count * size)) for start in range(0, count * size, size)])


def test_newmans_q_of_two_triangles_with_a_bridge():
    matches = adjacency(np.array([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4), (3, 5), (4, 5)]), 6)
    assert spectral.modularity(matches, np.arange(6) // 3) == pytest.approx(6 / 7 - 1 / 2)
    assert spectral.modularity(matches, np.zeros(6, int)) == 0


@pytest.mark.parametrize(("count", "size"), [(1, 2), (1, 9), (2, 5), (7, 6), (6, 90)])
def test_spectral_clustering_finds_the_number_of_cliques(count, size):
    labels = spectral.spectral_labels(adjacency(cliques(count, size), count * size), 12).reshape(count, size)
    assert (labels == labels[:, :1]).all()
    assert len(set(labels[:, 0])) == count


@pytest.mark.parametrize(
    ("places", "merged"),
    [
        pytest.param([0, 0.3, 0.6], True, id="frames overlap"),
        pytest.param([0, 0.4, 0.8], False, id="too little"),
        pytest.param([0, 0.9, 0], True, id="whole frames count, and not what the path shares"),
        pytest.param([0] * 6, True, id="five steps"),
        pytest.param([0] * 7, False, id="six steps"),
    ],
)
@pytest.mark.parametrize("backwards", [False, True])
def test_clusters_merge_if_their_canonical_frames_overlap_along_a_short_path(places, merged, backwards):
    graph = chain([camera(x) for x in places])
    if backwards:
        graph.ends[:], graph.homographies[:] = graph.ends[:, ::-1].copy(), np.linalg.inv(graph.homographies)
    clusters = [Cluster(np.array([photo]), np.zeros(1)) for photo in (0, len(places) - 1)]
    assert merge_clusters(graph, clusters, DiscoveryOptions()).tolist() == [0, 0 if merged else 1]


def test_growing_joins_neighbours_through_one_photo_and_spectral_clustering_parts_them():
    graph = two_walls(8, 7, 1)
    assert found_by("min-hash", graph, [3]) == [set(range(16))]
    for method in "spectral", "hybrid":
        assert sorted((photos - {15} for photos in found_by(method, graph, [3])), key=min) == [
            {*range(8)},
            {*range(8, 15)},
        ]


def test_merging_joins_day_and_night_which_spectral_clustering_parts():
    graph = scene(visitors(np.random.default_rng(0), 12), cliques(2, 6))
    (landmark,) = find_landmarks(graph, np.arange(12), DiscoveryOptions("spectral"))
    assert sorted(sorted(cluster.photos.tolist()) for cluster in landmark.clusters) == [[*range(6)], [*range(6, 12)]]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_just_what_its_seeds_lead_to(method):
    graph = two_walls(6, 5, 0)
    assert found_by(method, graph) == [set(range(6)), set(range(6, 11))]
    assert found_by(method, graph, [8]) == [set(range(6, 11))]
    assert found_by(method, graph, []) == found_by(method, graph_of([SQUARE] * 3, [])) == []
