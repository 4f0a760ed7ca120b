"""How the catalog would differ if one build answered in place of another. Edits count on both sides."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Database
from iconoid.catalog.findings import holders_of
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.discovery.identity import MIN_SHARE
from iconoid.services.landmarks import Catalogs, photos_of_each

Kind = Literal["new", "gone", "merged", "split", "renamed"]

_VOTERS = 500  # of a landmark's photos, at most, tell where it went


class Difference(NamedTuple):
    kind: Kind
    before: Landmark | None  # for a split, the landmark that it left
    after: Landmark | None  # for a merge, the landmark that it joined


class Comparison(NamedTuple):
    against: str | None
    differences: list[Difference]


# For the next page. A catalog that changes is a new object, and takes its comparisons with it.
_COMPARED: WeakKeyDictionary[Catalog, WeakKeyDictionary[Catalog, Comparison]] = WeakKeyDictionary()


def compare_builds(catalogs: Catalogs, collection: str, build: str, against: str | None = None) -> Comparison:
    """By default against the published build. While there is none, every landmark is new."""
    database, after = catalogs.installation.database, catalogs.current(collection, build)
    with database.read() as connection:
        against = against or get_collection(connection, collection).published
    if not against:
        return Comparison(None, [Difference("new", None, landmark) for landmark in after.landmarks])
    before, known = catalogs.current(collection, against), _COMPARED.setdefault(after, WeakKeyDictionary())
    if before not in known:
        known[before] = _compare(database, before, after)
    return known[before]


def _compare(database: Database, before: Catalog, after: Catalog) -> Comparison:
    with database.read() as connection:
        arrived, left = list(_strangers(connection, after, before)), list(_strangers(connection, before, after))
    lasting = [(before.landmark(each.id), each) for each in after.landmarks if _has(before, each.id)]
    return Comparison(
        before.build,
        [Difference("split" if old else "new", old, new) for new, old in arrived]
        + [Difference("merged" if new else "gone", old, new) for old, new in left]
        + [Difference("renamed", old, new) for old, new in lasting if old.name != new.name],
    )


def _strangers(connection: Connection, catalog: Catalog, other: Catalog) -> Iterator[tuple[Landmark, Landmark | None]]:
    """The landmarks that the other catalog lacks, each with the one there that holds most of its photos, if any."""
    lacking = [each for each in catalog.landmarks if not _has(other, each.id)]
    for landmark, holders in zip(lacking, _holders(connection, catalog, lacking, other.build), strict=True):
        votes = Counter(other.places[each] for each in holders if each in other.places)
        most = (other.landmarks[place] for place, count in votes.items() if count > MIN_SHARE * len(holders))
        yield landmark, other.landmark(landmark.id) if landmark.id in other.places else next(most, None)


def _holders(connection: Connection, catalog: Catalog, landmarks: list[Landmark], build: str) -> list[list[str]]:
    """For some photos of each landmark, the ids of the findings that they are mainly of in that build, or else ""."""
    known = _holders_between(catalog.build, build)
    new = [each for each in landmarks if each.id not in known or known[each.id][0] != _version(catalog, each)]
    voters = [each[:: 1 + len(each) // _VOTERS] for each in photos_of_each(connection, catalog, new, mainly=True)]
    holders = dict(holders_of(connection, build, [photo for photos in voters for photo in photos]))
    for landmark, photos in zip(new, voters, strict=True):
        known[landmark.id] = _version(catalog, landmark), [holders.get(photo, "") for photo in photos]
    return [known[each.id][1] for each in landmarks]


@lru_cache(maxsize=4)
def _holders_between(build: str, other: str) -> dict[str, tuple[object, list[str]]]:
    """Those read so far, by landmark id and with its version then. An edit changes few landmarks."""
    return {}


def _version(catalog: Catalog, landmark: Landmark) -> object:
    """It changes whenever the landmark's photos do."""
    if landmark.members is None:
        return landmark.ranks[0], catalog.basis.findings[landmark.ranks[0]].changed
    return catalog.revision


def _has(catalog: Catalog, landmark: str) -> bool:
    return landmark in catalog.places and catalog.landmark(landmark).id == landmark
