"""Whether false names grow with the catalog: the same queries, as landmarks are added.

python -m benchmarks.false_names PHOTOS [DATA]

DATA is a data folder in which the photos are built already. The smaller catalogs are random draws of its landmarks. In
the largest, each photo that lies in no landmark poses as one.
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
POSING, SEARCHED = 8, 4  # the photos of a mean landmark, and those that compaction keeps
LEVELS = (0.9, 0.5)


def with_posers(trials: Trials) -> tuple[Index, NDArray[np.bool_]]:
    """Also its searched references. All a poser's are one photo, so a lookalike gets all their votes."""
    index = trials.index
    lone = trials.sample.only(~np.isin(trials.sample.views, index.references["view"]))
    rows = [
        (view, len(index.sizes) + number, (0, 0, *frame_of(trials.store.view(view).aspect)))
        for number, view in enumerate(lone.views.tolist())
    ]
    shortlist = Shortlist.of(lone.embeddings.astype(np.float32).repeat(POSING, axis=0))
    searched = np.append(np.ones(len(index.references), bool), np.tile(np.arange(POSING) < SEARCHED, len(rows)))
    return index.extended(np.array(rows, REFERENCE).repeat(POSING), shortlist), searched


def counts(trials: Trials, queries: list[Labelled], allowed: NDArray[np.bool_], share: float) -> NDArray[np.int64]:
    """False names at each of LEVELS, and right ones. The catalog keeps that share of the clutter."""
    known = trials.known_with(allowed, share, np.random.default_rng(0))
    recognizer = trials.recognizer(allowed, known, RecognitionOptions(min_score=min(LEVELS)))

    def judge(photo: Labelled) -> list[bool]:
        found = recognizer.recognize(read_pixels(photo.path), allowed)
        score, landmark = (found[0].score, found[0].landmark) if found else (0, 0)
        right = score >= LEVELS[0] and landmark < len(trials.names) and trials.names[landmark] in photo.allowed
        return [*(photo.kind in STRANGERS and score >= level for level in LEVELS), right]

    return np.sum(on_all_cores(judge, queries), axis=0)


def main(folder: Path, data: Path | None = None) -> None:
    queries, rng = read_labels(folder, "queries"), np.random.default_rng(0)
    strangers = [each for each in queries if each.kind in STRANGERS]
    print(f"| landmarks | false names, of {len(strangers)} | at a score of {LEVELS[1]} | known, right |")
    print("|---|---|---|---|")

    def report(catalogs: list[NDArray[np.bool_]], share: float = 1) -> None:
        asked = queries if share == 1 else strangers
        *false, right = np.mean([counts(trials, asked, allowed, share) for allowed in catalogs], axis=0)
        known = f"{right / (len(queries) - len(strangers)):.1%}" if share == 1 else ""
        print(f"| {trials.index.present(catalogs[0]).sum()} | {false[0]:.2g} | {false[1]:.2g} | {known} |", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        if data:
            shutil.copytree(data, site.data)
        else:
            site.build(folder / "collection.csv")
        trials = Trials(site, folder)
        count = len(trials.index.sizes)
        for share, draws in DRAWS.items():
            report([trials.index.of_landmarks(rng.permutation(count) < share * count) for _ in range(draws)], share)
        trials.index, searched = with_posers(trials)
        report([searched])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
