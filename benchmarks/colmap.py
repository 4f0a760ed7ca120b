"""COLMAP (Schönberger and Frahm 2016) doing our job on one thread: SIFT, a vocabulary index, verified matches."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pycolmap

from benchmarks.labels import read_labels

CANDIDATES = 20  # verified for each photo
WORDS = 8192


class ColmapCost(NamedTuple):
    """Processor seconds a photo. Building and answering both take all three. Learning the vocabulary is not counted."""

    features: float
    indexing: float
    matching: float


def colmap_cost(folder: Path, first_octave: int, every: int = 1) -> ColmapCost:
    """`first_octave` is -1 by default, and 0 at COLMAP's fastest."""
    with tempfile.TemporaryDirectory() as scratch:
        return _cost(folder, Path(scratch), first_octave, every)


def _cost(folder: Path, scratch: Path, first_octave: int, every: int) -> ColmapCost:
    pycolmap.logging.minloglevel = 2
    collection, queries = (
        [each.path.relative_to(folder).as_posix() for each in read_labels(folder, part)[::every]]
        for part in ("collection", "queries")
    )
    database, vocabulary, wanted = scratch / "colmap.db", scratch / "vocabulary.bin", scratch / "queries.txt"
    spent: list[float] = []

    @contextmanager
    def timed() -> Iterator[None]:
        start = time.process_time()
        yield
        spent.append(time.process_time() - start)

    options = pycolmap.FeatureExtractionOptions(num_threads=1)
    options.sift.first_octave = first_octave
    with timed():
        pycolmap.extract_features(database, folder, collection + queries, extraction_options=options)
    _learn_vocabulary(database, set(collection), vocabulary)
    # Every call indexes all photos first, so a call with one query measures the indexing.
    for names in (queries[:1], queries[1:]):
        wanted.write_text("".join(f"{name}\n" for name in names))
        pairing = pycolmap.VocabTreePairingOptions(
            vocab_tree_path=vocabulary, match_list_path=wanted, num_images=CANDIDATES, num_threads=1
        )
        with timed():
            pycolmap.match_vocabtree(database, pycolmap.FeatureMatchingOptions(num_threads=1), pairing)
    photos = len(collection) + len(queries)
    return ColmapCost(spent[0] / photos, spent[1] / photos, (spent[2] - spent[1]) / (len(queries) - 1))


def _learn_vocabulary(database: Path, names: set[str], target: Path) -> None:
    with pycolmap.Database.open(database) as opened:
        numbers = [image.image_id for image in opened.read_all_images() if image.name in names]
        sample = np.vstack([np.array(opened.read_descriptors(number).to_float().data[::8]) for number in numbers])
    index = pycolmap.VisualIndex.create(128, 64)
    options = index.BuildOptions(num_visual_words=WORDS, num_iterations=8, num_rounds=1)
    index.build(options, pycolmap.FeatureDescriptorsFloat(pycolmap.FeatureExtractorType.SIFT, sample))
    index.write(target)
