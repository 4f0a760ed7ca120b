"""A candidate's evidence to the log-odds that it is right, by logistic regression (training/calibration.py)."""

import math

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.candidates import SURE, Candidate
from iconoid.vision.boxes import area
from iconoid.vision.features import Floats
from iconoid.vision.windows import WINDOWS

_CHANCE_INLIERS = 6  # any four points fit a homography, and two rows of windows find a couple more
_OF_ONE_KIND = 0.5  # any two vaults or snowy peaks can be more alike than this, so more likeness proves no more,
_COPIES = 0.85  # up to that of a copy, which is believed even if it has no keypoints
_POPULAR = 20  # photos; more make a landmark no likelier
_FITTED_CATALOG = 400  # photos, counting _POPULAR of a landmark at most, in the catalog that the weights are fitted on
_FITTED_UP_TO = 16  # searched references of one landmark, among those that the weights are fitted on
_STRANGERS_SPREAD = 0.1  # of a stranger's cosines with a landmark's references


def measures(candidate: Candidate, photos: int) -> Floats:
    """`photos` is the size of its landmark."""
    likeness = candidate.likeness - _flattery(candidate.searched)
    values = [
        1,
        np.interp(likeness, [-1, _OF_ONE_KIND, _COPIES, 1], [-1, _OF_ONE_KIND, _OF_ONE_KIND, 1]),
        math.log(area(WINDOWS[candidate.window])),  # the best of many parts flatters, and a small one may be all sky
        math.log(candidate.share),
        math.log(min(photos, _POPULAR)),
        candidate.crowd,  # the more landmarks look like the picture, the less one of them stands out
        sum(math.log(10 + inliers) for inliers in candidate.grips) / len(candidate.grips),
        math.log1p(sum(max(0, each.exact.strength - _CHANCE_INLIERS) for each in candidate.evidence if each.exact)),
    ]
    return np.array(values, np.float32)


def _flattery(references: int) -> float:
    """The best of many cosines rises as the largest of so many normal draws does, for a stranger too."""
    largest, fitted = (math.sqrt(2 * math.log(count)) for count in (max(references, _FITTED_UP_TO), _FITTED_UP_TO))
    return _STRANGERS_SPREAD * (largest - fitted)


def log_odds(weights: Floats, candidate: Candidate, photos: int, prior: float = 0) -> float:
    """Until its keypoints are compared, they count as having failed.

    The last weight lowers the odds that fall short of SURE. The others are fitted on photos that were made hard, and in
    use a doubtful photo is far more often a stranger's than a hard one.
    """
    odds = prior + float(weights[:-1] @ measures(candidate, photos))
    return min(odds, SURE + float(weights[-1]) * (odds - SURE))


def dilution(sizes: NDArray[np.int64]) -> float:
    """Log-odds to add in a catalog whose landmarks have so many photos.

    Ten times the landmarks give a stranger ten times the chances to look like one, so each needs ten times the odds.
    """
    return -math.log(max(1, np.minimum(sizes, _POPULAR).sum() / _FITTED_CATALOG))


def probability(odds: float) -> float:
    return (1 + math.tanh(odds / 2)) / 2
