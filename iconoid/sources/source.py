"""Opens whatever the user points at."""

import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from iconoid.errors import InvalidInput, UnreadablePicture
from iconoid.sources.archive import open_archive
from iconoid.sources.disk import explain, read_file
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.folder import list_folder
from iconoid.sources.manifest import ROW_READERS, list_manifest
from iconoid.sources.text import printable
from iconoid.sources.tree import offer
from iconoid.vision.picture import open_image

_KINDS = "a source is a folder, a zip, a CSV or JSONL manifest, or one picture"


@contextmanager
def open_source(path: Path) -> Iterator[list[Entry | Refusal]]:
    """List a folder or a zip by name, or a manifest by line. Entries can be read until the block ends.

    A manifest can name any file or url that this process can reach, so it must come from whoever runs the service.
    """
    with ExitStack() as stack:
        try:
            items = _list(path, stack)
            if not items:
                raise InvalidInput("it holds no photos")
        except (OSError, InvalidInput) as error:
            cause = explain(error) if isinstance(error, OSError) else error
            raise type(cause)(f"{printable(str(path))}: {cause}") from error
        yield items


def _list(path: Path, stack: ExitStack) -> list[Entry | Refusal]:
    mode, suffix = path.stat().st_mode, path.suffix.lower()
    if stat.S_ISDIR(mode):
        return list_folder(path)
    if not stat.S_ISREG(mode):
        raise InvalidInput(f"it is a pipe or a device; {_KINDS}")
    if suffix == ".zip":
        return stack.enter_context(open_archive(path))
    if suffix in ROW_READERS:
        return list_manifest(path)
    return [_lone_picture(path)]


def _lone_picture(path: Path) -> Entry:
    item = offer((path.name,), partial(read_file, path.absolute()))
    if isinstance(item, Refusal):
        raise InvalidInput(item.reason)
    try:
        open_image(item.read()).close()
    except UnreadablePicture as error:
        raise UnreadablePicture(f"{error}; {_KINDS}") from error
    return item
