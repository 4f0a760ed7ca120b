"""Makes queries out of a built collection's own photos, each asked with itself hidden from the index."""

import csv
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from benchmarks.discovery import members_of
from benchmarks.hardships import PLACEMENTS, Placement, harden
from benchmarks.labels import Labelled, read_labels
from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.recognition.grips import Grips
from iconoid.recognition.network_recognizer import NetworkRecognizer
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.engines.network import read_grips
from iconoid.services.engines.sample import Sample, read_sample
from iconoid.services.landmarks import Catalogs
from iconoid.services.searchable import open_index
from iconoid.vision.features import Pixels, PixelView
from iconoid.vision.parameters import learned
from training.fitting import read_pixels

SAME_PICTURE = 0.93  # the cosine from which a reference may be a copy of the query


class Trial(NamedTuple):
    row: str  # "plain", a hardship, "stranger" (its landmark is hidden too) or "few" (most landmarks are)
    pixels: Pixels
    allowed: NDArray[np.bool_]  # references
    known: NDArray[np.bool_]  # the rows of the build's sample that the metric is fitted to


class Trials:
    def __init__(self, site: Site, folder: Path) -> None:
        installation = site.open()
        self.model = installation.model()
        build = Catalogs(installation).current(DEFAULT).build
        self.index, self.store = open_index(installation, DEFAULT, build)
        self._build = installation, DEFAULT, build
        self.photos = read_labels(folder, "collection")
        self._others = [photo for photo in self.photos if photo.kind == "none"]
        self._embeddings = self.store.heads(self.index.references["view"].tolist())[1]
        with site.serve() as server:
            landmarks = server.items("/v1/landmarks")
            self._members = list(members_of(server, folder).values())
        with (folder / "collection.csv").open(encoding="utf-8") as file:
            self._tags = {folder / row["file"]: set(row["tags"].split(";")) for row in csv.DictReader(file)}
        self.names = [(landmark["name"] or "").lower() for landmark in landmarks]
        votes = [Counter(name for photo in photos for name in photo.landmarks) for photos in self._members]
        self._labels = [max(sorted(count), key=count.get, default=None) for count in votes]
        # A landmark without a label may still be a corner of one that has.
        self._hints = [
            {name for photo in photos for name in photo.allowed} | {own}
            for photos, own in zip(self._members, self.names, strict=True)
        ]

    @cached_property
    def sample(self) -> Sample:
        """A build of the words engine has none."""
        return read_sample(*self._build)

    @cached_property
    def grips(self) -> Grips:
        return read_grips(*self._build)

    def known_with(self, allowed: NDArray[np.bool_], clutter: float, rng: np.random.Generator) -> NDArray[np.bool_]:
        """The sample's rows for the allowed references, and that share of its clutter."""
        views, sampled = self.index.references["view"], self.sample.views
        return np.where(np.isin(sampled, views), np.isin(sampled, views[allowed]), rng.random(len(sampled)) < clutter)

    def recognizer(
        self, allowed: NDArray[np.bool_], known: NDArray[np.bool_], options: RecognitionOptions
    ) -> NetworkRecognizer:
        """As if the hidden photos had been deleted: the spares that they stood in for are searched."""
        woken, metric = self.index.orphans(allowed), self.sample.only(known).metric(learned("metric"))
        index = self.index.searching(woken, Shortlist.of(self._embeddings[woken])) if len(woken) else self.index
        return NetworkRecognizer(self.model, metric, self.grips, index, self.store.view, options)

    def verdict(self, photo: Labelled, landmark: int) -> bool | None:
        """Does the photo show it? None where the labels cannot tell."""
        label, member = self._labels[landmark], photo in self._members[landmark]
        if label in photo.landmarks and (member or self.names[landmark] == label):
            return True
        if member or photo.allowed & self._hints[landmark]:
            return None
        if photo.kind == "unlabelled" and not label:
            # Small, unlabelled landmarks are where lookalikes meet. Tags that name two other places tell them apart.
            here = self._tags[photo.path].intersection(self.names)
            there = set(self.names) & set().union(*(self._tags[each.path] for each in self._members[landmark]))
            return False if here and there and here.isdisjoint(there) else None
        return False

    def of(self, number: int) -> Iterator[Trial]:
        photo, rng = self.photos[number], np.random.default_rng(number)
        plain, landmark_of = read_pixels(photo.path), self.index.references["landmark"]
        embedding = PixelView(plain, self.model).embedding
        unseen, others = (each @ embedding < SAME_PICTURE for each in (self._embeddings, self.sample.embeddings))

        def trial(row: str, pixels: Pixels, allowed: NDArray[np.bool_], clutter: float = 1) -> Trial:
            return Trial(row, pixels, allowed, others & self.known_with(allowed, clutter, rng))

        pictures = {"plain": plain}
        for hardship in PLACEMENTS if photo.landmarks else [rng.choice(list(PLACEMENTS))]:
            other = Image.open(self._others[rng.integers(len(self._others))].path)
            sides = np.array(PLACEMENTS[hardship][:2]) * rng.uniform(0.85, 1.25)
            placement = Placement(*sides, *rng.uniform(*(0.2, 0.8) if hardship == "detail" else (0, 1), 2))
            pictures[hardship] = np.asarray(harden(Image.fromarray(plain), other, hardship, placement))
        yield from (trial(row, pixels, unseen) for row, pixels in pictures.items())

        wrong = np.array([self.verdict(photo, landmark) is False for landmark in range(len(self._labels))])
        for pixels in (plain, list(pictures.values())[rng.integers(1, len(pictures))]) if photo.landmarks else ():
            yield trial("stranger", pixels, unseen & wrong[landmark_of])
            kept = np.where(wrong, rng.random(len(wrong)) < rng.uniform(0, 0.5) ** 2, rng.random() < 0.5)
            yield trial("few", pixels, unseen & kept[landmark_of], clutter=kept.mean())
