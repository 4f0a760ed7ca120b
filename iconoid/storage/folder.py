"""Blobs in a folder, which may be a network share."""

import errno
import mmap
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from iconoid.errors import DiskFull
from iconoid.storage import layout


class FolderStorage:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        with _draft_of(path := self._root / key, data) as draft:
            draft.replace(path)

    def put_new(self, key: str, data: bytes) -> None:
        with _draft_of(path := self._root / key, data) as draft:
            try:
                path.hardlink_to(draft)
            except OSError:
                if not path.exists():  # exFAT and some shares have no links
                    draft.replace(path)

    def get(self, key: str, offset: int = 0, length: int = -1) -> bytes:
        with (self._root / key).open("rb") as file:
            file.seek(offset)
            return file.read(length)

    def mapped(self, key: str) -> memoryview:
        """Processes share the memory. Only for a local disk: on a share, the file may vanish and so crash them."""
        with (self._root / key).open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))

    def exists(self, key: str) -> bool:
        return (self._root / key).exists()

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def keys(self, folder: str) -> Iterator[tuple[str, float]]:
        """With the drafts that killed processes have left, whose names begin with a dot."""
        for parent, _, names in os.walk(self._root / folder, onerror=_unless_missing):
            inside = Path(parent).relative_to(self._root).as_posix()
            for name in names:
                with suppress(FileNotFoundError):
                    yield f"{inside}/{name}".removeprefix("./"), os.stat(f"{parent}/{name}").st_mtime  # noqa: PTH116


@contextmanager
def _draft_of(path: Path, data: bytes) -> Iterator[Path]:
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())  # the row that points here is committed next
        yield draft
        if layout.ORIGINALS in path.parts[-3:]:  # a new name outlasts a power cut only once its folder is synced
            with suppress(OSError), ExitStack() as stack:  # some shares cannot
                stack.callback(os.close, folder := os.open(path.parent, os.O_RDONLY))
                os.fsync(folder)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFull("the disk is full") from error
        raise
    finally:
        draft.unlink(missing_ok=True)


def _unless_missing(error: OSError) -> None:
    """A folder that cannot be read must not pass for an empty one, or a backup would leave it out."""
    if not isinstance(error, FileNotFoundError):
        raise error
