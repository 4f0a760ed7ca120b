"""Finds the photos that are most like a picture: plain retrieval (Weyand 2016, §3.2), which knows no landmarks."""

import functools
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Literal, NamedTuple

import numpy as np

from iconoid import limits
from iconoid.catalog.builds import get_build, published_in
from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Record
from iconoid.catalog.findings import views_of_pictures
from iconoid.catalog.photos import photos_by_number
from iconoid.discovery.graph import GraphOptions, is_coarse, is_exact
from iconoid.errors import NotFound
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.services.build.gallery import GALLERY
from iconoid.services.build.options import BuildOptions
from iconoid.services.engines import ENGINES
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.records import Records
from iconoid.services.searchable import read_index
from iconoid.vision.evidence import EVIDENCE, compare, without_overlay
from iconoid.vision.features import Pixels, View
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.cues import Side
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA, tiles_in

MOST = limits.ITEMS  # photos that one search gives
VERIFIED = 32  # the likest are compared with the picture, which is most of a search's cost
_TILES_COMPARED = 4  # pairs of tiles, where a panorama is on either side

Evidence = Literal["exact", "coarse", "none"]


class Similar(NamedTuple):
    photo: Record
    evidence: Evidence
    strength: float  # inliers, if the match is exact


class Gallery:
    """All the photos of one build, but those that have since gone or turned private. Safe to share between threads."""

    def __init__(self, installation: Installation, collection: str, build: str) -> None:
        self._installation, self._collection = installation, collection
        with installation.database.read() as connection:
            options = BuildOptions(**get_build(connection, collection, build).options)
        self._engine, self._filtered = ENGINES[options.engine], options.overlay_filter
        index = read_index(installation, collection, build, GALLERY)
        self._photos = index.origins["photo"]
        self._starts = np.searchsorted(index.origins["row"], np.arange(len(index.references) + 1))
        self._answerer = self._engine.answering(installation, collection, build)(
            index, FeatureStore(installation, []).view, RecognitionOptions()
        )

    def views_of_picture(self, pixels: Pixels) -> list[View]:
        return [self._engine.view(self._installation, tile.cut(pixels)) for tile in tiles_in(pixels)]

    def views_of_photo(self, photo: Record) -> list[View]:
        """A private photo, or one that is newer than the build, has none stored."""
        if stored := self.stored_views([photo])[0]:
            return list(stored.values())
        original = Records(self._installation, self._collection).original(photo)
        return self.views_of_picture(decode(original, WORKING_AREA).pixels)

    def stored_views(self, photos: Sequence[Record]) -> list[dict[int, View]]:
        """Each photo's, by number."""
        pictures = sorted({photo.picture for photo in photos})
        with self._installation.database.read() as connection:
            numbers = views_of_pictures(connection, self._collection, self._engine.fingerprint(), pictures)
        store = FeatureStore(self._installation, list(numbers))
        found: dict[str, dict[int, View]] = {picture: {} for picture in pictures}
        for number, picture in numbers.items():
            with suppress(NotFound, FileNotFoundError):  # deleted an instant ago, or its features are lost
                found[picture][number] = store.view(number)
        return [found[photo.picture] for photo in photos]

    def likest(self, views: Sequence[View], count: int, besides: int | None = None) -> list[Record]:
        """By the engine's shortlist alone. A panorama's tiles take turns."""
        spare = count + VERIFIED  # for photos that have gone
        rankings = [self._answerer.nearest(view, spare, None).tolist() for view in views]
        rows = (row for turn in zip_longest(*rankings) for row in turn if row is not None)
        photos = (int(each) for row in rows for each in self._photos[self._starts[row] : self._starts[row + 1]][:spare])
        numbers = list(islice(dict.fromkeys(photos), spare))
        with self._installation.database.read() as connection:
            left = photos_by_number(connection, [number for number in numbers if number != besides])
        return [left[number] for number in numbers if number in left and not left[number].private][:count]

    def search(self, views: Sequence[View], count: int, besides: int | None = None) -> list[Similar]:
        """Exact matches by their inliers, then coarse ones, then the rest. `besides` is the number of a photo."""
        photos, sides = self.likest(views, max(count, VERIFIED), besides), [Side(view) for view in views]
        compared = [
            Similar(photo, *max(self._matches(sides, list(theirs.values())), key=_merit, default=("none", 0)))
            for photo, theirs in zip(photos, self.stored_views(photos[:VERIFIED]), strict=False)
        ]
        compared.sort(key=lambda each: _merit(each[1:]), reverse=True)
        return [*compared, *(Similar(photo, "none", 0) for photo in photos[VERIFIED:])][:count]

    def _matches(self, ours: Sequence[View], theirs: Sequence[View]) -> Iterator[tuple[Evidence, float]]:
        """As a build would judge them."""
        pairs = sorted(((a, b) for a in ours for b in theirs), key=lambda pair: -pair[0].embedding @ pair[1].embedding)
        evidence = np.array([compare(a, b, MatchOptions()) for a, b in pairs[:_TILES_COMPARED]], EVIDENCE)
        evidence = without_overlay(evidence) if self._filtered else evidence
        for strength in evidence["exact"]["strength"][is_exact(evidence, GraphOptions())].tolist():
            yield "exact", strength
        for strength in evidence["coarse"]["strength"][is_coarse(evidence, GraphOptions())].tolist():
            yield "coarse", strength


def similar_to_photo(installation: Installation, collection: str, id: str, count: int) -> list[Similar]:
    photo, gallery = Records(installation, collection).photo(id), _published_gallery(installation, collection)
    return gallery.search(gallery.views_of_photo(photo), count, besides=photo.number)


def similar_to_picture(installation: Installation, collection: str, data: bytes, count: int) -> list[Similar]:
    pixels, gallery = decode(data, WORKING_AREA).pixels, _published_gallery(installation, collection)
    return gallery.search(gallery.views_of_picture(pixels), count)


def _merit(match: tuple[Evidence, float]) -> tuple[bool, float]:
    return match[0] == "exact", match[1]


_loading, _loaded = threading.Lock(), functools.lru_cache(maxsize=2)(Gallery)


def _published_gallery(installation: Installation, collection: str) -> Gallery:
    """Loaded at the first search, since most processes never get one."""
    with installation.database.read() as connection:
        build = published_in(get_collection(connection, collection))
    with _loading:
        return _loaded(installation, collection, build)
