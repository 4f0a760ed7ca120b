"""A photo's two files in storage: the original, or a downsized copy in its place, and the thumbnail."""

import hashlib
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image

from iconoid.catalog.database import Record, batches
from iconoid.catalog.leftovers import forget_leftovers
from iconoid.catalog.photos import find_photo, photos_of
from iconoid.services.installation import Installation
from iconoid.storage import layout
from iconoid.vision.features import Pixels
from iconoid.vision.picture import Picture, decode

THUMBNAIL_AREA = 100_000  # pixels; also what a picture's digest is taken of, so changing it would break re-imports
DOWNSIZED_AREA = 2_000_000  # four times what builds look at, and enough for a screen
PREVIEW_AREA = 1_500_000
_LONGEST_SIDE = 65_500  # of a JPEG
FILES_A_LOCK = 32  # are removed while other writers wait


class PhotoFile(NamedTuple):
    """The columns of a photo that describe its file."""

    sha256: str
    picture: str
    media_type: str
    width: int
    height: int
    downsized: bool

    @classmethod
    def of(cls, photo: Record) -> "PhotoFile":
        return cls(*(getattr(photo, name) for name in cls._fields))


def digest_of(small: Picture) -> str:
    """Of a picture that was decoded to THUMBNAIL_AREA."""
    return hashlib.sha256(f"{small.width}x{small.height}".encode() + small.pixels.tobytes()).hexdigest()[:32]


def store_files(installation: Installation, collection: str, data: bytes, small: Picture, downsize: bool) -> PhotoFile:
    picture = digest_of(small)
    installation.storage.put(layout.thumbnail(collection, picture), thumbnail_of(small))
    if downsize:
        return store_downsized(installation, collection, data, picture)
    installation.storage.put(layout.original(collection, sha256 := hashlib.sha256(data).hexdigest()), data)
    return PhotoFile(sha256, picture, small.media_type, small.width, small.height, downsized=False)


def store_downsized(installation: Installation, collection: str, data: bytes, picture: str) -> PhotoFile:
    """The copy is made from the pixels alone. It keeps the original's digest, by which an import knows it again."""
    pixels = decode(data, DOWNSIZED_AREA).pixels[:_LONGEST_SIDE, :_LONGEST_SIDE]
    copy = as_jpeg(pixels, quality=88)
    installation.storage.put(layout.original(collection, sha256 := hashlib.sha256(copy).hexdigest()), copy)
    return PhotoFile(sha256, picture, "image/jpeg", pixels.shape[1], pixels.shape[0], downsized=True)


def thumbnail_of(small: Picture) -> bytes:
    return as_jpeg(small.pixels, quality=80)


def preview_of(data: bytes) -> bytes:
    return as_jpeg(decode(data, PREVIEW_AREA).pixels, quality=85)


def keys_of(collection: str, file: PhotoFile | Record) -> tuple[str, str]:
    return layout.original(collection, file.sha256), layout.thumbnail(collection, file.picture)


def is_stored(installation: Installation, collection: str, file: PhotoFile) -> bool:
    return all(map(installation.storage.exists, keys_of(collection, file)))


def remove_unused(installation: Installation, collection: str, keys: Sequence[str]) -> int:
    """A file goes with its last photo. Returns how many did.

    An import stores a file before its row. So files are removed under the write lock, under which the import looks
    for its file once more.
    """
    removed = 0
    for batch in batches(keys, FILES_A_LOCK):
        with installation.database.write() as connection:
            for key in batch:
                if not find_photo(connection, photos_of(collection), **layout.photo_columns(key)):
                    installation.storage.delete(key)
                    removed += 1
            forget_leftovers(connection, batch)
    return removed


def as_jpeg(pixels: Pixels, quality: int) -> bytes:
    file = io.BytesIO()
    Image.fromarray(pixels[:_LONGEST_SIDE, :_LONGEST_SIDE]).save(file, "JPEG", quality=quality)
    return file.getvalue()
