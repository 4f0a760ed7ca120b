"""What an engine is. The rest of a build, and of a query, is the same for all."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.index import Index
from iconoid.recognition.recognizer import Answerer, RecognitionOptions
from iconoid.retrieval.neighbours import Search
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.vision.features import Pixels, View

Finder = Callable[[View, int], NDArray[np.int64]]  # up to so many nodes that are like a view from elsewhere
Answering = Callable[[Index, Callable[[int], View], RecognitionOptions], Answerer]


class Engine(Protocol):
    downloads: bool  # whether it needs a model
    files: tuple[str, ...]  # of a build, that it answers from besides the index

    def fingerprint(self) -> str:
        """Of its features. Each engine's are stored apart, so that a build keeps its own."""

    def fetch(self, settings: Settings) -> None:
        """Get what it needs from outside, unless this machine has it."""

    def view(self, installation: Installation, pixels: Pixels) -> View: ...

    def search(self, assignment: Assignment) -> Search:
        """Of the running build's nodes for each other."""

    def finder(self, assignment: Assignment, nodes: NDArray[np.int64]) -> Finder:
        """Among these nodes of the build that is running."""

    def write_files(self, assignment: Assignment) -> None: ...

    def scrub_files(self, installation: Installation, collection: str, build: str, left: NDArray[np.int64]) -> None:
        """Erase from them all views but these."""

    def answering(self, installation: Installation, collection: str, build: str) -> Answering:
        """Load what a build answers with. The result is called again whenever the catalog has changed its index."""
