"""Learns the weights that turn a candidate's evidence into the chance that it is right.

python -m training.calibration PHOTOS

The weights in place decide which second looks are taken, so run it twice after a change to the measures.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from benchmarks.sites import Site
from iconoid.recognition.candidates import SURE
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.recognition.scoring import measures
from iconoid.vision.features import Floats
from training.fitting import on_all_cores, ship
from training.trials import Trials

# A small catalog keeps the photo's own landmark in half its trials, which is far more than its share of the world.
LUCKY_WEIGHT = 0.15
# So that the weights are fitted beyond where they act.
THOROUGH = RecognitionOptions(hopeless=0.15, long_shot=-np.inf, certain=0.9995, beyond_doubt=1)


class Sample(NamedTuple):
    photo: int
    trial: int
    row: str
    right: bool
    measures: Floats

    @property
    def weight(self) -> float:
        return LUCKY_WEIGHT if self.row == "few" and self.right else 1


def samples_of(trials: Trials, photo: int) -> list[Sample]:
    sizes = trials.index.sizes
    return [
        Sample(photo, number, trial.row, right, measures(each.candidate, sizes[each.landmark]))
        for number, trial in enumerate(trials.of(photo))
        for each in trials.recognizer(trial.allowed, trial.known, THOROUGH).sightings(trial.pixels, trial.allowed, None)
        if each.candidate.verified and (right := trials.verdict(trials.photos[photo], each.landmark)) is not None
    ]


def fit(samples: list[Sample]) -> Floats:
    """Only a trial's best candidate can be its answer. The many others would drown what tells lookalikes apart."""
    rough = regress(samples)
    best = {(each.photo, each.trial): each for each in sorted(samples, key=lambda each: rough @ each.measures)}
    weights = regress(list(best.values()))
    natural = [each for each in best.values() if each.row in ("plain", "stranger")]
    return np.append(weights, steepness(natural, weights)).astype(np.float32)


def steepness(samples: list[Sample], weights: Floats) -> float:
    """The factor on a shortfall from SURE that fits these samples best."""
    shortfalls = np.minimum(0, np.array([each.measures for each in samples]) @ weights - SURE)
    signs = np.where([each.right for each in samples], -1, 1)
    return minimize_scalar(lambda factor: np.logaddexp(0, signs * (SURE + factor * shortfalls)).sum(), (1, 2)).x


def regress(samples: list[Sample]) -> Floats:
    values, right, counts = zip(*((each.measures, each.right, each.weight) for each in samples), strict=True)
    return LogisticRegression(C=100, fit_intercept=False, max_iter=5000).fit(np.array(values), right, counts).coef_[0]


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        site.build(folder / "collection.csv")
        trials = Trials(site, folder)
        samples = on_all_cores(lambda photo: samples_of(trials, photo), range(len(trials.photos)))
        ship("scoring", fit([sample for each in samples for sample in each]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
