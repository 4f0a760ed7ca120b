"""Opens whatever the user points at."""

import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from iconoid.errors import IconoidError, InvalidInput, UnreadablePicture
from iconoid.sources import flickr, takeout
from iconoid.sources.archive import open_archive
from iconoid.sources.disk import explain, read_file
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.files import File, Parts, origin_of
from iconoid.sources.folder import walk_folder
from iconoid.sources.manifest import ROW_READERS, list_manifest
from iconoid.sources.sidecars import entries_of
from iconoid.sources.text import printable
from iconoid.sources.tree import why_unusable
from iconoid.vision.picture import check_header

_KINDS = "a source is a folder, a zip, a CSV or JSONL manifest, or one picture"


@contextmanager
def open_source(*paths: Path, hosts: tuple[str, ...] = ()) -> Iterator[list[Entry | Refusal]]:
    """List folders and zips by name, and manifests by line. Entries can be read until the block ends.

    A manifest can name any file that this process can reach, so it must come from whoever runs the service. Its urls
    may name private addresses only on these `hosts`.
    """
    with ExitStack() as stack:
        lister = _Lister(stack, hosts)
        found: list[File | Entry | Refusal] = []
        for path in paths:
            try:
                found += lister.items(path, (path.name,) if len(paths) > 1 else ())
            except (OSError, InvalidInput) as error:
                cause = explain(error) if isinstance(error, OSError) else error
                raise type(cause)(f"{printable(str(path))}: {cause}") from error
        if not (items := entries_of(found, lister.neighbours())):
            raise InvalidInput(f"{printable(', '.join(map(str, paths)))}: it holds no photos")
        yield items


class _Lister:
    def __init__(self, stack: ExitStack, hosts: tuple[str, ...]) -> None:
        self._stack, self._hosts = stack, hosts
        self._zips: set[Path] = set()
        self._beside_pictures: set[Path] = set()  # folders

    def items(self, path: Path, shown_as: Parts) -> Iterator[File | Entry | Refusal]:
        mode, suffix = path.stat().st_mode, path.suffix.lower()
        if stat.S_ISDIR(mode):
            yield from self._folder(path, shown_as)
        elif not stat.S_ISREG(mode):
            raise InvalidInput(f"it is a pipe or a device; {_KINDS}")
        elif suffix == ".zip":
            yield from self._zip(path.resolve(), shown_as)
        elif suffix in ROW_READERS:
            yield from list_manifest(path, self._hosts)
        else:
            yield self._picture(path)

    def neighbours(self) -> Iterator[File]:
        """Where else sidecars can be: beside a lone picture, and in the other zips of an export."""
        found: list[File | Refusal] = []
        for folder in sorted(self._beside_pictures):
            with suppress(OSError):
                found += walk_folder(folder, deep=False)
        for folder in sorted({path.parent for path in self._zips if _is_export(path.name)}):
            for path in sorted(set(folder.glob("*.zip")) - self._zips):
                with suppress(OSError, IconoidError):
                    found += self._zip(path, (path.name,)) if _is_export(path.name) else ()
        return (item for item in found if isinstance(item, File))

    def _folder(self, path: Path, shown_as: Parts) -> Iterator[File | Refusal]:
        for item in walk_folder(path, shown_as):
            if not (isinstance(item, File) and _is_export(item.name)):
                yield item
                continue
            try:
                yield from self._zip(item.root.joinpath(*item.parts), (item.origin,))
            except (OSError, InvalidInput) as error:
                yield Refusal(item.origin, str(explain(error) if isinstance(error, OSError) else error))

    def _zip(self, path: Path, shown_as: Parts) -> list[File | Refusal]:
        self._zips.add(path)
        if not path.is_file():  # opening a pipe would wait for ever
            raise InvalidInput("it is not a file")
        return self._stack.enter_context(open_archive(path, shown_as))

    def _picture(self, path: Path) -> File:
        if reason := why_unusable(path.name):
            raise InvalidInput(reason)
        try:
            check_header(read_file(path))
        except UnreadablePicture as error:
            raise UnreadablePicture(f"{error}; {_KINDS}") from error
        self._beside_pictures.add(folder := path.absolute().parent.resolve())
        return File(folder, (path.name,), origin_of((path.name,)), partial(read_file, path.absolute()))


def _is_export(name: str) -> bool:
    return bool(flickr.ZIP_NAME.fullmatch(name) or takeout.ZIP_NAME.fullmatch(name))
