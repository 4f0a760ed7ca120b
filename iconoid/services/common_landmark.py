"""Finds the object that most pictures of a set share. It reads no collection, and stores nothing."""

import importlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, cast

from iconoid.discovery.common_landmark.showings import BoxPair, Showing, showings
from iconoid.errors import InvalidInput, NotFound
from iconoid.services.installation import Installation
from iconoid.vision.features import Pixels
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

if TYPE_CHECKING:
    from iconoid.vision.model import Model

PICTURES = 100  # a set

MethodName = Literal["matches", "regions"]  # modules of discovery.common_landmark; each loads numba
DEFAULT_METHOD: MethodName = "matches"

Step = Callable[[], None]


class Method(Protocol):
    def describe(self, pixels: Pixels, model: "Model") -> Any:
        """All that is kept of a picture."""

    def compare(self, pictures: Sequence[Any], number: int) -> Iterable[Any]:
        """One picture with those before it."""

    def conclude(self, pictures: Sequence[Any], compared: Sequence[Any]) -> list[BoxPair]:
        """Between the pictures that show the object."""


class Finding(NamedTuple):
    """By each file's place in the set."""

    sizes: dict[int, tuple[int, int]]  # of the upright pictures
    errors: dict[int, str]  # of the other files
    showings: dict[int, Showing]


def method_named(name: MethodName) -> Method:
    return cast(Method, importlib.import_module(f"iconoid.discovery.common_landmark.{name}"))


class Search:
    """One set's work, in steps so short that a server can answer queries between them."""

    def __init__(self, installation: Installation, files: Sequence[Callable[[], bytes]], method: MethodName) -> None:
        """A file is read only in its own step, so that few are in memory at once."""
        if not 2 <= len(files) <= PICTURES:
            raise InvalidInput(f"a set needs 2 to {PICTURES} pictures, and this has {len(files)}")
        self._files, self._model = files, installation.model
        self._method = partial(method_named, method)  # loading it is slow, so that too is left to a step
        self._described: dict[int, Any] = {}
        self._compared: dict[int, list[Any]] = {}
        self.finding = Finding({}, {}, {})

    def rounds(self) -> Iterator[list[Step]]:
        """A round's steps may run side by side, and must all end before the next round is asked for."""
        yield [partial(self._describe, place) for place in range(len(self._files))]
        places = sorted(self._described)
        if len(places) > 1:
            pictures = [self._described[place] for place in places]
            yield [partial(self._compare, pictures, number) for number in range(1, len(places))]
            yield [partial(self._conclude, pictures, places)]

    def _describe(self, place: int) -> None:
        try:
            picture = decode(self._files[place](), WORKING_AREA)
        except (InvalidInput, NotFound) as error:
            self.finding.errors[place] = str(error)
        else:
            self.finding.sizes[place] = picture.width, picture.height
            self._described[place] = self._method().describe(picture.pixels, self._model())

    def _compare(self, pictures: list[Any], number: int) -> None:
        self._compared[number] = list(self._method().compare(pictures, number))

    def _conclude(self, pictures: list[Any], places: list[int]) -> None:
        compared = [each for number in sorted(self._compared) for each in self._compared[number]]
        pairs = self._method().conclude(pictures, compared)
        self.finding.showings.update(
            showings([pair._replace(picture=places[pair.picture], other=places[pair.other]) for pair in pairs])
        )
