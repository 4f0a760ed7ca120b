import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.errors import InvalidInput
from iconoid.geo import EARTH_RADIUS, Position, median_position, metres_between, position_from

positions = st.builds(Position, st.floats(-90, 90), st.floats(-180, 180))
DEGREE = EARTH_RADIUS * math.pi / 180


@pytest.mark.parametrize(
    ("a", "b", "metres"),
    [
        pytest.param((51.5074, -0.1278), (48.8566, 2.3522), 343_560, id="London to Paris"),
        pytest.param((60, 10), (60, 10.00002), DEGREE / 100_000, id="a step"),
        pytest.param((0, 179.5), (0, -179.5), DEGREE, id="the date line"),
        pytest.param((89, 0), (89, 180), 2 * DEGREE, id="the pole"),
        pytest.param((33, 20), (-33, -160), 180 * DEGREE, id="antipodes"),
    ],
)
def test_known_distances_hold_both_ways_and_in_arrays(a, b, metres):
    assert metres_between(a, b) == pytest.approx(metres, rel=1e-4)
    assert metres_between([b, a], a) == pytest.approx([metres, 0], rel=1e-4)


def test_the_median_lies_on_the_date_line_between_photos_on_both_sides():
    around = [Position(-16.8 + north, east) for north in (-0.001, 0.001) for east in (179.999, -179.999)]
    assert metres_between(median_position(around), (-16.8, 180)) < 1


@given(positions, st.lists(positions, max_size=4))
def test_a_minority_of_strays_does_not_move_the_median(place, strays):
    assert metres_between(median_position([*strays, *[place] * 6]), place) < 1


@given(st.integers(0, 10**6), st.integers(2, 12))
def test_no_nearby_point_is_much_closer_to_all_than_the_median(seed, count):
    rng = np.random.default_rng(seed)
    photos = rng.normal((48.85, 2.29), 0.002, (count, 2))
    rivals = rng.normal(photos.mean(axis=0), 0.001, (200, 1, 2))
    total = metres_between(photos, median_position(photos)).sum()
    assert total < 1.01 * metres_between(photos, rivals).sum(axis=1).min()


def test_only_a_missing_pair_or_two_zeros_mean_no_position():
    assert position_from(None, None) is position_from(0, 0) is None
    for pair in (0, 9), (51, 0), (-90, 180):
        assert position_from(*pair) == pair


@pytest.mark.parametrize(
    ("pair", "cause"),
    [((1, None), "together"), ((91, 0), "latitude"), ((0, -181), "longitude"), ((math.nan, 1), "latitude")],
)
def test_impossible_positions_are_refused(pair, cause):
    with pytest.raises(InvalidInput, match=cause):
        position_from(*pair)
