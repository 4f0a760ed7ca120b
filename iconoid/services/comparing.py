"""How the catalog would differ if one build answered in place of another. Edits count on both sides."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
    own = [each[:: 1 + len(each) // _VOTERS] for each in photos_of_each(connection, catalog, lacking, mainly=True)]
    holders = dict(holders_of(connection, other.build, [photo for photos in own for photo in photos]))

    def holder(photos: Sequence[int]) -> Landmark | None:
        votes = Counter(other.places[holders[photo]] for photo in photos if holders.get(photo) in other.places)
        return next((other.landmarks[place] for place, count in votes.items() if count > MIN_SHARE * len(photos)), None)

    for landmark, photos in zip(lacking, own, strict=True):
        yield landmark, other.landmark(landmark.id) if landmark.id in other.places else holder(photos)


def _has(catalog: Catalog, landmark: str) -> bool:
    return landmark in catalog.places and catalog.landmark(landmark).id == landmark
