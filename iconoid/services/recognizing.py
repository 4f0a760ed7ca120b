"""Answers queries from each collection's published build. Query photos are never stored."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

from iconoid.catalog.builds import get_build
from iconoid.catalog.database import Record
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.languages import name_in
from iconoid.errors import IconoidError, NotBuilt, NotFound
from iconoid.geo import Position
from iconoid.recognition.proximity import ProximityOptions, proximity_odds
from iconoid.recognition.recognizer import Sighting
from iconoid.services.details.trees import NamedDetail, Trees
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.services.searchable import LoadedIndex, Searchable, open_index
from iconoid.vision.picture import Picture, decode
from iconoid.vision.tiles import WORKING_AREA

CATCH_UP_SECONDS = 0.25  # between a server's calls of `catch_up`
LARGE_BUILD = 20_000  # photos in landmarks; no query waits while a build with more is loaded


@dataclass(frozen=True)
class Answer:
    landmark: Landmark
    name: str | None  # in the language asked for, if it has one
    language: str | None  # of that name; None for the default one
    sighting: Sighting  # its score, its box, and the evidence
    detail: NamedDetail | None


class Answers(NamedTuple):
    build: str
    size: tuple[int, int]  # of the upright picture
    found: list[Answer]


class Recognition:
    """Safe to share between threads. A query in flight finishes on the build that it began with."""

    def __init__(self, installation: Installation, catalogs: Catalogs | None = None) -> None:
        catalogs = catalogs or Catalogs(installation)
        self._installation, self._catalogs = installation, catalogs
        self.trees = Trees(catalogs)
        self._loaded: dict[str, LoadedIndex] = {}
        self._loading: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def recognize(
        self,
        collection: str,
        picture: Picture | bytes,
        position: Position | None = None,
        accuracy: float = 0,
        *,
        limit: int | None = None,
        min_score: float | None = None,
        languages: Sequence[str] = (),
    ) -> Answers:
        """A decoded picture must have been decoded to WORKING_AREA."""
        picture = picture if isinstance(picture, Picture) else decode(picture, WORKING_AREA)
        while True:
            catalog, searchable = self.prepare(collection)
            recognizer = searchable.recognizer
            if min_score is not None:
                recognizer = copy(recognizer)
                recognizer.options = replace(recognizer.options, min_score=min_score)
            prior = position and proximity_odds(
                searchable.positions, searchable.radii, position, accuracy, ProximityOptions()
            )
            try:
                sightings = recognizer.recognize(picture.pixels, searchable.allowed, prior)
                break
            except (NotFound, FileNotFoundError):  # a photo was deleted and cleaned up under this very query
                if not self._has_moved(catalog):
                    open_index(self._installation, collection, catalog.build)  # or else this says what is lost
                    raise
        found = []
        for sighting in sightings[:limit]:
            landmark = catalog.landmarks[sighting.landmark]
            tree = self.trees.of(catalog, landmark)
            detail = tree.named(tree.framed_by(sighting), languages)
            found.append(Answer(landmark, *name_in(languages, landmark.names, landmark.name), sighting, detail))
        return Answers(catalog.build, (picture.width, picture.height), found)

    def prepare(self, collection: str) -> tuple[Catalog, Searchable]:
        """Load the model and the published index, unless they are loaded."""
        return self._prepare(self._catalogs.state(collection))

    def catch_up(self) -> None:
        """Take in edits, deletions and new builds before a query has to, and let go of collections that are gone."""
        loaded, states = list(self._loaded), self._catalogs.catch_up()
        for collection in loaded:
            try:
                self._prepare(states.get(collection) or self._catalogs.state(collection))
            except (NotBuilt, NotFound):
                self._loaded.pop(collection, None)

    def _prepare(self, state: Record) -> tuple[Catalog, Searchable]:
        loaded = self._loaded.get(state.id)
        with suppress(NotFound):  # a build has been pruned
            if loaded and (loaded.build == state.published or self._swaps_aside(state)):
                return loaded.searchable(self._catalogs.at(state, loaded.build))
        with self._loading[state.id]:
            return self._load(state.id)

    def _swaps_aside(self, state: Record) -> bool:
        """A large build is loaded on another thread, while the last one goes on answering."""
        if not state.published:
            return False
        with self._installation.database.read() as connection:
            if get_build(connection, state.id, state.published).summary["photos_in_landmarks"] <= LARGE_BUILD:
                return False
        if self._loading[state.id].acquire(blocking=False):
            threading.Thread(target=self._swap, args=[state.id], name="load a build", daemon=True).start()
        return True

    def _swap(self, collection: str) -> None:
        try:
            self._load(collection)
        except IconoidError:  # the next query tries for itself, and so gives the cause
            self._loaded.pop(collection, None)
        finally:
            self._loading[collection].release()

    def _load(self, collection: str) -> tuple[Catalog, Searchable]:
        catalog, loaded = self._catalogs.current(collection), self._loaded.get(collection)
        try:
            if not loaded or loaded.build != catalog.build:
                loaded = LoadedIndex(self._installation, collection, catalog.build)
        except (NotBuilt, NotFound):
            if self._has_moved(catalog):  # the build may have been replaced and pruned meanwhile
                return self._load(collection)
            raise
        prepared = loaded.searchable(catalog)
        self._loaded[collection] = loaded
        return prepared

    def _has_moved(self, catalog: Catalog) -> bool:
        return self._catalogs.current(catalog.collection).revision != catalog.revision
