"""The default engine: a network's embeddings and patches, with keypoints."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.network_recognizer import NetworkRecognizer
from iconoid.retrieval.neighbours import Search, by_embedding
from iconoid.retrieval.pairs import PairOptions
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.state import load_embeddings, save_arrays
from iconoid.services.engines.engine import Answering, Finder
from iconoid.services.engines.sample import SAMPLE, draw_sample, read_sample, scrub_sample
from iconoid.services.installation import Installation
from iconoid.services.model_files import network_file
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.vision.features import Pixels, PixelView, View
from iconoid.vision.fingerprint import features_fingerprint
from iconoid.vision.parameters import learned


class NetworkEngine:
    downloads = True
    files: tuple[str, ...] = (SAMPLE,)

    def fingerprint(self) -> str:
        return features_fingerprint()

    def fetch(self, settings: Settings) -> None:
        network_file(settings)

    def view(self, installation: Installation, pixels: Pixels) -> View:
        return PixelView(pixels, installation.model())

    def search(self, assignment: Assignment) -> Search:
        return by_embedding(load_embeddings(assignment), PairOptions.min_cosine)

    def finder(self, assignment: Assignment, nodes: NDArray[np.int64]) -> Finder:
        shortlist = Shortlist.of(load_embeddings(assignment)[nodes])

        def nearest(view: View, count: int) -> NDArray[np.int64]:
            rows = shortlist.search(view.embedding[None], count)[1]
            return nodes[rows[rows >= 0]]

        return nearest

    def write_files(self, assignment: Assignment) -> None:
        save_arrays(assignment, SAMPLE, draw_sample(assignment)._asdict())

    def scrub_files(self, installation: Installation, collection: str, build: str, left: NDArray[np.int64]) -> None:
        scrub_sample(installation, collection, build, left)

    def answering(self, installation: Installation, collection: str, build: str) -> Answering:
        metric = read_sample(installation, collection, build).metric(learned("metric"))
        return partial(NetworkRecognizer, installation.model(), metric)
