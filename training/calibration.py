"""Learns the weights that turn a candidate's evidence into the chance that it is right.

python -m training.calibration PHOTOS

The weights in place decide which second looks are taken, so run it twice after a change to the measures.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.sites import Site
from iconoid.recognition.recognizer import RecognitionOptions, Recognizer
from iconoid.recognition.scoring import measures
from iconoid.vision.features import Floats
from training.fitting import on_all_cores, ship
from training.trials import Trials

# In use, far more photos show a building that the catalog lacks than do in the collection. With a lower weight,
# candidates that score 0.9 to 0.95 in these trials are right less than 90% of the time.
STRANGER_WEIGHT = 3


class Sample(NamedTuple):
    photo: int
    trial: int
    row: str
    right: bool
    measures: Floats


def gather(trials: Trials) -> list[Sample]:
    thorough = RecognitionOptions(hopeless=0, certain=1)  # every candidate's keypoints are compared
    recognizer = Recognizer(trials.model, trials.index, trials.store.view, thorough)

    def samples_of(photo: int) -> list[Sample]:
        return [
            Sample(photo, number, trial.row, right, measures(each.candidate, recognizer.sizes[each.landmark], rivals))
            for number, trial in enumerate(trials.of(photo))
            for rivals in [recognizer.rivals(trial.allowed)]
            for each in recognizer.sightings(trial.pixels, trial.allowed, None)
            if (right := trials.verdict(trials.photos[photo], each.landmark)) is not None
        ]

    return [sample for samples in on_all_cores(samples_of, range(len(trials.photos))) for sample in samples]


def fit(samples: list[Sample]) -> Floats:
    """Row 0 does without the last measure, which needs keypoints."""
    values, right = np.array([each.measures for each in samples]), [each.right for each in samples]
    counts = [STRANGER_WEIGHT if each.row == "stranger" else 1 for each in samples]
    weights = np.zeros((2, values.shape[1]), np.float32)
    for row, used in enumerate((values.shape[1] - 1, values.shape[1])):
        classifier = LogisticRegression(C=100, fit_intercept=False, max_iter=5000)
        weights[row, :used] = classifier.fit(values[:, :used], right, counts).coef_[0]
    return weights


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        site.build(folder / "collection.csv")
        ship("scoring", fit(gather(Trials(site, folder))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
