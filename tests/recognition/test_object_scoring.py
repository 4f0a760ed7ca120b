from functools import partial
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest

from iconoid.recognition.candidates import Candidate
from iconoid.recognition.object_scoring import SCORINGS, merit
from iconoid.recognition.paths import Paths, shortest_paths
from iconoid.recognition.recognizer import Answerer, RecognitionOptions, Sighting
from iconoid.services.build.options import BuildOptions
from iconoid.vision.matching import Alignment
from tests.discovery.scenes import camera, scene


def aligned(inliers, pan=0.0):
    """With a square query that is so far to the right of the reference. The inliers span all that the two share."""
    first = np.linspace([max(pan, 0), 0], [min(1 + pan, 1), 1], inliers, dtype=np.float32)
    homography = np.array([[1, 0, -pan], [0, 1, 0], [0, 0, 1]])
    return Alignment(homography, first, first - np.float32([pan, 0]), np.ones(inliers), np.zeros((inliers, 2), int))


class Sighted(Answerer):
    """Landmark n is given as its size, its score, and its references' inliers. None is in another's place."""

    def __init__(self, scoring, *landmarks):
        options = RecognitionOptions(merit=partial(merit, SCORINGS[scoring]))
        super().__init__(SimpleNamespace(sizes=[size for size, _, _ in landmarks]), None, options)
        self.landmarks = landmarks

    nearest = None

    def sightings(self, *_):
        for number, (_, score, inliers) in enumerate(self.landmarks):
            comparisons = [SimpleNamespace(exact=aligned(count) if count else None) for count in inliers]
            box = np.array([number, 0, number + 1, 1])
            yield Sighting(number, score, box, Candidate(number, comparisons=comparisons), None, 1)

    def answers(self):
        return [(each.landmark, each.score) for each in self.recognize(None)]


def test_the_option_offers_every_scoring():
    assert set(get_args(BuildOptions.model_fields["scoring"].annotation)) == {"calibrated", "overlap", *SCORINGS}


@pytest.mark.parametrize(
    ("scoring", "order"), [("size", [0, 3, 2, 1]), ("voting", [1, 0, 2, 3]), ("best-match", [3, 2, 1, 0])]
)
def test_each_scoring_orders_the_answers_and_leaves_their_scores(scoring, order):
    landmarks = (90, 0.99, [10, 6, 6, 0]), (5, 0.91, [20, 15, 12]), (8, 0.97, [70]), (9, 0.95, [70])
    assert Sighted(scoring, *landmarks).answers() == [(number, landmarks[number][1]) for number in order]


@pytest.mark.parametrize("scoring", SCORINGS)
def test_no_answer_is_given_without_a_verified_match_or_below_the_least_score(scoring):
    assert Sighted(scoring, (90, 0.999, [0, 5]), (90, 0.5, [40, 40])).answers() == []


@pytest.fixture
def paths():
    """Views 10 to 13 are pans by a quarter, and 14 matches nothing. 13 matches 10 only through the two between."""
    graph = scene([camera(x) for x in (0, 0.25, 0.5, 0.6, 9)], [(1, 0), (1, 2), (3, 2)])
    return Paths(shortest_paths(graph, np.arange(10, 15), [np.array([0, 3, 2, 1, 4])]))


@pytest.mark.parametrize(
    ("view", "pan", "overlap"),
    [(10, 0, 1), (10, 0.5, 0.5), (11, 0.25, 0.5), (12, 0.25, 0.25), (13, 0, 0.4), (13, 0.6, 0), (14, 0, 0), (7, 0, 0)],
)
def test_a_match_is_carried_to_the_iconoid(paths, view, pan, overlap):
    assert paths.overlap(view, aligned(20, pan), 1) == pytest.approx(overlap, abs=0.015)


def test_the_shortest_path_is_taken_and_the_best_of_a_photos_iconoids():
    """From 3, the path through 2 is shorter than that through 1 and 4, but 2 shows only half of what the others do."""
    graph = scene([camera(x) for x in (0, 0, 0.5, 0, 0)], [(0, 2), (2, 3), (0, 1), (1, 4), (4, 3)])
    clusters = [np.arange(5), np.array([4, 3])]
    found = [
        Paths(shortest_paths(graph, np.arange(5), clusters[:count])).overlap(3, aligned(20), 1) for count in (1, 2)
    ]
    assert found == pytest.approx([0.5, 1], abs=0.015)
