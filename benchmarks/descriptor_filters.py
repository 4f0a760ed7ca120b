"""How far down the first right photo ranks under each descriptor filter, beside none and beside random ones.

python -m benchmarks.descriptor_filters PHOTOS DATA FOLDER

DATA is a data folder in which PHOTOS/collection.csv has just been built with engine=words. Indexes and ranks are kept
in FOLDER, so that a second run only takes the times again.
"""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from benchmarks.labels import Labelled, read_labels
from iconoid.catalog.collections import DEFAULT, get_collection
from iconoid.catalog.photos import photos_by_number
from iconoid.retrieval.filters import DescriptorFilter
from iconoid.retrieval.rankings import RANKINGS
from iconoid.retrieval.word_index import WordIndex
from iconoid.services.build.filtering import sample_inliers
from iconoid.services.build.state import load_graph, load_nodes
from iconoid.services.build.words import load_bags, load_vocabulary
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.vision.features import KEYPOINT_AREA, Keypoints
from iconoid.vision.picture import decode
from iconoid.vision.plain import PlainView
from iconoid.vision.tiles import WORKING_AREA

DEPTH = 100  # a query without a right photo among these is a miss
TIMED = 12  # queries


class Variant(NamedTuple):
    method: str | None = None
    share: float = 0.25  # 0 keeps the best cluster alone, as the paper does
    on_query: bool = False
    scale: float = 1
    random: bool = False

    def __str__(self) -> str:
        notes = [", best cluster"] * (not self.share) + [", on the query"] * self.on_query
        notes += [f", query at {self.scale}x"] * (self.scale != 1)
        return "random, of that size" if self.random else (self.method or "none") + "".join(notes)


FILTERED = [
    *(Variant(method) for method in ("findit", "mssc", "lpp-svm")),
    Variant("mssc", share=0),
    Variant("mssc", on_query=True),
]
VARIANTS = [
    Variant(),
    Variant(scale=0.7),
    Variant(scale=1.5),
    *(each._replace(random=random) for each in FILTERED for random in (False, True)),
]


def mean_rank(ranks: Sequence[int]) -> float:
    """A miss has the rank 0 and is left out, as in the paper."""
    return fmean([rank for rank in ranks if rank] or [np.nan])


class Bench:
    def __init__(self, photos: Path, data: Path, folder: Path) -> None:
        installation, self._folder = Installation.open(Settings(data_dir=data)), folder
        with installation.database.read() as connection:
            self._build = Assignment(installation, DEFAULT, "", get_collection(connection, DEFAULT).published, {}, None)
            nodes = load_nodes(self._build)
            rows = photos_by_number(connection, nodes.photos["photo"].tolist())
        labels = {
            hashlib.sha256(each.path.read_bytes()).hexdigest(): each for each in read_labels(photos, "collection")
        }
        self._shown = {node: labels[rows[photo].sha256].landmarks for photo, node, _ in nodes.photos.tolist()}
        self._views, self._store = nodes.views, FeatureStore(installation, nodes.views.tolist())
        self._queries = [each for each in read_labels(photos, "queries") if each.kind == "known"]
        self._sample = cache(lambda: sample_inliers(load_graph(self._build), self._keypoints))
        self._filter = cache(lambda method, share: DescriptorFilter.learn(method, *self._sample(), share))

    def row(self, variant: Variant) -> str:
        indexes = {ranking: self._index(variant, ranking) for ranking in RANKINGS}

        def measure() -> bytes:
            ranks = {name: list(self._ranks(variant, index, self._queries)) for name, index in indexes.items()}
            return json.dumps(ranks | {"kept": self._share(variant)}).encode()

        found, cells = json.loads(self._kept(f"{tuple(variant)}.json", measure)), []
        for ranking, index in indexes.items():
            list(self._ranks(variant, index, self._queries[:TIMED]))  # their keypoints are not timed
            start = time.process_time()
            list(self._ranks(variant, index, self._queries[:TIMED]))
            milliseconds, ranks = (time.process_time() - start) * 1000 / TIMED, found[ranking]
            cells.append(f"{mean_rank(ranks):.1f} | {ranks.count(0)} | {milliseconds:.0f}")
        return f"| {variant} | {found['kept']:.0%} | {' | '.join(cells)} |"

    def _ranks(self, variant: Variant, index: WordIndex, queries: list[Labelled]) -> Iterator[int]:
        for query in queries:
            rows = index.search(index.query(_keypoints_of(query.path, variant.scale)), DEPTH)[1]
            yield next((rank for rank, row in enumerate(rows.tolist(), 1) if self._shown[row] & query.allowed), 0)

    def _index(self, variant: Variant, ranking: str) -> WordIndex:
        on_index = variant if variant.method and not variant.on_query else Variant()
        holding = ranking if RANKINGS[ranking].by_words else "brute-vote"  # both votings search the same

        def make() -> bytes:
            build, keeps = self._build, on_index.method and self._chosen(on_index).keeps
            parts = self._views, load_vocabulary(build), load_bags(build)
            return WordIndex.of(
                *parts, lambda n: self._store.view(n).keypoints().descriptors, holding, keeps
            ).to_bytes()

        index = WordIndex.from_bytes(self._kept(f"{tuple(on_index)}-{holding}.npz", make))
        return replace(index, ranking=ranking, query_filter=self._chosen(variant) if variant.on_query else None)

    def _chosen(self, variant: Variant) -> "DescriptorFilter | Chance":
        return Chance(self._share(variant)) if variant.random else self._filter(variant.method, variant.share)

    def _share(self, variant: Variant) -> float:
        if not variant.method:
            return 1
        some = np.concatenate([self._keypoints(node).descriptors for node in range(0, len(self._views), 10)])
        return float(self._filter(variant.method, variant.share).keeps(some).mean())

    def _keypoints(self, node: int) -> Keypoints:
        return self._store.view(int(self._views[node])).keypoints()

    def _kept(self, name: str, make: Callable[[], bytes]) -> bytes:
        if not (path := self._folder / name).exists():
            path.write_bytes(make())
        return path.read_bytes()


class Chance:
    def __init__(self, share: float) -> None:
        self._share, self._rng = share, np.random.default_rng(0)

    def keeps(self, descriptors: np.ndarray) -> np.ndarray:
        return self._rng.random(len(descriptors)) < self._share


@cache
def _keypoints_of(path: Path, scale: float) -> Keypoints:
    return PlainView(decode(path.read_bytes(), WORKING_AREA).pixels, KEYPOINT_AREA * scale**2).keypoints()


def main(photos: Path, data: Path, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    bench = Bench(photos, data, folder)
    print("| filter | kept |", *(f"{ranking}: rank | misses | ms |" for ranking in RANKINGS))
    print("|---" * (2 + 3 * len(RANKINGS)) + "|")
    for variant in VARIANTS:
        print(bench.row(variant), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
