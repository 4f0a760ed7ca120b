"""Adds photos to a collection, or updates the ones that it has."""

import hashlib
import io
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from PIL import Image
from sqlalchemy import Connection

from iconoid.catalog.collections import ensure_collection, get_collection, note_new_photos
from iconoid.catalog.database import Record, batches, new_id
from iconoid.catalog.photos import find_photo, insert_photo, photos_of, update_photo
from iconoid.errors import Forbidden, IconoidError
from iconoid.services.installation import Installation
from iconoid.services.keys import Caller
from iconoid.sources.claims import EMBEDDED, STATED, claim_of, combined, with_claim
from iconoid.sources.embedded import read_embedded
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.metadata import Metadata
from iconoid.sources.source import open_source
from iconoid.storage import layout
from iconoid.vision.picture import decode

Outcome = Literal["added", "updated", "unchanged"]

THUMBNAIL_AREA = 100_000  # pixels; also what a picture's digest is taken of, so changing it would break re-imports
_FILE_COLUMNS = ("sha256", "picture", "media_type", "width", "height")
_VISIBLE_COLUMNS = ("sha256", "title", "tags", "owner", "latitude", "longitude", "private")
_BATCH = 64  # photos a transaction


@dataclass
class ImportReport:
    counts: Counter[Outcome] = field(default_factory=Counter)
    refusals: list[Refusal] = field(default_factory=list)


class _Arrival(NamedTuple):
    entry: Entry
    file: dict[str, Any]  # _FILE_COLUMNS
    embedded: Metadata


def import_source(
    installation: Installation, collection: str, source: Path, progress: Callable[[int, int], None]
) -> ImportReport:
    """Each batch is committed, and a file that is known is not decoded again, so a second run picks up the first."""
    report, done = ImportReport(), 0

    def receive(item: Entry | Refusal) -> _Arrival | Refusal:
        try:
            return item if isinstance(item, Refusal) else _receive(installation, collection, item)
        except IconoidError as error:
            return Refusal(item.origin, str(error))

    with open_source(source) as items, ThreadPoolExecutor(installation.settings.cores + 1) as threads:
        with installation.database.write() as connection:
            ensure_collection(connection, collection)
        writer = _Writer(collection, folder=hashlib.sha256(bytes(source.resolve())).hexdigest()[:12])
        for batch in batches(items, _BATCH):
            progress(done, len(items))
            received = list(threads.map(receive, batch))
            report.refusals += [item for item in received if isinstance(item, Refusal)]
            with installation.database.write() as connection:
                for item in received:
                    if isinstance(item, _Arrival):
                        writer.write(connection, item)
            done += len(batch)
        progress(done, len(items))
    report.counts.update(writer.outcomes.values())
    report.counts["unchanged"] += done - len(report.refusals) - len(writer.outcomes)  # copies within the source
    return report


def add_photo(installation: Installation, collection: str, entry: Entry, caller: Caller) -> tuple[Record, Outcome]:
    """Unless it is an admin's, a key neither sees nor changes the photos of others."""
    with installation.database.read() as connection:
        get_collection(connection, collection)
    arrival = _receive(installation, collection, entry)
    writer = _Writer(collection, key=caller.key, confined=caller.scope != "admin")
    with installation.database.write() as connection:
        photo = writer.write(connection, arrival)
    return photo, writer.outcomes[photo.number]


def _receive(installation: Installation, collection: str, entry: Entry) -> _Arrival:
    """Check the file and store it."""
    data = entry.read()
    sha256 = hashlib.sha256(data).hexdigest()
    with installation.database.read() as connection:
        known = find_photo(connection, photos_of(collection), sha256=sha256)
    blobs = (layout.original(collection, sha256), layout.thumbnail(collection, known.picture)) if known else ()
    if known and all(map(installation.storage.exists, blobs)):
        return _Arrival(entry, {name: getattr(known, name) for name in _FILE_COLUMNS}, read_embedded(data))
    picture = decode(data, THUMBNAIL_AREA)
    digest = hashlib.sha256(f"{picture.width}x{picture.height}".encode() + picture.pixels.tobytes()).hexdigest()[:32]
    thumbnail = io.BytesIO()
    Image.fromarray(picture.pixels[:65_500, :65_500]).save(thumbnail, "JPEG", quality=80)  # JPEG's longest side
    installation.storage.put(layout.thumbnail(collection, digest), thumbnail.getvalue())
    installation.storage.put(layout.original(collection, sha256), data)
    file = dict(zip(_FILE_COLUMNS, (sha256, digest, picture.media_type, picture.width, picture.height), strict=True))
    return _Arrival(entry, file, read_embedded(data))


@dataclass
class _Writer:
    """Writes the photos of one import. A photo is known by the user's id, or else by its pixels."""

    collection: str
    folder: str = ""  # tells this source from other folders and zips
    key: str | None = None
    confined: bool = False
    outcomes: dict[int, Outcome] = field(default_factory=dict)  # by photo number
    _before: dict[int, int | None] = field(default_factory=dict)

    def write(self, connection: Connection, arrival: _Arrival) -> Record:
        entry, photo = arrival.entry, self._find(connection, arrival)
        claims = photo.claims if photo else {}
        source = self.folder if entry.stated is None else STATED
        said, embedded = entry.metadata, arrival.embedded
        if photo and photo.number in self._before:  # the source holds this picture twice, and both are right
            said, embedded = claim_of(claims, source).over(said), claim_of(claims, EMBEDDED).over(embedded)
        claims = with_claim(with_claim(claims, EMBEDDED, embedded), source, said, entry.stated)
        metadata = combined(claims)
        latitude, longitude = metadata.position or (None, None)
        values = arrival.file | {"claims": claims, "latitude": latitude, "longitude": longitude}
        values |= {"title": metadata.title, "tags": list(metadata.tags), "owner": metadata.owner}
        values |= {"private": bool(metadata.private)}

        before = _state(photo) if photo else None
        if not photo:
            values |= {"collection": self.collection, "id": entry.id or self._new_id(connection, arrival)}
            photo = insert_photo(connection, values | {"added_by": self.key})
        elif any(getattr(photo, name) != value for name, value in values.items()):
            photo = update_photo(connection, photo.number, values)
        if _state(photo) != before:
            note_new_photos(connection, self.collection)
        first = self._before.setdefault(photo.number, before)
        self.outcomes[photo.number] = "added" if first is None else "unchanged" if first == _state(photo) else "updated"
        return photo

    def _find(self, connection: Connection, arrival: _Arrival) -> Record | None:
        if arrival.entry.id is None:
            visible = photos_of(self.collection, self.key if self.confined else None)
            return find_photo(connection, visible, picture=arrival.file["picture"])
        photo = find_photo(connection, photos_of(self.collection), id=arrival.entry.id)
        if photo and self.confined and photo.added_by != self.key:
            raise Forbidden(f"the id {arrival.entry.id!r} belongs to a photo that this key did not add")
        return photo

    def _new_id(self, connection: Connection, arrival: _Arrival) -> str:
        """The same picture gets the same id in every installation, unless that id is taken."""
        made: str = arrival.file["picture"][:16]
        return new_id("photo") if find_photo(connection, photos_of(self.collection), id=made) else made


def _state(photo: Record) -> int:
    return hash(repr([getattr(photo, name) for name in _VISIBLE_COLUMNS]))
