import numpy as np
import pytest

from benchmarks.simulated_city import simulate_city, simulate_graph
from iconoid.discovery.landmarks import find_landmarks
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.parts import one_a_component, parts_of, subgraph
from tests.discovery.scenes import SQUARE, camera, chain, graph_of


@pytest.mark.parametrize("method", ["iconoid-shift", "spectral"])
def test_parts_give_the_landmarks_of_the_whole_even_where_windows_are_sampled(method):
    city = simulate_city(1000, rng := np.random.default_rng(0))
    graph, options = simulate_graph(city, rng), DiscoveryOptions(method, max_candidates=10, seeds_a_window=3)

    def found(photos, matches):
        return [
            ([photos[cluster.photos].tolist() for cluster in clusters], [(photos[m], *box, o) for m, box, o in members])
            for clusters, members in find_landmarks(subgraph(graph, photos, matches), city.owners[photos], options)
        ]

    parts = parts_of(graph, 200)
    assert len(parts) > 3
    whole = found(np.arange(1000), np.arange(len(graph.ends)))
    assert sorted(landmark for part in parts for landmark in found(*part)) == sorted(whole)


@pytest.mark.parametrize("photos", [0, 3])
def test_a_graph_without_matches_has_no_parts(photos):
    assert parts_of(graph_of([SQUARE] * photos, []), 10) == []


def test_of_seeds_that_match_each_other_the_best_matched_stays():
    graph = chain([camera()] * 6)
    assert one_a_component(graph, np.array([0, 1, 3, 5])).tolist() == [1, 3, 5]
    assert one_a_component(graph, np.empty(0, int)).tolist() == []
