"""A candidate's evidence to the log-odds that it is right, by logistic regression (training/calibration.py)."""

import math

import numpy as np

from iconoid.recognition.candidates import Candidate
from iconoid.vision.features import Floats

UNVERIFIED = 5  # of the measures, those that need only embeddings
_CHANCE_INLIERS = 6  # any four points fit a homography, and two rows of windows find a couple more
_POPULAR = 20  # photos; more make a landmark no likelier


def measures(candidate: Candidate, photos: int) -> Floats:
    """`photos` is the size of its landmark."""
    comparisons = candidate.comparisons
    values = [
        1,
        candidate.likeness,
        candidate.window > 0,  # the best of many windows flatters
        math.log(min(photos, _POPULAR)),
        candidate.crowd,  # it rises with the best stranger's cosine as a catalog grows, and so raises the bar
        math.log1p(sum(max(0, each.exact.strength - _CHANCE_INLIERS) for each in comparisons if each.exact)),
        # It counts against: where the layouts agree and the keypoints do not, the two are lookalikes.
        math.log1p(sum(each.coarse.strength for each in comparisons if each.coarse)),
    ]
    return np.array(values, np.float32)


def log_odds(weights: Floats, candidate: Candidate, photos: int) -> float:
    """Row 0 of the weights is for a candidate whose keypoints were not compared, and row 1 for one whose were."""
    return float(weights[int(candidate.verified)] @ measures(candidate, photos))


def probability(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
