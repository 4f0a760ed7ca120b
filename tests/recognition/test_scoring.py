"""What raises and lowers a score, with the weights that ship."""

import numpy as np
import pytest

from iconoid.discovery.graph import MatchGraph
from iconoid.recognition.candidates import SURE, Candidate, Comparison
from iconoid.recognition.grips import FIRMEST, USUAL, grips_in
from iconoid.recognition.scoring import dilution, log_odds
from iconoid.vision.matching import Alignment
from iconoid.vision.parameters import learned


def odds(cosine, inliers=0, grip=USUAL, photos=20, searched=8, witnesses=()):
    def comparison(count):
        return Comparison(0, None, None, cosine, None, exact=Alignment(None, None, None, np.ones(count), None))

    candidate = Candidate(0, crowd=0.15, searched=searched, grips=[grip])
    candidate.comparisons = [comparison(inliers) for _ in range(min(photos, 8))]
    candidate.witnesses = list(map(comparison, witnesses))
    return log_odds(learned("scoring"), candidate, photos)


def test_likeness_alone_names_only_a_popular_landmark_that_keypoints_seldom_match():
    assert odds(0.6, grip=10) > SURE
    assert odds(0.8, grip=FIRMEST) < SURE
    assert odds(0.7, photos=4) < SURE < odds(0.98, photos=1, searched=1)
    assert odds(0.6, inliers=15, grip=FIRMEST, photos=4) > SURE


def test_a_witness_counts_with_its_inliers():
    assert odds(0.35) == odds(0.35, witnesses=[5]) < SURE < odds(0.35, witnesses=[15])


def test_a_landmark_with_thousands_of_photos_must_be_more_alike():
    assert odds(0.45, searched=2) == odds(0.45, searched=16) > odds(0.45, searched=100) > odds(0.45, searched=5000)
    assert odds(0.8, searched=5000) == odds(0.8)


def test_ten_times_the_landmarks_need_ten_times_the_odds():
    assert dilution(np.array([100_000, 5, 2])) == 0
    assert dilution(np.full(1000, 8)) - dilution(np.full(100, 8)) == pytest.approx(-np.log(10))


def test_a_grip_is_the_best_exact_match():
    ends, strengths = np.array([[0, 1], [1, 2], [2, 3], [0, 2]]), np.array([900, 40, 99, 12], np.float32)
    graph = MatchGraph(np.zeros((5, 4)), ends, None, None, np.array([True, True, False, True]), strengths)
    grips = grips_in(graph, views=np.array([50, 40, 30, 20, 10]))
    assert grips([50, 30, 20, 10, 99]) == [FIRMEST, 40, 0, USUAL, USUAL]
