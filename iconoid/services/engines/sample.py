"""The embeddings of some of a build's photos, clutter included, that its metric is fitted to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.metric import Metric, fit_metric, sample_weights
from iconoid.retrieval.arrays import arrays_in, npz_of
from iconoid.services.build.state import load_discovered, load_embeddings, load_nodes
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.storage import layout
from iconoid.vision.features import Floats

SAMPLE = "sample.npz"
MOST = 4000  # ten for each dimension


class Sample(NamedTuple):
    """Stored in place of the metric itself, so that a deleted photo can be taken out."""

    views: NDArray[np.int64]
    weights: Floats
    embeddings: NDArray[np.float16]

    def only(self, keep: NDArray[np.bool_]) -> "Sample":
        return Sample(self.views[keep], self.weights[keep], self.embeddings[keep])

    def metric(self, prior: Floats) -> Metric:
        return fit_metric(self.embeddings.astype(np.float32), self.weights, prior)


def draw_sample(assignment: Assignment) -> Sample:
    views = load_nodes(assignment).views
    sizes = np.ones(len(views), np.float32)
    for landmark in reversed(load_discovered(assignment)):  # the more popular of two has the last word
        sizes[landmark.members["node"]] = len(landmark.members)
    drawn = slice(None, None, 1 + len(views) // (MOST + 1))  # nodes are in the order of their hashes
    return Sample(views[drawn], sample_weights(sizes)[drawn], load_embeddings(assignment)[drawn].astype(np.float16))


def read_sample(installation: Installation, collection: str, build: str) -> Sample:
    return Sample(**arrays_in(installation.storage.get(layout.build_file(collection, build, SAMPLE))))


def scrub_sample(installation: Installation, collection: str, build: str, left: NDArray[np.int64]) -> None:
    """`left` are the views that may stay."""
    sample = read_sample(installation, collection, build)
    installation.storage.put(
        layout.build_file(collection, build, SAMPLE), npz_of(**sample.only(np.isin(sample.views, left))._asdict())
    )
