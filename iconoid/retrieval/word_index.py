"""What a build of the words engine searches: a vocabulary, and an inverted file of its views."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.retrieval.arrays import arrays_in, npz_of
from iconoid.retrieval.bags import Bag, Bags
from iconoid.retrieval.filters import DescriptorFilter
from iconoid.retrieval.inverted_file import InvertedFile
from iconoid.retrieval.neighbours import Rows, Search
from iconoid.retrieval.rankings import RANKINGS
from iconoid.retrieval.vocabulary import Vocabulary, VocabularyOptions
from iconoid.vision.features import KEYPOINT_DIMENSIONS, Floats, Keypoints

Keeps = Callable[[Floats], NDArray[np.bool_]]  # which descriptors pass a filter


@dataclass(frozen=True)
class WordIndex:
    views: Rows  # the caller's number for each row
    vocabulary: Vocabulary
    file: InvertedFile
    ranking: str = "tf-idf"
    query_filter: DescriptorFilter | None = None

    @classmethod
    def of(
        cls,
        views: Rows,
        vocabulary: Vocabulary,
        bags: Bags,
        descriptors: Callable[[int], Floats],
        ranking: str = "tf-idf",
        keeps: Keeps | None = None,
    ) -> "WordIndex":
        """`descriptors` gives those of a view by its number, and is called only for a filter or for voting."""
        held = [np.empty((0, KEYPOINT_DIMENSIONS), np.float32)]
        if keeps or not RANKINGS[ranking].by_words:
            kept = []
            for row, own in enumerate(map(descriptors, views.tolist())):
                keep = keeps(own) if keeps else np.ones(len(own), bool)
                kept.append(bags.bag(row).only(keep))
                held += [] if RANKINGS[ranking].by_words else [own[keep]]
            bags = Bags.of(kept)
        if not RANKINGS[ranking].by_words:
            vocabulary = Vocabulary.of_each(np.concatenate(held), VocabularyOptions())
            bags = replace(bags, words=np.arange(vocabulary.size, dtype=np.int32))
        return cls(views, vocabulary, InvertedFile.of(bags, bags.idf(vocabulary.size)), ranking)._trimmed()

    def to_bytes(self) -> bytes:
        arrays = {"views": self.views, "ranking": self.ranking} | self.vocabulary.to_arrays()
        for name, part in ("file", vars(self.file)), ("filter", self.query_filter and self.query_filter.to_arrays()):
            arrays |= {f"{name}.{key}": value for key, value in (part or {}).items()}
        return npz_of(**arrays)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "WordIndex":
        arrays = arrays_in(data)

        def part(name: str) -> dict[str, Any]:
            return {key.removeprefix(name): value for key, value in arrays.items() if key.startswith(name)}

        query_filter = DescriptorFilter.from_arrays(part("filter.")) if part("filter.") else None
        file = InvertedFile(**part("file."))
        return cls(arrays["views"], Vocabulary.from_arrays(arrays), file, str(arrays["ranking"]), query_filter)

    def only(self, rows: NDArray[np.bool_]) -> "WordIndex":
        """With nothing left of the others, nor of the words that only they had."""
        return replace(self, file=self.file.only(rows))._trimmed()

    def query(self, keypoints: Keypoints) -> Bag:
        if self.query_filter:
            keep = self.query_filter.keeps(keypoints.descriptors)
            keypoints = Keypoints(*(part[keep] for part in keypoints))
        return Bag.of(self.vocabulary.nearest(keypoints.descriptors, RANKINGS[self.ranking].nearest), keypoints)

    def search(self, query: Bag, count: int, allowed: NDArray[np.bool_] | None = None) -> tuple[Floats, Rows]:
        return self.file.search(query, count, RANKINGS[self.ranking], allowed)

    def _trimmed(self) -> "WordIndex":
        return replace(self, vocabulary=self.vocabulary.without(np.flatnonzero(np.diff(self.file.starts) == 0)))


def by_words(bags: Bags, size: int) -> Search:
    """A build's search for pairs to compare. `size` is the vocabulary's."""
    idf = bags.idf(size)

    def search(asking: Rows, among: Rows, depth: int) -> tuple[Floats, Rows]:
        file = InvertedFile.of(bags.among(among), idf)
        scores, rows = np.zeros((len(asking), depth), np.float32), np.full((len(asking), depth), -1)
        for place, row in enumerate(asking.tolist()):
            best, found = file.search(bags.bag(row), depth, RANKINGS["tf-idf"])
            scores[place, : len(found)], rows[place, : len(found)] = best, among[found]
        return scores, rows

    return search
