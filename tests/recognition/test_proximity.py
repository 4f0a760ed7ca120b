import numpy as np
import pytest

from iconoid.geo import Position
from iconoid.recognition.proximity import ProximityOptions, proximity_odds

OPTIONS = ProximityOptions(near=300, far=5000, advantage=1)
DEGREE = 111_195  # metres of latitude


def odds_at(metres, accuracy=0.0, radius=0.0):
    positions = np.array([(48 + distance / DEGREE, 2) for distance in metres]).reshape(-1, 2)
    return proximity_odds(positions, np.full(len(metres), radius), Position(48, 2), accuracy, OPTIONS).tolist()


def test_the_advantage_is_full_when_near_fades_and_then_rules_out():
    assert odds_at([0, 299, (300 * 5000) ** 0.5, 4999, 5001]) == pytest.approx([1, 1, 0.5, 0, -np.inf], abs=1e-3)


@pytest.mark.parametrize("radius", [0, np.nan])
def test_a_landmark_without_a_position_is_neither_favoured_nor_ruled_out(radius):
    assert odds_at([np.nan], radius=radius) == [0]


def test_a_vague_fix_favours_little_and_rules_out_only_the_very_far():
    assert odds_at([0, 80_000, 100_000], accuracy=30_000) == pytest.approx([0.01, 0.01, -np.inf])


def test_a_landmark_that_is_photographed_from_afar_reaches_further():
    assert odds_at([12_000, 25_000], radius=5000) == [1, -np.inf]


def test_the_date_line_is_no_distance():
    positions = np.array([(-16.8, -179.999), (-16.8, 0.001)])
    assert proximity_odds(positions, np.zeros(2), Position(-16.8, 179.999), 0, OPTIONS).tolist() == [1, -np.inf]


def test_no_landmarks_give_no_odds():
    assert odds_at([]) == []
