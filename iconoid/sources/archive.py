"""The files in a zip. Members are read into memory and never unpacked, so their names cannot lead anywhere."""

import io
import stat
import threading
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path, PurePosixPath

from iconoid.errors import InvalidInput, TooLarge
from iconoid.sources.delimited import lines_of
from iconoid.sources.entry import Refusal
from iconoid.sources.files import SIDECAR_BYTES, File, Parts, origin_of
from iconoid.sources.manifest import ROW_READERS
from iconoid.sources.metadata import parse_truth
from iconoid.sources.tree import is_clutter, is_companion
from iconoid.vision.picture import check_file_size

ENTRIES = 250_000  # 50 GB of phone photos with their sidecars are about 30,000
LIST_BYTES = 64 * 2**20  # of their names and sizes, which are read at once
EXPANSION, ANY_EXPANSION_BYTES = 100, 2**30  # photos hardly compress; a zip that unpacks to less may be of any size

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # a member's flag bits
_ENTRY = b"PK\x01\x02"
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # zipfile inflates the others without a bound
_MANIFEST = "a manifest in a zip does not apply: unpack the zip, and import the manifest"


class _ZipOnDisk(io.FileIO):
    """ZipFile reads its list of entries in one piece, and then makes an object of each."""

    listing = True

    def read(self, size: int | None = -1, /) -> bytes:
        if self.listing and (size or 0) > LIST_BYTES:
            raise TooLarge(f"the zip's list of files is larger than the limit of {LIST_BYTES // 2**20} MiB: split it")
        data = super().read(size)
        if self.listing and data.count(_ENTRY) > ENTRIES:
            raise TooLarge(f"the zip has more than the limit of {ENTRIES:,} files: split it")
        return data


@contextmanager
def open_archive(path: Path, shown_as: Parts = (), manifests: bool = False) -> Iterator[list[File | Refusal]]:
    """A manifest among the files is refused, unless the caller reads `manifests` itself."""
    with _ZipOnDisk(path) as file, _opened(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max(ANY_EXPANSION_BYTES, EXPANSION * path.stat().st_size):
            raise TooLarge(f"the zip unpacks to more than the limit of {EXPANSION} times its size")
        lock = threading.Lock()  # ZipFile counts its open members without one
        found: list[File | Refusal] = []
        for member in sorted(filter(_counts, archive.infolist()), key=_parts):
            origin = origin_of((*shown_as, *(parts := _parts(member))))
            if not stat.S_ISLNK(member.external_attr >> 16):
                inside = File(path, parts, origin, partial(_read, archive, lock, member))
                refused = not manifests and _is_manifest(inside, member.file_size)
                found.append(Refusal(origin, _MANIFEST) if refused else inside)
            elif not is_companion(parts[-1]):
                found.append(Refusal(origin, "links in a zip are not followed"))
        yield found


def _opened(file: _ZipOnDisk) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InvalidInput("the zip is truncated or damaged, or is not a zip") from error
    finally:
        file.listing = False


def _is_manifest(file: File, size: int) -> bool:
    """One that marks photos as private stops the import, since they would come in as public."""
    suffix, rows = PurePosixPath(file.name).suffix, []
    if suffix in ROW_READERS and suffix != ".json" and size <= SIDECAR_BYTES:  # exports hold thousands of JSON files
        with suppress(InvalidInput):
            rows = [row.fields for row in ROW_READERS[suffix](lines_of(file.read())) if "file" in row.fields]
    if any(map(_may_be_private, rows)):
        raise InvalidInput(f"{file.origin} marks photos as private, and {_MANIFEST}")
    return bool(rows)


def _may_be_private(fields: Mapping[str, object]) -> bool:
    with suppress(InvalidInput):
        return bool(parse_truth("private", fields.get("private")))
    return True


def _parts(member: zipfile.ZipInfo) -> Parts:
    name = member.orig_filename
    if not member.flag_bits & _UTF8_NAME:  # macOS and Linux write UTF-8 without saying so, and zipfile assumes DOS
        name = name.encode("cp437").decode("utf-8", "surrogateescape")
    return tuple(part for part in name.replace("\\", "/").split("/") if part not in ("", ".", ".."))


def _counts(member: zipfile.ZipInfo) -> bool:
    parts = _parts(member)
    if not parts or member.orig_filename.endswith(("/", "\\")):
        return False
    return not any(is_clutter(parent, name) for parent, name in pairwise(("", *parts)))


def _read(archive: zipfile.ZipFile, lock: "threading.Lock", member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _ENCRYPTED:
        raise InvalidInput("the file is encrypted: unpack the zip with its password, and import the folder")
    if member.compress_type not in _METHODS:
        raise InvalidInput("the zip's compression method is not supported: unpack it, and import the folder")
    check_file_size(member.file_size)
    try:
        with lock, archive.open(member) as file:
            return file.read(member.file_size + 1)  # with no size, a member that understates its own is inflated whole
    except Exception as error:  # zipfile passes on the errors of zlib as they are
        raise InvalidInput("the file is corrupt inside the zip") from error
