"""What a build's choice of scoring needs: its file, and then its options for queries."""

import io
from dataclasses import replace
from functools import partial

import numpy as np

from iconoid.errors import NotBuilt
from iconoid.recognition.object_scoring import SCORINGS, Scoring, merit
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.services.build.state import load_discovered, load_graph, load_nodes, options_of, save
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.storage import layout

PATHS = "paths.npy"


def save_paths(assignment: Assignment) -> None:
    if options_of(assignment).scoring == "overlap":
        from iconoid.recognition.paths import shortest_paths  # numba takes 190 MB, so only this scoring loads it

        clusters = (cluster for landmark in load_discovered(assignment) for cluster in landmark.clusters)
        np.save(file := io.BytesIO(), shortest_paths(load_graph(assignment), load_nodes(assignment).views, clusters))
        save(assignment, PATHS, file.getvalue())


def with_scoring(
    options: RecognitionOptions, name: str, installation: Installation, collection: str, build: str
) -> RecognitionOptions:
    """The thesis's scorings go by verified matches, so no candidate is certain before its keypoints are compared."""
    if name == "calibrated":
        return options
    scoring = _by_overlap(installation, collection, build) if name == "overlap" else SCORINGS[name]
    return replace(options, merit=partial(merit, scoring), certain=1, beyond_doubt=1, witnesses=0)


def _by_overlap(installation: Installation, collection: str, build: str) -> Scoring:
    from iconoid.recognition.paths import Paths

    try:
        data = installation.storage.get(layout.build_file(collection, build, PATHS))
    except FileNotFoundError:
        raise NotBuilt(f"the collection {collection!r} has lost its paths to Iconoids: run `iconoid build`") from None
    return Paths(np.load(io.BytesIO(data))).by_overlap
