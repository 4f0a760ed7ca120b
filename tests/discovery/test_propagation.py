import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iconoid.discovery.iconoid_shift import geometry_of
from iconoid.discovery.propagation import distance_sums, explore, match_overlaps, spanning_tree
from tests.discovery.reference import Reference, area
from tests.discovery.scenes import SQUARE, camera, chain, graph_of, random_scene, visitors

scenes = st.integers(0, 10**6).map(random_scene)
few = settings(max_examples=25)


def window(graph, centre, bandwidth=1.0):
    return dict(zip(*(part.tolist() for part in explore(geometry_of(graph), centre, bandwidth)[:2]), strict=True))


def tree_distances(graph, photos):
    """The whole matrix, as sums in which two photos have all the weight."""
    compiled, photos = geometry_of(graph), np.array(photos)
    tree = spanning_tree(compiled, match_overlaps(compiled)[0], photos)
    alone = np.eye(len(photos))
    return np.array([[distance_sums(compiled, photos, *tree, np.maximum(a, b))[0] for a in alone] for b in alone])


@pytest.mark.parametrize(
    ("cameras", "distance"),
    [
        pytest.param([camera(), camera()], 0, id="identical"),
        pytest.param([camera(), camera(x=0.5)], 0.5, id="half-width pan"),
        pytest.param([camera(), camera(width=0.5)], 0.75, id="2x zoom"),
        pytest.param([camera(), camera(x=0.25), camera(x=0.5)], 0.5, id="two quarter pans"),
        pytest.param([camera(), camera(x=0.25), camera()], 0.25, id="a pan and back"),
        pytest.param([camera(), camera(width=2), camera()], 0, id="zoom out and back"),
        pytest.param([camera(), camera(width=0.5), camera()], 0.75, id="zoom in and back"),
        pytest.param([camera(), camera(x=0.6), camera(x=1.2), camera(x=0.6)], 1, id="nothing left"),
    ],
)
def test_simple_moves_have_their_known_distances_in_both_directions(cameras, distance):
    graph, last = chain(cameras), len(cameras) - 1
    distances = tree_distances(graph, range(len(cameras)))
    found = [distances[0, last], window(graph, 0).get(last, 1), window(graph, last).get(0, 1)]
    assert found == pytest.approx([distance] * 3, abs=1e-6)


@few
@given(scenes)
def test_match_overlaps_equal_those_of_explicit_polygons(graph):
    reference = Reference(graph)
    for match, (distance, boxes) in enumerate(zip(*match_overlaps(geometry_of(graph)), strict=True)):
        first, second = graph.ends[match]
        assert distance == pytest.approx(reference.distance(first, (match,)), abs=1e-5)
        assert distance == pytest.approx(reference.distance(second, (match,)), abs=1e-5)
        for box, region in zip(boxes, reference.overlap(first, (match,)), strict=True):
            if region:
                assert box == pytest.approx([*np.min(region, axis=0), *np.max(region, axis=0)], abs=1e-5)


@few
@given(scenes, st.integers(0, 11), st.sampled_from([0.6, 0.9, 0.99]))
def test_windows_equal_the_reference_with_the_centre_first(graph, centre, bandwidth):
    found = window(graph, centre, bandwidth)
    assert found == pytest.approx(Reference(graph).window(centre, bandwidth), abs=1e-5)
    assert next(iter(found)) == centre


@few
@given(scenes, st.integers(0, 11))
def test_the_spanning_tree_is_the_minimum_one_from_any_root(graph, centre):
    compiled, photos = geometry_of(graph), np.array(list(window(graph, centre)))
    for order in photos, np.sort(photos):
        parents, matches = spanning_tree(compiled, match_overlaps(compiled)[0], order)
        assert set(matches[1:].tolist()) == Reference(graph).tree(photos.tolist())
        for photo, parent, match in zip(order[1:], parents[1:], matches[1:], strict=True):
            assert set(graph.ends[match]) == {photo, order[parent]}


@few
@given(scenes, st.integers(0, 11))
def test_tree_distances_equal_brute_force_in_both_directions(graph, centre):
    photos = list(window(graph, centre))
    assert tree_distances(graph, photos) == pytest.approx(Reference(graph).distances(photos), abs=1e-5)


@few
@given(st.lists(st.tuples(st.floats(-0.3, 0.3), st.floats(-0.3, 0.3), st.floats(0.5, 1)), min_size=2, max_size=8))
def test_the_region_in_the_first_photo_never_grows_along_a_path(poses):
    """No photo is wider than the first, so the region is smallest there and alone sets the distance."""
    graph = chain([camera(), *(camera(*pose) for pose in poses)])
    shares = 1 - tree_distances(graph, range(len(poses) + 1))[0]
    assert (np.diff(shares) < 1e-6).all()
    assert shares[-1] == pytest.approx(area(Reference(graph).overlap(0, tuple(range(len(poses))))[0]), abs=1e-5)


def test_what_lies_behind_a_camera_is_not_shared():
    # The horizon is x = 0.5. Divided by its negative depth, the right half would land in the second photo too.
    graph = graph_of([SQUARE] * 2, [(0, 1, SQUARE, [[-1, 0, 0.6], [-1, 0.2, 0.4], [-2, 0, 1]], True)])
    assert match_overlaps(geometry_of(graph))[1][0] == pytest.approx(
        np.array([[0, 0, 0.4, 1], [0.6, 0, 1, 1]]), abs=1e-6
    )
    assert [window(graph, 0)[1], window(graph, 1)[0]] == pytest.approx([0.76, 0.76], abs=1e-6)


def test_an_exact_match_is_preferred_unless_a_coarse_one_covers_far_more():
    def distance(exact_width):
        matches = [(0, 1, SQUARE, np.eye(3), False), (0, 1, (0, 0, exact_width, 1), np.eye(3), True)]
        graph = graph_of([SQUARE] * 2, matches)
        return window(graph, 0)[1], tree_distances(graph, [0, 1])[0, 1]

    assert distance(0.9) == pytest.approx((0.1, 0.1), abs=1e-6)
    assert distance(0.5) == pytest.approx((0, 0), abs=1e-6)


@pytest.mark.parametrize(
    "cameras",
    [
        pytest.param(visitors(np.random.default_rng(0), 150, spread=0.002), id="a webcam"),
        pytest.param([camera(roll=0.01 * k) for k in range(60)], id="a slow turn"),
        pytest.param(
            [camera(x=0.3 * np.sin(k / 99), y=0.3 - 0.3 * np.cos(k / 99), roll=k / 99) for k in range(60)], id="an arc"
        ),
    ],
)
def test_a_long_path_keeps_its_region_when_the_polygon_runs_out_of_corners(cameras):
    graph = chain(cameras)
    reference = Reference(graph)
    expected = {k: reference.distance(0, tuple(range(k))) for k in range(len(cameras))}
    assert window(graph, 0) == pytest.approx(expected, abs=0.005)
