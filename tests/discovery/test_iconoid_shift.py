import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulated_city import simulate_city, simulate_graph
from iconoid.discovery.iconoid_shift import IconoidShift
from iconoid.discovery.options import DiscoveryOptions
from tests.discovery.reference import Reference
from tests.discovery.scenes import camera, chain, random_scene, scene, visitors
from tests.discovery.test_propagation import tree_distances

scenes = st.integers(0, 10**6).map(random_scene)
few = settings(max_examples=25)


def shift_on(graph, owners=None, **options):
    owners = np.arange(len(graph.frames)) if owners is None else np.array(owners)
    return IconoidShift(graph, owners, DiscoveryOptions(**options))


def centres(shift):
    return {cluster.centre for cluster in shift.clusters()}


def successor(graph, photo):
    """One step, with nothing remembered."""
    shift = shift_on(graph)
    return shift.medoid(shift.window(photo))


@few
@given(scenes, st.integers(0, 11), st.lists(st.integers(0, 5), min_size=12, max_size=12))
def test_distance_sums_and_the_medoid_equal_brute_force(graph, centre, owners):
    shift = shift_on(graph, owners)
    window = shift.window(centre)
    photos = window.photos.tolist()
    sums = Reference(graph).distance_sums(photos, owners)
    assert shift.distance_sums(window.photos)[1] == pytest.approx(sums, abs=1e-4)
    assert sums[photos.index(shift.medoid(window))] == pytest.approx(sums.min(), abs=1e-4)


def test_equally_central_photos_tie_to_the_earlier():
    for yaw in np.linspace(0.1, 0.8, 20):
        shift = shift_on(chain([camera(), camera(x=0.1, yaw=yaw)]))
        assert shift.iconoid(1) == shift.iconoid(0) == 0


def test_seeds_climb_to_the_popular_view_even_from_beyond_its_window():
    shift = shift_on(scene([camera(x) for x in (1.2, 0.6, 0.5, 0.4, 0.1, 0.05, 0, -0.02, -0.05, -0.1, -0.15)]))
    assert {shift.iconoid(seed) for seed in range(11)} == {5}
    assert 0 not in shift.window(5).photos
    assert centres(shift) == {5, 0}  # the far seed is left to stand for its own view


@few
@given(scenes, st.permutations(range(12)))
def test_the_memo_does_not_change_where_a_seed_leads(graph, seeds):
    shift = shift_on(graph)
    for seed in seeds:
        path = [seed]
        while (photo := successor(graph, path[-1])) not in path:
            path.append(photo)
        assert shift.iconoid(seed) == min(path[path.index(photo) :])


def test_a_cycle_ends_at_its_earliest_photo_wherever_it_is_entered():
    graph, a, b = next(
        (graph, a, b)
        for graph in map(random_scene, range(1000))
        for a in range(12)
        if (b := successor(graph, a)) > a and successor(graph, b) == a
    )
    assert shift_on(graph).iconoid(a) == shift_on(graph).iconoid(b) == a


@pytest.mark.parametrize("seed", range(3))
def test_basins_of_attraction_do_not_change_the_modes(seed):
    rng = np.random.default_rng(seed)
    graph = scene([*visitors(rng, 9), *visitors(rng, 9, x=1.3), *visitors(rng, 9, x=0.2, width=0.15)])
    shift = shift_on(graph)
    modes = {shift.iconoid(photo) for photo in range(27)}
    assert centres(shift_on(graph)) == modes
    assert sorted(mode // 9 for mode in modes) == [0, 1, 2]


def test_a_mode_inside_anothers_window_but_outside_its_basin_is_found():
    graph = scene([camera(x) for x in [0] * 8 + [0.7] * 9 + [-0.7] * 7])
    assert centres(shift_on(graph)) == centres(shift_on(graph, basin=-1)) == {0, 8}


@few
@given(scenes, st.sampled_from([0.3, 0.6, 0.9]))
def test_clusters_cover_the_matched_photos_and_no_others(graph, bandwidth):
    clusters = shift_on(graph, bandwidth=bandwidth).clusters()
    assert {photo for cluster in clusters for photo in cluster.photos} == set(graph.ends.ravel())
    assert all(cluster.distances.max() < bandwidth for cluster in clusters)


def test_a_photo_between_two_views_is_in_both_clusters():
    rng = np.random.default_rng(0)
    graph = scene([camera(x=0.7), *visitors(rng, 6, spread=0.02), *visitors(rng, 6, x=1.4, spread=0.02)])
    shift = shift_on(graph)
    left, right = (set(shift.window(shift.iconoid(seed)).photos.tolist()) for seed in (1, 7))
    assert (left, right) == ({0, *range(1, 7)}, {0, *range(7, 13)})
    assert centres(shift) >= {shift.iconoid(1), shift.iconoid(7)}


def test_one_owners_burst_does_not_outweigh_many_visitors():
    rng = np.random.default_rng(0)
    graph = scene([*visitors(rng, 5, spread=0.03), *visitors(rng, 20, x=0.4, spread=0.005)])
    assert shift_on(graph, [*range(5)] + [5] * 20).iconoid(24) < 5
    assert shift_on(graph).iconoid(0) >= 5  # twenty people would


def test_only_the_given_seeds_are_followed():
    rng = np.random.default_rng(0)
    shift = shift_on(scene([*visitors(rng, 5), *visitors(rng, 5, x=9)]))
    assert [set(cluster.photos.tolist()) for cluster in shift.clusters(np.arange(10) == 7)] == [set(range(5, 10))]


def test_a_samples_sums_equal_brute_force_over_that_sample():
    graph = scene(visitors(np.random.default_rng(0), 12, spread=0.15))
    shift, photos = shift_on(graph, max_candidates=5), np.arange(12)
    sample, sums = shift.distance_sums(photos)
    distances = tree_distances(graph, photos)[np.ix_(sample, sample)].sum(axis=1)
    assert len(sample) == 5
    assert sums / sums.sum() == pytest.approx(distances / distances.sum())


def test_a_citys_planted_views_are_found_in_far_fewer_steps_than_it_has_photos(monkeypatch):
    city = simulate_city(8000, rng := np.random.default_rng(0))
    shift, sizes = shift_on(simulate_graph(city, rng), max_candidates=40), []
    monkeypatch.setattr(
        shift, "medoid", lambda each: sizes.append(len(each.photos)) or IconoidShift.medoid(shift, each)
    )
    found = city.views[list(centres(shift))]
    planted = np.bincount(city.views[city.views >= 0])
    assert np.isin(np.flatnonzero(planted >= 5), found).all()
    assert np.count_nonzero(np.array(sizes) > 100) < planted[planted > 100].sum() / 4


def test_a_landmark_of_thousands_of_photos_has_a_central_iconoid():
    rng, count = np.random.default_rng(0), 3000
    cameras = visitors(rng, count)
    pairs = [(photo, other) for photo in range(1, count) for other in rng.integers(0, photo, 2)]
    shift = shift_on(scene(cameras, pairs))
    largest = max(shift.clusters(), key=lambda cluster: len(cluster.photos))
    assert len(largest.photos) == count
    others = [shift.window(photo).distances.mean() for photo in range(0, count, 100)]
    assert largest.distances.mean() < np.quantile(others, 0.25)
