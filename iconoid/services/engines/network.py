"""The default engine: a network's embeddings and patches, with keypoints."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.grips import Grips, grips_in
from iconoid.recognition.network_recognizer import NetworkRecognizer
from iconoid.retrieval.arrays import arrays_in
from iconoid.retrieval.neighbours import Rows, Search, by_embedding
from iconoid.retrieval.pairs import PairOptions
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.state import load_embeddings, load_graph, load_nodes, save_arrays
from iconoid.services.engines.engine import Answering, Finder
from iconoid.services.engines.sample import SAMPLE, draw_sample, read_sample, scrub_sample
from iconoid.services.installation import Installation
from iconoid.services.model_files import network_file
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.storage import layout
from iconoid.vision.features import Floats, Pixels, PixelView, View
from iconoid.vision.fingerprint import features_fingerprint
from iconoid.vision.parameters import learned

GRIPS = "grips.npz"
# Below this cosine, only a photo's few nearest are worth comparing. It finds itself among them.
_FAINT, _NEAREST = 0.45, 4


class NetworkEngine:
    downloads = True
    files: tuple[str, ...] = (SAMPLE, GRIPS)

    def fingerprint(self) -> str:
        return features_fingerprint()

    def fetch(self, settings: Settings) -> None:
        network_file(settings)

    def view(self, installation: Installation, pixels: Pixels) -> View:
        return PixelView(pixels, installation.model())

    def search(self, assignment: Assignment) -> Search:
        nearest = by_embedding(load_embeddings(assignment), PairOptions.min_cosine)

        def search(asking: Rows, among: Rows, depth: int) -> tuple[Floats, Rows]:
            cosines, rows = nearest(asking, among, depth)
            rows[:, _NEAREST:][cosines[:, _NEAREST:] < _FAINT] = -1
            return cosines, rows

        return search

    def finder(self, assignment: Assignment, nodes: NDArray[np.int64]) -> Finder:
        shortlist = Shortlist.of(load_embeddings(assignment)[nodes])

        def nearest(view: View, count: int) -> NDArray[np.int64]:
            rows = shortlist.search(view.embedding[None], count)[1]
            return nodes[rows[rows >= 0]]

        return nearest

    def write_files(self, assignment: Assignment) -> None:
        save_arrays(assignment, SAMPLE, draw_sample(assignment)._asdict())
        save_arrays(assignment, GRIPS, grips_in(load_graph(assignment), load_nodes(assignment).views)._asdict())

    def scrub_files(self, installation: Installation, collection: str, build: str, left: NDArray[np.int64]) -> None:
        scrub_sample(installation, collection, build, left)

    def answering(self, installation: Installation, collection: str, build: str) -> Answering:
        metric = read_sample(installation, collection, build).metric(learned("metric"))
        return partial(NetworkRecognizer, installation.model(), metric, read_grips(installation, collection, build))


def read_grips(installation: Installation, collection: str, build: str) -> Grips:
    return Grips(**arrays_in(installation.mapped(layout.build_file(collection, build, GRIPS))))
