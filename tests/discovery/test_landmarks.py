from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iconoid.discovery.landmarks import find_landmarks
from iconoid.discovery.options import DiscoveryOptions
from iconoid.vision.boxes import agreement, area, box_around
from tests.discovery.scenes import SQUARE, camera, frame, graph_of, random_scene, scene, shared_box, visitors

WALLS = (-0.5, -0.5, 0.5, 0.5), (0.7, -0.5, 1.7, 0.5)


def landmarks_of(graph, owners=None):
    return find_landmarks(
        graph, np.arange(len(graph.frames)) if owners is None else np.array(owners), DiscoveryOptions()
    )


def photos_of(landmark):
    return {member.photo for member in landmark.members}


def two_walls(left, right, both):
    """Photos of the left wall, then of the right one, then wide ones of both."""
    rng = np.random.default_rng(0)
    views = (left, 0, 1), (right, 1.2, 1), (both, 0.6, 2.3)
    return scene([each for view in views for each in visitors(rng, *view, spread=0.02)], walls=WALLS)


def test_two_sides_of_a_building_are_one_landmark():
    (landmark,) = landmarks_of(two_walls(8, 8, 4))
    assert photos_of(landmark) == set(range(20))
    assert {0, 1} <= {cluster.centre // 8 for cluster in landmark.clusters}


@pytest.mark.parametrize(("wide", "landmarks"), [(4, 1), (1, 2)])
def test_one_persons_library_is_grouped_by_its_photos(wide, landmarks):
    assert len(landmarks_of(two_walls(8, 8, wide), [0] * (16 + wide))) == landmarks


@pytest.mark.parametrize(
    ("left", "right", "wide_owners"),
    [
        pytest.param(8, 6, [99], id="one photo"),
        pytest.param(3, 2, [99], id="one photo between small ones"),
        pytest.param(8, 6, [99] * 6, id="one owner's burst"),
        pytest.param(16, 14, [97, 98, 99], id="a few among many"),
    ],
)
def test_neighbours_that_share_wide_photos_stay_apart(left, right, wide_owners):
    found = landmarks_of(two_walls(left, right, len(wide_owners)), [*range(left + right), *wide_owners])
    close_ups = set(range(left + right))
    assert [photos_of(landmark) & close_ups for landmark in found] == [set(range(left)), close_ups - set(range(left))]


@pytest.mark.parametrize("shots", [1, 6])
def test_a_photo_of_two_neighbours_is_in_both_with_a_region_for_each(shots):
    rng, wide = np.random.default_rng(0), camera(x=0.6, width=2.4)
    graph = scene([wide] * shots + visitors(rng, 8, spread=0.02) + visitors(rng, 6, x=1.2, spread=0.02), walls=WALLS)
    graph.boxes[graph.ends[:, 1] < shots] = 0, 0.25, 1, 0.75  # wide photos match each other across both walls
    found = landmarks_of(graph, [99] * shots + [*range(14)])
    members = [member for landmark in found for member in landmark.members if member.photo == 0]
    for member, wall in zip(members, WALLS, strict=True):
        assert agreement(member.region, shared_box(wide, wide, [SQUARE] * 2, wall)) > 0.6
    assert sorted(member.overlap > 0 for member in members) == [False, True]


@pytest.mark.parametrize(("inside", "landmarks"), [(True, 1), (False, 2)])
def test_close_ups_with_one_link_join_a_landmark_only_as_a_part_of_it(inside, landmarks):
    rng = np.random.default_rng(0)
    cameras = visitors(rng, 8, width=2, spread=0.02) + visitors(rng, 3, x=0.7, width=0.4, spread=0.02)
    building = (-1, -1, 1 if inside else 0.4, 1)
    pairs = [*combinations(range(8), 2), *combinations(range(8, 11), 2), (0, 8)]
    assert len(landmarks_of(scene(cameras, pairs, walls=(building, (0.5, -0.2, 0.9, 0.2))))) == landmarks


def test_visitors_rank_a_landmark_above_one_with_more_photos():
    found = landmarks_of(two_walls(12, 4, 0), [0] * 12 + [1, 2, 3, 4])
    assert [photos_of(landmark) for landmark in found] == [set(range(12, 16)), set(range(12))]


def test_coarse_matches_alone_make_no_landmark():
    graph = two_walls(5, 5, 0)
    found = landmarks_of(replace(graph, exact=np.arange(len(graph.ends)) == 0))
    assert [photos_of(landmark) for landmark in found] == [set(range(5))]


@pytest.mark.parametrize("photos", [0, 1, 5])
def test_photos_without_matches_make_no_landmark(photos):
    assert landmarks_of(graph_of([SQUARE] * photos, [])) == []


@settings(max_examples=50)
@given(st.integers(0, 10**6), st.lists(st.integers(0, 7), min_size=12, max_size=12))
def test_members_have_a_region_in_their_frame_and_one_main_landmark_at_most(seed, owners):
    graph = random_scene(seed)
    members = [member for landmark in landmarks_of(graph, owners) for member in landmark.members]
    for photo, region, overlap in members:
        assert area(region) > 0
        assert region.min() > -1e-5 and (region[2:] < graph.frames[photo, 2:] + 1e-5).all()
        assert 0 <= overlap <= 1
    main = [member.photo for member in members if member.overlap]
    assert len(main) == len(set(main))


def test_the_towns_true_geometry_gives_its_buildings(town):
    walls = {wall.key: box_around(wall.outline) for building in town.buildings for wall in building.facades}
    frames = [frame(shot.size[0] / shot.size[1]) for shot in town.photos]
    cameras = [
        {key: np.diag([1, 1, np.prod(shot.size) ** 0.5]) @ h / abs(h[2, 2]) for key, h in shot.homographies.items()}
        for shot in town.photos
    ]
    matches = [
        (i, j, box, b[key] @ np.linalg.inv(a[key]), True)
        for (i, a), (j, b) in combinations(enumerate(cameras), 2)
        for key in sorted(a.keys() & b.keys())
        if (box := shared_box(a[key], b[key], (frames[i], frames[j]), walls[key])) is not None
    ]
    owners = np.unique([shot.owner for shot in town.photos], return_inverse=True)[1]
    found = [
        {name for photo in photos_of(landmark) if len(shows := town.photos[photo].shows) == 1 for name in shows}
        for landmark in landmarks_of(graph_of(frames, matches), owners)
    ]
    assert sorted(map(sorted, found)) == sorted([building.name] for building in town.buildings)
