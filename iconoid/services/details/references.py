"""Adds and removes references: pictures whose captions name the details that they show."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from iconoid import limits
from iconoid.catalog.collections import get_collection, note_new_answers
from iconoid.catalog.languages import language_tag
from iconoid.catalog.references import delete_reference, put_reference, record_matches
from iconoid.errors import IconoidError, InvalidInput, NotBuilt, NotFound, Outage
from iconoid.services.details.reference_matching import NEIGHBOURS, compare_reference, features_of
from iconoid.services.photo_files import as_jpeg
from iconoid.services.recognizing import Recognition
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.metadata import Credit, Metadata
from iconoid.sources.source import open_source
from iconoid.sources.text import clean_text
from iconoid.vision.packing import PackedView
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA


class Caption(NamedTuple):
    texts: Mapping[str, str]  # by language; the default is under "", or else the first
    id: str | None = None  # by default, made from the picture
    credit: Credit | None = None

    @classmethod
    def of(cls, reference: str | None, metadata: Metadata, language: str | None) -> "Caption":
        if not (text := metadata.description or metadata.title):
            raise InvalidInput("a reference needs a caption, which becomes the name of the detail that it shows")
        return cls({language or "": text}, reference, metadata.credit)


class References:
    """Of one collection. `recognition` keeps the published index, so share it between calls."""

    def __init__(self, recognition: Recognition, collection: str) -> None:
        self._recognition, self._collection = recognition, collection
        self._installation = recognition.trees.installation

    def add(self, data: bytes, caption: Caption) -> str:
        """Its id. A known id gets the new picture, and keeps its captions in other languages."""
        captions = {tag and language_tag(tag): _name(text) for tag, text in caption.texts.items()}
        pixels = decode(data, WORKING_AREA).pixels
        values, matches = self._matched(copy := as_jpeg(pixels, quality=90))
        values |= {"picture": copy, "captions": captions, "credit": caption.credit and caption.credit._asdict()}
        reference = caption.id or f"ref_{hashlib.sha256(pixels.tobytes()).hexdigest()[:16]}"
        with self._installation.database.write() as connection:
            get_collection(connection, self._collection)
            number = put_reference(connection, self._collection, reference, values)
            record_matches(connection, self._collection, number, matches)
            note_new_answers(connection, self._collection)
        return reference

    def add_manifest(
        self, manifest: Path, language: str | None, progress: Callable[[int, int], None]
    ) -> Iterator[str | Refusal]:
        """Each row's id, or why it was refused."""
        with open_source(manifest, hosts=self._installation.settings.fetch_hosts) as items:
            for done, item in enumerate(items):
                progress(done, len(items))
                yield item if isinstance(item, Refusal) else self._add_entry(item, language)

    def remove(self, reference: str) -> None:
        with self._installation.database.write() as connection:
            if not delete_reference(connection, self._collection, reference):
                raise NotFound(f"there is no reference {reference!r} in the collection {self._collection!r}")
            note_new_answers(connection, self._collection)

    def _add_entry(self, entry: Entry, language: str | None) -> str | Refusal:
        try:
            return self.add(entry.read(), Caption.of(entry.id, entry.metadata, entry.language or language))
        except Outage:
            raise
        except IconoidError as error:
            return Refusal(entry.origin, str(error))

    def _matched(self, picture: bytes) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Its features, and its matches."""
        with suppress(NotBuilt):  # the first build will describe and match it
            loaded = self._recognition.prepare(self._collection)[1]
            values = features_of(self._installation, picture, loaded.engine)
            reference = PackedView(values["features"])
            views = loaded.index.references["view"][loaded.recognizer.nearest(reference, NEIGHBOURS, loaded.allowed)]
            return values, compare_reference(reference, loaded.store, dict.fromkeys(views.tolist()))
        return {"fingerprint": "", "features": b""}, []


def _name(caption: str) -> str:
    if not 0 < len(name := clean_text(caption)) <= limits.TEXT_LENGTH:
        raise InvalidInput(f"a caption has 1 to {limits.TEXT_LENGTH} characters")
    return name
