"""The engine of Weyand (2016, ch. 3), which needs no model: keypoints, visual words and an inverted file."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from iconoid.catalog.builds import get_build
from iconoid.recognition.word_recognizer import WordRecognizer
from iconoid.retrieval.bags import Bag
from iconoid.retrieval.inverted_file import InvertedFile
from iconoid.retrieval.neighbours import Rows, Search
from iconoid.retrieval.word_index import WordIndex, by_words
from iconoid.services.build.filtering import learn_filter
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.state import load_nodes, options_of, save
from iconoid.services.build.words import load_bags, load_vocabulary
from iconoid.services.engines.engine import Answering, Finder
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.storage import layout
from iconoid.vision.features import Pixels, View
from iconoid.vision.fingerprint import plain_fingerprint
from iconoid.vision.plain import PlainView

WORDS = "words.npz"


class WordsEngine:
    downloads = False
    files: tuple[str, ...] = (WORDS,)

    def fingerprint(self) -> str:
        return plain_fingerprint()

    def fetch(self, settings: Settings) -> None:
        pass

    def view(self, installation: Installation, pixels: Pixels) -> View:
        return PlainView(pixels)

    def search(self, assignment: Assignment) -> Search:
        return by_words(load_bags(assignment), load_vocabulary(assignment).size)

    def finder(self, assignment: Assignment, nodes: Rows) -> Finder:
        vocabulary, bags = load_vocabulary(assignment), load_bags(assignment)
        words = WordIndex(nodes, vocabulary, InvertedFile.of(bags.among(nodes), bags.idf(vocabulary.size)))
        return lambda view, count: nodes[words.search(words.query(view.keypoints()), count)[1]]

    def write_files(self, assignment: Assignment) -> None:
        """Of all nodes, in a landmark or not, since similar photos are sought in it too."""
        views, options = load_nodes(assignment).views, options_of(assignment)
        store = FeatureStore(assignment.installation, views.tolist())
        chosen = learn_filter(assignment, lambda node: store.view(int(views[node])).keypoints())
        words = WordIndex.of(
            views,
            load_vocabulary(assignment),
            load_bags(assignment),
            lambda number: store.view(number).keypoints().descriptors,
            options.ranking,
            chosen.keeps if chosen and options.filter_side != "query" else None,
        )
        save(
            assignment,
            WORDS,
            replace(words, query_filter=None if options.filter_side == "index" else chosen).to_bytes(),
        )

    def scrub_files(self, installation: Installation, collection: str, build: str, left: NDArray[np.int64]) -> None:
        key = layout.build_file(collection, build, WORDS)
        words = WordIndex.from_bytes(installation.storage.get(key))
        installation.storage.put(key, words.only(np.isin(words.views, left)).to_bytes())

    def answering(self, installation: Installation, collection: str, build: str) -> Answering:
        with installation.database.read() as connection:
            options = BuildOptions(**get_build(connection, collection, build).options)
        words = WordIndex.from_bytes(installation.mapped(layout.build_file(collection, build, WORDS)))
        store = FeatureStore(installation, [])

        @cache
        def bag(number: int) -> Bag:
            keypoints = store.view(number).keypoints()
            return Bag.of(words.vocabulary.words(keypoints.descriptors), keypoints)

        return partial(WordRecognizer, words, bag, options.query_scale)
