"""Whether false names grow with the catalog: the same queries, as landmarks are added.

python -m benchmarks.false_names PHOTOS [DATA]

DATA is a data folder in which the photos are built already. The smaller catalogs are random draws of its landmarks. In
the largest, each photo that lies in no landmark is one by itself, and is scored as if it were one of POSING photos.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.accuracy import STRANGERS
from benchmarks.labels import Labelled, read_labels
from benchmarks.sites import Site
from iconoid.recognition.index import REFERENCE, Index
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import frame_of
from training.fitting import on_all_cores, read_pixels
from training.trials import Trials

DRAWS = {1 / 8: 3, 1 / 2: 2, 1: 1}  # by share of the landmarks
POSING = 8  # the mean size of a landmark; a lone photo would hardly ever be believed
LEVELS = (0.9, 0.5)


def with_lone_photos(trials: Trials) -> Index:
    index, sample = trials.index, trials.sample
    lone = sample.only(~np.isin(sample.views, index.references["view"]))
    rows = [
        (view, len(index.sizes) + number, (0, 0, *frame_of(trials.store.view(view).aspect)))
        for number, view in enumerate(lone.views.tolist())
    ]
    longer = index.extended(np.array(rows, REFERENCE), Shortlist.of(lone.embeddings.astype(np.float32)))
    longer.sizes[len(index.sizes) :] = POSING
    return longer


def false_names(trials: Trials, strangers: list[Labelled], kept: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each of LEVELS. A catalog that keeps a share of the landmarks keeps that share of the clutter."""
    allowed = trials.index.of_landmarks(kept)
    known = trials.known_with(allowed, kept.mean(), np.random.default_rng(0))
    recognizer = trials.recognizer(allowed, known, RecognitionOptions(min_score=min(LEVELS)))

    def best(photo: Labelled) -> float:
        return max((each.score for each in recognizer.recognize(read_pixels(photo.path), allowed)), default=0)

    return (np.array(on_all_cores(best, strangers))[:, None] >= LEVELS).sum(axis=0)


def main(folder: Path, data: Path | None = None) -> None:
    strangers, rng = (
        [each for each in read_labels(folder, "queries") if each.kind in STRANGERS],
        np.random.default_rng(0),
    )
    print(f"| landmarks | false names, of {len(strangers)} | at a score of {LEVELS[1]} |\n|---|---|---|")

    def report(catalogs: list[NDArray[np.bool_]]) -> None:
        counts = np.mean([false_names(trials, strangers, kept) for kept in catalogs], axis=0)
        print(f"| {catalogs[0].sum()} | {counts[0]:.2g} | {counts[1]:.2g} |", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        if data:
            shutil.copytree(data, site.data)
        else:
            site.build(folder / "collection.csv")
        trials = Trials(site, folder)
        count = len(trials.index.sizes)
        for share, draws in DRAWS.items():
            report([rng.permutation(count) < share * count for _ in range(draws)])
        trials.index = with_lone_photos(trials)
        report([np.ones(len(trials.index.sizes), bool)])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
