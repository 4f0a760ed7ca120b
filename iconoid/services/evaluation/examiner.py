"""Puts labelled pictures to one build."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import func, select

from iconoid.catalog.database import Record, batches
from iconoid.catalog.tables.features import views as stored
from iconoid.discovery.duplicates import DuplicateOptions, find_originals
from iconoid.recognition.evaluation import Guess, Trial
from iconoid.recognition.measures import Truth, average_precision
from iconoid.services.build.state import INDEX
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs, landmarks_of
from iconoid.services.searchable import LoadedIndex
from iconoid.services.similar import MOST, Gallery
from iconoid.storage import layout
from iconoid.vision.features import Pixels, View
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.screening import OverlayOptions

_COPIES = 32  # of the likest photos are looked at for copies of a query


class Examiner:
    def __init__(self, installation: Installation, collection: str, build: str, labels: Mapping[int, Truth]) -> None:
        """`labels` are those of the collection's own photos, by number."""
        self._installation, self._collection, self._build, self._labels = installation, collection, build, labels
        self._catalogs, self._loaded = Catalogs(installation), LoadedIndex(installation, collection, build)
        self._gallery = Gallery(installation, collection, build)
        self._showing: dict[str, set[int]] = defaultdict(set)
        for number, truth in labels.items():
            for label in truth.shown:
                self._showing[label].add(number)

    def examine(self, pixels: Pixels, truth: Truth, photo: Record | None) -> Trial:
        """`photo` is the collection's own, if the picture is one. It and its near-copies are hidden meanwhile."""
        views: list[View] = []
        if photo or truth.shown:  # a stranger cannot gain by being found
            views = self._gallery.views_of_photo(photo) if photo else self._gallery.views_of_picture(pixels)
        copies = self._copies(views, photo)
        trial = self.ask(pixels, truth, [view for numbers in copies.values() for view in numbers])
        return trial._replace(own=photo is not None, precision=self.precision(views, truth, set(copies)))

    def ask(self, pixels: Pixels, truth: Truth, hidden: Sequence[int] = ()) -> Trial:
        """As a query is, but without its position, and without these views."""
        catalog, searchable = self._loaded.searchable(self._catalogs.current(self._collection, self._build))
        allowed = searchable.allowed
        if hidden:
            allowed = np.isin(searchable.index.references["view"], hidden, invert=True) & (allowed is None or allowed)
        began = time.thread_time()
        answers, candidates = searchable.recognizer.weigh(pixels, allowed)
        seconds = time.thread_time() - began
        guesses = []
        for each in answers or sorted(candidates, key=lambda each: -each.score)[:1]:
            landmark = catalog.landmarks[each.landmark]
            naming = truth.naming([landmark.name, *landmark.names.values()])
            guesses.append(Guess(landmark.id, float(each.score), bool(answers), naming))
        return Trial(truth, False, guesses, seconds)

    def precision(self, views: Sequence[View], truth: Truth, hidden: set[int]) -> float | None:
        """The average one of a search for similar photos, among those whose labels say whether they belong."""
        if not (relevant := set().union(*(self._showing[label] for label in truth.shown)) - hidden):
            return None
        found = (each.photo.number for each in self._gallery.search(views, MOST))
        judged = (each for each in found if each in self._labels and each not in hidden)
        hits = [
            each in relevant
            for each in judged
            if each in relevant or truth.allowed.isdisjoint(self._labels[each].allowed)
        ]
        return average_precision(hits, min(len(relevant), MOST))

    def clusters(self) -> dict[int, str]:
        """The landmark that each labelled photo is mainly of, if any."""
        catalog = self._catalogs.current(self._collection, self._build)
        with self._installation.database.read() as connection:
            return landmarks_of(connection, catalog, self._labels.keys())

    def size(self) -> dict[str, int]:
        """Of what queries search: the index, and the features of its views."""
        catalog, searchable = self._loaded.searchable(self._catalogs.current(self._collection, self._build))
        numbers = np.unique(searchable.index.references["view"][: searchable.index.searched]).tolist()
        with self._installation.database.read() as connection:
            queries = (select(func.sum(stored.c.length)).where(stored.c.number.in_(some)) for some in batches(numbers))
            features = sum(int(connection.scalar(query) or 0) for query in queries)
        keys = (layout.build_file(self._collection, self._build, name) for name in (INDEX, *searchable.engine.files))
        files = sum(len(self._installation.mapped(key)) for key in keys)
        return {"landmarks": len(catalog.landmarks), "indexed_views": len(numbers), "index_bytes": files + features}

    def _copies(self, views: Sequence[View], photo: Record | None) -> dict[int, list[int]]:
        """The numbers of those photos, each with its views'."""
        photos = [*self._gallery.likest(views, _COPIES), *filter(None, [photo])]
        theirs = {each.number: own for each, own in zip(photos, self._gallery.stored_views(photos), strict=True)}
        owners = [number for number, own in theirs.items() for _ in own]
        copies = {photo.number} if photo else set()
        if owners:
            every = [*views, *(view for own in theirs.values() for view in own.values())]
            embeddings = np.stack([view.embedding for view in every])
            originals = find_originals(
                embeddings, every.__getitem__, DuplicateOptions(), MatchOptions(), OverlayOptions()
            )
            copies.update(owners[row] for row in np.flatnonzero(originals[len(views) :] < len(views)))
        return {number: list(theirs[number]) for number in copies}
