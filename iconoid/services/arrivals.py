"""The two halves of an import: receiving a photo's file, which many threads do at once, and writing its row."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection

from iconoid.catalog.collections import get_collection, settings_of
from iconoid.catalog.database import Record, batches, new_id
from iconoid.catalog.leftovers import start_cleanup
from iconoid.catalog.photos import find_photo, insert_photo, made_id, photos_by_number, photos_of
from iconoid.catalog.tombstones import was_deleted
from iconoid.errors import Forbidden
from iconoid.services.installation import Installation
from iconoid.services.photo_files import (
    THUMBNAIL_AREA,
    PhotoFile,
    digest_of,
    is_stored,
    keys_of,
    remove_unused,
    store_files,
)
from iconoid.services.photos import note_changes, write_changes
from iconoid.sources.claims import EMBEDDED, SIDECAR, STATED, Claims, columns_of, marked_private, with_claim
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import Metadata
from iconoid.vision.picture import decode

Outcome = Literal["added", "updated", "unchanged", "deleted"]

BATCH = 64  # photos a transaction


class Arrival(NamedTuple):
    entry: Entry
    file: PhotoFile
    embedded: Metadata
    sidecar: Metadata | None

    def joined(self, copy: "Arrival") -> "Arrival":
        sidecar = self.sidecar.over(copy.sidecar or Metadata()) if self.sidecar else copy.sidecar
        return Arrival(self.entry.joined(copy.entry), self.file, self.embedded.over(copy.embedded), sidecar)

    def columns(self, claims: Claims) -> dict[str, Any]:
        """Of a photo that had these claims before."""
        entry, claims = self.entry, with_claim(claims, EMBEDDED, self.embedded)
        claims = with_claim(claims, entry.folder if entry.stated is None else STATED, entry.metadata, entry.stated)
        if self.sidecar:
            claims = with_claim(claims, SIDECAR, replace(self.sidecar, private=None))
            claims = marked_private(claims, True) if self.sidecar.private else claims
        return self.file._asdict() | columns_of(claims)


@dataclass
class Importer:
    """For one import. A photo is known by the user's id, or else by its pixels.

    Known photos are updated last, when every copy in the source has spoken. Else they would change and change back.
    """

    installation: Installation
    collection: str
    restore: bool = False  # take in photos that were deleted
    key: str | None = None
    confined: bool = False  # to the photos that this key added
    deleted: int = 0  # photos that were deleted between `receive` and `add`
    _arrivals: dict[int, Arrival] = field(default_factory=dict)  # by photo number
    _outcomes: dict[int, Outcome] = field(default_factory=dict)
    _spare: set[str] = field(default_factory=set)  # the keys of files that may have no photo

    def receive(self, entry: Entry) -> Arrival | None:
        """Check the file and store it, unless its photo was deleted. Thread-safe."""
        database, photos = self.installation.database, photos_of(self.collection)
        if entry.id is not None:
            with database.read() as connection:
                if self._was_deleted(connection, entry):  # so it is not even downloaded
                    return None
        description = entry.describe(data := entry.read())
        with database.read() as connection:
            downsize = settings_of(get_collection(connection, self.collection)).downsize
            known = find_photo(connection, photos, sha256=(sha256 := hashlib.sha256(data).hexdigest()))
        if known and is_stored(self.installation, self.collection, PhotoFile.of(known)):
            return Arrival(entry, PhotoFile.of(known), *description)
        picture = digest_of(small := decode(data, THUMBNAIL_AREA))
        with database.read() as connection:
            if self._was_deleted(connection, entry, picture, sha256):
                return None
            known = find_photo(connection, photos.filter_by(downsized=True), picture=picture) if downsize else None
        if known and is_stored(self.installation, self.collection, PhotoFile.of(known)):
            return Arrival(entry, PhotoFile.of(known), *description)
        return Arrival(entry, store_files(self.installation, self.collection, data, small, downsize), *description)

    def add(self, arrivals: Sequence[Arrival]) -> None:
        with self.installation.database.write() as connection:
            for arrival in arrivals:
                self._spare.update(keys := keys_of(self.collection, arrival.file))
                if not (photo := self._find(connection, arrival) or self._insert(connection, arrival)):
                    self.deleted += 1
                    continue
                if photo.sha256 == arrival.file.sha256:
                    self._spare.difference_update(keys)
                earlier = self._arrivals.get(photo.number)
                self._arrivals[photo.number] = arrival = earlier.joined(arrival) if earlier else arrival
                if not photo.private and any(
                    each and each.private for each in (arrival.entry.metadata, arrival.sidecar)
                ):
                    self._update(connection, photo)  # at once, since the import may be long or be stopped

    def finish(self) -> dict[int, Outcome]:
        """By photo number."""
        for numbers in batches(list(self._arrivals), BATCH):
            with self.installation.database.write() as connection:
                for photo in photos_by_number(connection, numbers).values():
                    self._update(connection, photo)
        remove_unused(self.installation, self.collection, list(self._spare))
        return self._outcomes

    def _insert(self, connection: Connection, arrival: Arrival) -> Record | None:
        if self._was_deleted(connection, arrival.entry, arrival.file.picture):
            return None
        self._secure_file(connection, arrival)
        identity = {"collection": self.collection, "id": arrival.entry.id or self._new_id(connection, arrival)}
        photo = insert_photo(connection, arrival.columns({}) | identity | {"added_by": self.key})
        note_changes(connection, self.collection, ["landmark"] if photo.landmark else [])
        self._outcomes[photo.number] = "added"
        return photo

    def _update(self, connection: Connection, photo: Record) -> None:
        arrival = self._arrivals[photo.number]
        if arrival.file.sha256 != photo.sha256:
            self._secure_file(connection, arrival)
            self._spare.update(keys_of(self.collection, photo))
        changed = write_changes(connection, photo, arrival.columns(photo.claims))
        self._outcomes.setdefault(photo.number, "updated" if changed else "unchanged")

    def _secure_file(self, connection: Connection, arrival: Arrival) -> None:
        """Since it was stored, it may have been found spare, or the collection may have begun to downsize."""
        if not is_stored(self.installation, self.collection, arrival.file):
            data = arrival.entry.read()
            store_files(self.installation, self.collection, data, decode(data, THUMBNAIL_AREA), arrival.file.downsized)
        if settings_of(get_collection(connection, self.collection)).downsize and not arrival.file.downsized:
            start_cleanup(connection, self.collection)

    def _was_deleted(self, connection: Connection, entry: Entry, picture: str | None = None, sha256: str = "") -> bool:
        return not self.restore and was_deleted(connection, self.collection, entry.id, picture, sha256)

    def _find(self, connection: Connection, arrival: Arrival) -> Record | None:
        if arrival.entry.id is None:
            visible = photos_of(self.collection, self.key if self.confined else None)
            return find_photo(connection, visible, picture=arrival.file.picture)
        photo = find_photo(connection, photos_of(self.collection), id=arrival.entry.id)
        if photo and self.confined and photo.added_by != self.key:
            raise Forbidden(f"the id {arrival.entry.id!r} belongs to a photo that this key did not add")
        return photo

    def _new_id(self, connection: Connection, arrival: Arrival) -> str:
        made = made_id(arrival.file.picture)
        return new_id("photo") if find_photo(connection, photos_of(self.collection), id=made) else made
