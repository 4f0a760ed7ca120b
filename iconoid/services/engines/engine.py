"""What an engine is. The rest of a build, and of a query, is the same for all."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from iconoid.recognition.index import Index
from iconoid.recognition.recognizer import RecognitionOptions, Sighting
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.vision.features import Pixels, View


class Answerer(Protocol):
    options: RecognitionOptions

    def recognize(
        self, pixels: Pixels, allowed: NDArray[np.bool_] | None = None, prior: NDArray[np.float64] | None = None
    ) -> list[Sighting]: ...

    def nearest(self, view: View, count: int, allowed: NDArray[np.bool_] | None) -> NDArray[np.int64]:
        """The rows of the references that are most like it."""


Finder = Callable[[View, int], NDArray[np.int64]]  # up to so many nodes that are like a view from elsewhere
Answering = Callable[[Index, Callable[[int], View], RecognitionOptions], Answerer]


class Engine(Protocol):
    downloads: bool  # whether it needs a model

    def fingerprint(self) -> str:
        """Of its features. Each engine's are stored apart, so that a build keeps its own."""

    def fetch(self, settings: Settings) -> None:
        """Get what it needs from outside, unless this machine has it."""

    def view(self, installation: Installation, pixels: Pixels) -> View: ...

    def finder(self, assignment: Assignment, nodes: NDArray[np.int64]) -> Finder:
        """Among these nodes of the build that is running."""

    def answering(self, installation: Installation, collection: str, build: str) -> Answering:
        """Load what a build answers with. The result is called again whenever the catalog has changed its index."""
