"""Learns the weights that turn the words engine's inliers into the chance that a candidate is right.

python -m training.word_scoring PHOTOS
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.recognition.word_recognizer import measures
from iconoid.services.recognizing import Recognition
from iconoid.vision.features import Floats
from iconoid.vision.plain import PlainView
from iconoid.vision.tiles import tiles_in
from training.fitting import read_pixels, ship
from training.trials import SAME_PICTURE, Trials

STRANGER_WEIGHT = 3  # in use, far more photos show a building that the catalog lacks than do in the collection


def samples(site: Site, folder: Path) -> Iterator[tuple[Floats, bool, int]]:
    """Measures, rightness and weight. Each photo is asked with itself hidden, and again with its landmark hidden."""
    trials, installation = Trials(site, folder), site.open()
    searchable = Recognition(installation).prepare(DEFAULT)[1]
    references = searchable.index.references
    embeddings = searchable.store.heads(references["view"].tolist())[1]
    for photo in trials.photos:
        pixels = read_pixels(photo.path)
        query = PlainView(tiles_in(pixels)[0].cut(pixels))
        verdicts = [trials.verdict(photo, landmark) for landmark in range(references["landmark"].max() + 1)]
        unseen = embeddings @ query.embedding < SAME_PICTURE
        wrong = np.array([verdict is False for verdict in verdicts])[references["landmark"]]
        for allowed, weight in [(unseen, 1), (unseen & wrong, STRANGER_WEIGHT)][: 1 + bool(photo.landmarks)]:
            for each in searchable.recognizer.candidates(query, allowed):
                if (right := verdicts[each.landmark]) is not None:
                    yield measures(each), right, weight


def fit(values: list[Floats], right: list[bool], weights: list[int]) -> Floats:
    classifier = LogisticRegression(C=100, fit_intercept=False, max_iter=5000).fit(np.array(values), right, weights)
    return classifier.coef_[0].astype(np.float32)


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        site.build(folder / "collection.csv", "engine=words")
        ship("word_scoring", fit(*map(list, zip(*samples(site, folder), strict=True))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
