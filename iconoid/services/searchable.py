"""A build's index as the catalog now has it. An edit gives references new landmarks; it never loads them again."""

import threading
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.catalog.builds import get_build
from iconoid.catalog.findings import has_any, views_of_pictures
from iconoid.catalog.landmarks import Catalog
from iconoid.catalog.portraits import NO_RANK, Member
from iconoid.errors import NotBuilt
from iconoid.recognition.index import MOVE, REFERENCE, Index
from iconoid.recognition.recognizer import Answerer, RecognitionOptions
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.scoring import with_scoring
from iconoid.services.build.state import INDEX
from iconoid.services.engines import engine_in
from iconoid.services.engines.engine import Engine
from iconoid.services.feature_store import PLACES, FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.outdated import is_outdated
from iconoid.storage import layout
from iconoid.storage.blobs import missing
from iconoid.vision.features import Floats, frame_of
from iconoid.vision.overlays.screening import NO_FILTER

_SAMPLE = 16  # views that loading looks for; to look for all of a million takes seconds


@dataclass(frozen=True)
class Searchable:
    index: Index  # its landmark numbers are places in the catalog, or one past the last where not allowed
    allowed: NDArray[np.bool_] | None  # references; None if all are
    store: FeatureStore
    engine: Engine
    recognizer: Answerer
    positions: NDArray[np.float64]  # (landmarks + 1, 2), NaN where there is none
    radii: NDArray[np.float64]


class _WholeView(NamedTuple):
    number: int
    aspect: float
    embedding: Floats


