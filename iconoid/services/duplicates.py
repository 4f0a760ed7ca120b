"""Finds landmarks that may be one, for an admin to merge or to tell apart."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import delete, insert, or_, select

from iconoid.catalog.builds import get_build
from iconoid.catalog.findings import views_of_pictures
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.photos import photos_by_number
from iconoid.catalog.tables.duplicates import distinct_pairs
from iconoid.errors import NotFound
from iconoid.geo import metres_between
from iconoid.services.engines import engine_in
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.vision.features import Floats

Reason = Literal["wikidata", "name", "looks"]

COMPARED = 1000  # of the most popular landmarks, by their looks; all pairs of them are tried
ALIKE = 0.7  # the cosine of two main Iconoids' embeddings
APART = 2000  # metres, past which two towns may each have a St Mary's


class Pair(NamedTuple):
    first: Landmark  # the more popular
    second: Landmark
    reasons: list[Reason]


_LEADS: WeakKeyDictionary[Catalog, list[Pair]] = WeakKeyDictionary()  # for the next page


def likely_duplicates(installation: Installation, catalog: Catalog) -> list[Pair]:
    """Those with more reasons first, then by popularity. A landmark has at most one better partner for each reason."""
    if catalog not in _LEADS:
        _LEADS[catalog] = _leads(installation, catalog)
    with installation.database.read() as connection:
        rows = connection.execute(select(distinct_pairs).where(distinct_pairs.c.collection == catalog.collection))
        distinct = {frozenset(map(catalog.places.get, (row.first, row.second))) for row in rows}
    places = catalog.places
    return [pair for pair in _LEADS[catalog] if {places[pair.first.id], places[pair.second.id]} not in distinct]


def set_distinct(installation: Installation, catalog: Catalog, landmarks: tuple[str, str], distinct: bool) -> None:
    first, second = map(catalog.landmark, landmarks)
    ids = [first.id, *first.merged], [second.id, *second.merged]  # it may have been said before a merge
    said = [distinct_pairs.c.first.in_(one) & distinct_pairs.c.second.in_(other) for one, other in (ids, ids[::-1])]
    with installation.database.write() as connection:
        connection.execute(delete(distinct_pairs).filter_by(collection=catalog.collection).where(or_(*said)))
        if distinct:
            row = {"first": min(first.id, second.id), "second": max(first.id, second.id)}
            connection.execute(insert(distinct_pairs), row | {"collection": catalog.collection})


def _leads(installation: Installation, catalog: Catalog) -> list[Pair]:
    shown = [each for each in catalog.landmarks if not each.hidden]
    found: dict[tuple[int, int], list[Reason]] = defaultdict(list)
    candidates: dict[Reason, Iterator[tuple[int, int]]] = {
        "wikidata": _sharing([each.wikidata for each in shown]),
        "name": _sharing([each.spelling for each in shown]),
        "looks": _looking_alike(installation, catalog, shown[:COMPARED]),
    }
    for reason, places in candidates.items():
        for pair in places:
            found[pair].append(reason)
    order = sorted(found, key=lambda pair: (-len(found[pair]), pair))
    pairs = [Pair(shown[first], shown[second], found[first, second]) for first, second in order]
    positions = np.reshape([each.position or (np.nan, np.nan) for pair in pairs for each in pair[:2]], (-1, 2, 2))
    far = metres_between(positions[:, 0], positions[:, 1]) > APART
    return [pair for pair, apart in zip(pairs, far.tolist(), strict=True) if _may_be_one(pair, apart)]


def _sharing(values: list[str | None]) -> Iterator[tuple[int, int]]:
    firsts: dict[str, int] = {}
    for place, value in enumerate(values):
        if value and firsts.setdefault(value, place) != place:
            yield firsts[value], place


def _looking_alike(
    installation: Installation, catalog: Catalog, landmarks: list[Landmark]
) -> Iterator[tuple[int, int]]:
    centres = [each.iconoids[0][0] for each in landmarks]
    looks = _looks_in(catalog.build)
    with suppress(FileNotFoundError, NotFound):  # features are a cache, which users may delete
        looks |= _read_looks(installation, catalog, [centre for centre in centres if centre not in looks])
    if places := [place for place, centre in enumerate(centres) if centre in looks]:
        embeddings = np.stack([looks[centres[place]] for place in places])
        cosines = np.tril(embeddings @ embeddings.T, -1)
        for row in np.flatnonzero(cosines.max(axis=1) >= ALIKE):
            yield places[cosines[row].argmax()], places[row]


def _read_looks(installation: Installation, catalog: Catalog, photos: list[int]) -> dict[int, Floats]:
    """The embeddings of those that have features."""
    with installation.database.read() as connection:
        pictures = {number: row.picture for number, row in photos_by_number(connection, photos).items()}
        fingerprint = engine_in(get_build(connection, catalog.collection, catalog.build).options).fingerprint()
        found = views_of_pictures(connection, catalog.collection, fingerprint, sorted(set(pictures.values())))
    views = {picture: view for view, picture in sorted(found.items())}
    seen = {photo: views[pictures[photo]] for photo in photos if pictures.get(photo) in views}
    numbers = list(seen.values())
    return dict(zip(seen, FeatureStore(installation, numbers).heads(numbers)[1], strict=True))


@lru_cache(maxsize=4)
def _looks_in(build: str) -> dict[int, Floats]:
    """Those read so far, by photo. An edit changes few Iconoids."""
    return {}


def _may_be_one(pair: Pair, apart: bool) -> bool:
    return "wikidata" in pair.reasons if pair.first.wikidata and pair.second.wikidata else not apart
