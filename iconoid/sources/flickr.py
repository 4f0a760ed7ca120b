"""A Flickr account export: pictures in some zips, and in others a photo_ID.json for each."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from iconoid.errors import InvalidInput
from iconoid.sources.files import File, position_in, read_record, texts_in
from iconoid.sources.labels import Labels
from iconoid.sources.markup import plain_text

_COPY = r"(?: ?\(\d+\))?"  # of a second download
_PICTURES = re.compile(rf"data-download-\d+{_COPY}(\.zip)?", re.IGNORECASE)
ZIP_NAME = re.compile(rf"(data-download-\d+|\d+_[0-9a-f]+_part\d+){_COPY}\.zip", re.IGNORECASE)
_RECORD = re.compile(r"photo_(\d+)\.json")
_ORIGINAL = re.compile(r".*\d{6}(_[0-9a-f]+)?_o\.\w+")
_ID = re.compile(r"(?<![^_])\d+(?=[_.])")
_OWNER = re.compile(r"/photos/([^/]+)/")
_SHORTEST_ID = 6  # digits; outside an export's own folders, a shorter number is just part of a name


class FlickrExport:
    def __init__(self, companions: Iterable[File]) -> None:
        self._records: dict[str, File] = {}
        lists = []
        for file in companions:
            if match := _RECORD.fullmatch(file.name):
                self._records[match[1]] = file
            elif file.name == "albums.json":
                lists.append(file)
        self._albums: dict[str, list[str]] = defaultdict(list)
        for file in lists if self._records else ():
            with suppress(InvalidInput, TypeError, KeyError):  # without its albums a photo only has fewer tags
                for album in read_record(file)["albums"]:
                    for photo in album["photos"]:
                        self._albums[str(photo)] += texts_in(album, "title")

    def holds(self, photo: File) -> bool:
        exported = any(map(_PICTURES.fullmatch, photo.folder)) or (self._records and _ORIGINAL.fullmatch(photo.name))
        return bool(exported) or len(self._id(photo)) >= _SHORTEST_ID

    def albums(self, photo: File) -> list[str]:
        return self._albums.get(self._id(photo), [])

    def labels(self, photo: File) -> Labels:
        if not (file := self._records.get(self._id(photo))):
            raise InvalidInput(
                "Flickr's photo_ID.json, which says whether it is private, is missing: put the export's "
                "account data beside it, and import the folder that holds both"
            )
        record = read_record(file)
        return Labels(
            titles=texts_in(record, "name"),
            captions=[plain_text(text) for text in texts_in(record, "description")],
            keywords=texts_in(record.get("tags"), "tag"),
            withheld=texts_in(record.get("people"), "username"),
            authors=[owner for page in texts_in(record, "photopage") for owner in _OWNER.findall(page)],
            position=position_in(record.get("geo"), units=1e6),
            private=record.get("privacy") != "public",  # the other values are for friends, family or nobody
        )

    def _id(self, photo: File) -> str:
        """Names are TITLE_ID_o.jpg or ID_SECRET_o.jpg. A title may hold another photo's id, so the last one counts."""
        return next((digits for digits in reversed(_ID.findall(photo.name)) if digits in self._records), "")
