"""Reads the catalog of landmarks."""

import threading
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection

from iconoid.catalog.builds import finished_build, published_in
from iconoid.catalog.collections import get_collection, list_collections
from iconoid.catalog.database import Record, batches
from iconoid.catalog.findings import photos_in, read_members, regions_of
from iconoid.catalog.landmarks import Catalog, Landmark, read_catalog
from iconoid.catalog.photos import photos_by_number
from iconoid.catalog.portraits import NO_RANK, Member
from iconoid.errors import NotFound
from iconoid.services.installation import Installation

_BUILDS_IN_MEMORY = 3  # a collection: the published one, the one before it, and a draft under review
_WHOLE = [0.0, 0.0, 1.0, 1.0]


class ShownPhoto(NamedTuple):
    row: Record
    overlap: float
    box: list[float]  # as shares of the picture's sides


class Catalogs:
    """Keeps each collection's catalog in memory, and reads what has changed whenever its revision has moved."""

    def __init__(self, installation: Installation) -> None:
        self.installation, self._database = installation, installation.database
        self._catalogs: dict[str, dict[str, Catalog]] = {}  # by collection and build, the latest read last
        self._reading: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()  # by build, while in use

    def state(self, collection: str) -> Record:
        with self._database.read() as connection:
            return get_collection(connection, collection)

    def current(self, collection: str, build: str | None = None) -> Catalog:
        """Of the published build, or of another as it would be if published now."""
        with self._database.read() as connection:
            state = get_collection(connection, collection)
            wanted = finished_build(connection, collection, build).id if build else published_in(state)
        try:
            return self.at(state, wanted)
        except NotFound:  # it has been replaced and pruned meanwhile
            if build or self.state(collection).published == wanted:
                raise
        return self.current(collection)

    def at(self, state: Record, build: str) -> Catalog:
        """As of that state of its collection, or a later one."""
        catalog = self._catalogs.get(state.id, {}).get(build)
        if catalog and catalog.revision == state.revision:
            return catalog
        with self._turn(build), self._database.read() as connection:  # so no snapshot is older
            return self._read(connection, get_collection(connection, state.id), build)

    def catch_up(self) -> dict[str, Record]:
        """Read what has changed before a request has to, and forget what is gone. Gives each collection's state."""
        with self._database.read() as connection:
            states = {each.id: each for each in list_collections(connection)}
        for collection, held in list(self._catalogs.items()):
            if (state := states.get(collection)) and state.published:
                with suppress(NotFound):  # it has gone meanwhile
                    self.at(state, state.published)
            elif not state or all(each.revision < state.revision for each in held.values()):
                self._catalogs.pop(collection, None)  # but drafts stay while they are current
        return states

    def within(self, connection: Connection, collection: str) -> Catalog:
        """For a write transaction that has changed nothing yet: this catalog stays true until it does."""
        state = get_collection(connection, collection)
        with self._turn(published_in(state)):
            return self._read(connection, state, state.published)

    def photos_in(self, catalog: Catalog, landmark: Landmark) -> list[int]:
        """Their numbers, best overlap first."""
        with self._database.read() as connection:
            return photos_of_each(connection, catalog, [landmark])[0]

    def photos(self, catalog: Catalog, landmark: Landmark, numbers: Sequence[int]) -> list[ShownPhoto]:
        """A page of those."""
        with self._database.read() as connection:
            rows, regions = photos_by_number(connection, numbers), regions_of(connection, catalog.build, numbers)
        best = {each.photo: each for each in _distinct(each for each in landmark.members or () if each.photo in rows)}

        def shown(photo: int) -> ShownPhoto:
            rank = best[photo].rank if best else landmark.ranks[0]
            region = None if rank == NO_RANK else regions.get((photo, catalog.finding(rank)))
            return ShownPhoto(rows[photo], region.overlap, region.box) if region else ShownPhoto(rows[photo], 1, _WHOLE)

        return [shown(photo) for photo in numbers if photo in rows]

    def faces(self, landmarks: Iterable[Landmark]) -> dict[int, Record]:
        """Their covers and Iconoids, by number. One that was deleted an instant ago is missing."""
        numbers = {photo for each in landmarks for photo in each.faces}
        with self._database.read() as connection:
            return photos_by_number(connection, sorted(numbers))

    def _turn(self, build: str) -> threading.Lock:
        return self._reading.setdefault(build, threading.Lock())

    def _read(self, connection: Connection, collection: Record, build: str) -> Catalog:
        held = self._catalogs.get(collection.id, {})
        catalog = held.get(build)
        if not catalog or catalog.revision != collection.revision:
            catalog = read_catalog(connection, collection, finished_build(connection, collection.id, build), catalog)
            others = [(each, kept) for each, kept in self._catalogs.get(collection.id, {}).items() if each != build]
            others.sort(key=lambda other: other[0] == collection.published)
            self._catalogs[collection.id] = dict([*others, (build, catalog)][-_BUILDS_IN_MEMORY:])
        return catalog


def photos_of_each(
    connection: Connection, catalog: Catalog, landmarks: Sequence[Landmark], mainly: bool = False
) -> list[list[int]]:
    """The numbers alone of `members_of`, which are far quicker to read. `mainly` leaves out those of no overlap."""
    whole = {each.id: catalog.finding(each.ranks[0]) for each in landmarks if each.members is None}
    stored, absent = photos_in(connection, catalog.build, list(whole.values()), mainly), catalog.basis.absent
    return [
        [member.photo for member in _distinct(each.members) if member.overlap or not mainly]
        if each.members
        else [photo for photo in stored[whole[each.id]] if photo not in absent]
        for each in landmarks
    ]


def landmarks_of(connection: Connection, catalog: Catalog, numbers: Set[int]) -> dict[int, str]:
    """By photo, the id of the landmark that it is mainly of, if any."""
    whole = {catalog.finding(each.ranks[0]): each.id for each in catalog.landmarks if each.members is None}
    held = [
        (region.overlap, photo, whole[finding])
        for batch in batches(sorted(numbers - catalog.basis.absent))
        for (photo, finding), region in regions_of(connection, catalog.build, batch).items()
        if finding in whole
    ]
    for each in catalog.landmarks:
        held += [(member.overlap, member.photo, each.id) for member in each.members or () if member.photo in numbers]
    return {photo: landmark for _, photo, landmark in sorted(held)}


def members_of(connection: Connection, catalog: Catalog, landmarks: Sequence[Landmark]) -> list[list[Member]]:
    """Each landmark's photos, once each and best overlap first."""
    whole = {catalog.finding(each.ranks[0]): each.ranks[0] for each in landmarks if each.members is None}
    stored = read_members(connection, catalog.build, whole)
    return [stored[each.ranks[0]] if each.members is None else _distinct(each.members) for each in landmarks]


def _distinct(members: Iterable[Member]) -> list[Member]:
    best: dict[int, Member] = {}
    for member in sorted(members, key=lambda member: -member.overlap):
        best.setdefault(member.photo, member)
    return list(best.values())