class LoadedIndex:
    """Of one build. Safe to share between threads."""

    def __init__(self, installation: Installation, collection: str, build: str) -> None:
        self.build, self._installation = build, installation
        self._index = read_index(installation, collection, build)
        sample = self._index.origins[:: 1 + len(self._index.origins) // _SAMPLE]
        _require_features(installation, collection, build, self._index, sample)
        self._store = _read_store(installation, collection, build)
        with installation.database.read() as connection:
            options = get_build(connection, collection, build).options
        self.engine, chosen = engine_in(options), BuildOptions(**options)
        self._answering = self.engine.answering(installation, collection, build)
        usual = RecognitionOptions() if chosen.overlay_filter else RecognitionOptions(overlays=NO_FILTER)
        self._options = with_scoring(usual, chosen.scoring, installation, collection, build)
        self._lock = threading.Lock()
        self._latest: tuple[Catalog, Searchable] | None = None
        self._declared: dict[tuple[int, str], list[_WholeView]] = {}  # by photo and picture
        self._woken: dict[int, Floats] = {}  # the embeddings of spares, by view

    def searchable(self, catalog: Catalog) -> tuple[Catalog, Searchable]:
        """With that catalog, or a later one."""
        with self._lock:
            if not self._latest or self._latest[0].revision < catalog.revision:
                index = self._arranged(catalog)
                allowed = index.references["landmark"] < len(catalog.landmarks)
                places = ((*(each.position or (np.nan, np.nan)), each.radius) for each in catalog.landmarks)
                spots = np.fromiter(chain(chain.from_iterable(places), (np.nan, np.nan, 0)), float).reshape(-1, 3)
                mask = None if allowed.all() else allowed
                recognizer = self._answering(index, self._store.view, self._options)
                searchable = Searchable(index, mask, self._store, self.engine, recognizer, spots[:, :2], spots[:, 2])
                self._latest = catalog, searchable
            return self._latest

    def _arranged(self, catalog: Catalog) -> Index:
        numbers = np.full(len(catalog.basis.findings), len(catalog.landmarks))
        moves: list[tuple[int, int, int]] = []
        pinned: list[tuple[Member, int]] = []
        for place, landmark in enumerate(catalog.landmarks):
            if landmark.answers and landmark.members is None:
                numbers[landmark.ranks[0]] = place
            elif landmark.answers and landmark.members:
                moves += [(each.photo, each.rank, place) for each in landmark.members if each.rank != NO_RANK]
                pinned += [(each, place) for each in landmark.members if each.photo in landmark.pinned and each.overlap]
        moved = np.array(moves, MOVE)
        index, found = self._index.renumbered(numbers, moved)
        lacking = self._index.lacking(np.fromiter(catalog.basis.absent, np.int64))
        index.references["landmark"][lacking] = len(catalog.landmarks)
        index = self._with_orphans(index, index.references["landmark"] < len(catalog.landmarks))
        # A declared photo that the build gave no reference, as it lay in no cluster or was a near-copy, counts whole.
        indexed = set(moved[found][["photo", "old"]].tolist()) if pinned else set()
        return self._with_whole(catalog, index, [each for each in pinned if each[0][:2] not in indexed])

    def _with_orphans(self, index: Index, allowed: NDArray[np.bool_]) -> Index:
        """A spare is searched again once the photo that stood for it has been deleted, moved or split off."""
        rows = index.orphans(allowed)
        views = index.references["view"][rows].tolist()
        new = sorted(set(views) - self._woken.keys())
        self._woken |= zip(new, FeatureStore(self._installation, new).heads(new)[1], strict=True)
        self._woken = {view: self._woken[view] for view in views}
        if not views:
            return index
        return index.searching(rows, Shortlist.of(np.stack([self._woken[view] for view in views])))

    def _with_whole(self, catalog: Catalog, index: Index, declared: list[tuple[Member, int]]) -> Index:
        places = {(member.photo, member.picture): place for member, place in declared}
        self._declared = {key: views for key, views in self._declared.items() if key in places}
        if new := places.keys() - self._declared.keys():
            views = self._whole_views(catalog.collection, sorted({picture for _, picture in new}))
            self._declared |= {key: views[key[1]] for key in new if key[1] in views}
        whole = {(view.number, place): view for key, place in places.items() for view in self._declared.get(key, ())}
        if not whole:
            return index
        rows: list[Any] = [(*key, (0, 0, *frame_of(view.aspect))) for key, view in whole.items()]
        shortlist = Shortlist.of(np.stack([view.embedding for view in whole.values()]))
        return index.extended(np.array(rows, REFERENCE), shortlist)

    def _whole_views(self, collection: str, pictures: list[str]) -> dict[str, list[_WholeView]]:
        """Of those that have features yet."""
        with self._installation.database.read() as connection:
            pictures_by_view = views_of_pictures(connection, collection, self.engine.fingerprint(), pictures)
        numbers = list(pictures_by_view)
        found: dict[str, list[_WholeView]] = {}
        for number, aspect, embedding in zip(
            numbers, *FeatureStore(self._installation, numbers).heads(numbers), strict=True
        ):
            found.setdefault(pictures_by_view[number], []).append(_WholeView(number, float(aspect), embedding))
        return found


def open_index(installation: Installation, collection: str, build: str) -> tuple[Index, FeatureStore]:
    """NotBuilt unless it has all that it needs to answer."""
    index = read_index(installation, collection, build)
    store = _read_store(installation, collection, build)
    moved = ~store.holds(index.references["view"][index.origins["row"]])
    _require_features(installation, collection, build, index, index.origins[moved])
    return index, store


def read_index(installation: Installation, collection: str, build: str, file: str = INDEX) -> Index:
    with installation.database.read() as connection:
        made = get_build(connection, collection, build)
    if is_outdated(made):
        raise _unusable(collection, "was made by another version. Unless the jobs show that it is being made again")
    files = {layout.build_file(collection, build, name) for name in (file, *engine_in(made.options).files)}
    if missing(installation.storage, files):
        raise _unusable(collection, "is missing")
    try:
        return Index.from_bytes(installation.mapped(layout.build_file(collection, build, file)))
    except FileNotFoundError:
        raise _unusable(collection, "is missing") from None


def _read_store(installation: Installation, collection: str, build: str) -> FeatureStore:
    try:
        return FeatureStore.from_bytes(installation, installation.mapped(layout.build_file(collection, build, PLACES)))
    except FileNotFoundError:  # slower, but still right
        return FeatureStore(installation, [])


def _require_features(
    installation: Installation, collection: str, build: str, index: Index, origins: NDArray[Any]
) -> None:
    views = index.references["view"][origins["row"]]
    for _ in range(2):  # a clean-up may move shards between our reading of their names and our look for them
        store = FeatureStore(installation, np.unique(views).tolist())
        known = store.knows(views)
        with installation.database.read() as connection:  # the views of deleted photos are gone by right
            lost = has_any(connection, build, origins["photo"][~known].tolist())
        if not lost and store.holds(views[known]).all():
            return
    raise _unusable(collection, "has lost its features")


def _unusable(collection: str, cause: str) -> NotBuilt:
    return NotBuilt(f"the index of the collection {collection!r} {cause}: run `iconoid build` or POST /v1/builds")
