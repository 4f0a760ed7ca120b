"""A list that says which landmark each of some pictures shows, to measure builds against."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from iconoid import limits
from iconoid.errors import InvalidInput, NotFound, TooLarge
from iconoid.naming.vocabulary import spelling_key
from iconoid.recognition.measures import Truth
from iconoid.sources.archive import open_archive
from iconoid.sources.columns import Row, find_columns
from iconoid.sources.delimited import lines_of, read_delimited
from iconoid.sources.disk import read_file
from iconoid.sources.entry import Refusal
from iconoid.sources.files import File, comparable
from iconoid.sources.manifest import read_named
from iconoid.sources.spreadsheet import unguarded
from iconoid.sources.text import clean_text, printable

LABELS = 100_000  # rows of one list

_SPELLINGS = {
    "file": ("file", "filepath", "path", "filename", "image", "photo", "picture", "id"),
    "landmark": ("landmark", "landmarks", "label", "labels", "name"),
    "also_allowed": ("alsoallowed",),
    "kind": ("kind",),
}
_NO_NAME = {"", "none", "nolandmark", "na", "null"}
_STRANGERS = {"unseen", "lookalike", "none"}  # kinds for which no name is right, whatever they show
_UNLABELLED = {"unlabelled", "unlabeled"}
_SUFFIXES = (".csv", ".tsv", ".txt")


class Label(NamedTuple):
    file: str  # or the id of a photo
    truth: Truth


class LabelList(NamedTuple):
    labels: list[Label]
    refusals: list[Refusal]
    read: Callable[[str], bytes]  # a label's file; NotFound if there is none


@contextmanager
def open_labels(path: Path, beside: bool) -> Iterator[LabelList]:
    """A zip that holds a list and its pictures, or a list alone, whose pictures may lie `beside` it."""
    if not zipfile.is_zipfile(path) and path.suffix.lower() != ".zip":
        try:
            data = read_file(path)
        except (InvalidInput, NotFound) as error:
            raise InvalidInput(f"{printable(str(path))}: {error}") from error
        yield LabelList(*read_labels(data), partial(read_named, path.absolute().parent) if beside else _absent)
        return
    with open_archive(path, manifests=True) as members:
        files = {comparable("/".join(each.parts)): each for each in members if isinstance(each, File)}
        listing = _list_among([each for name, each in files.items() if name.endswith(_SUFFIXES)])

        def read(name: str) -> bytes:
            file = files.get(comparable(str(PurePosixPath(*listing.parts[:-1], name))))
            return file.read() if file else _absent(name)

        yield LabelList(*read_labels(listing.read()), read)


def read_labels(data: bytes) -> tuple[list[Label], list[Refusal]]:
    """A picture may have several rows. Each landmark is spelled as where it first stands."""
    truths: dict[str, Truth] = {}
    refusals, spellings = [], dict[str, str]()
    for count, row in enumerate(_rows(data)):
        if count == LABELS:
            raise TooLarge(f"the list is longer than the limit of {LABELS:,} labels")
        if not (file := printable(_cell(row, "file").replace("\\", "/"))):
            refusals.append(Refusal(f"line {row.line}", row.problem or "the row names no file"))
            continue
        truth = _truth(row, spellings)
        before = truths.get(file, truth)
        truths[file] = Truth(
            before.shown | truth.shown, before.allowed | truth.allowed, before.labelled | truth.labelled
        )
    if not truths:
        raise InvalidInput(
            "the list has no labels" + "".join(f": {each.origin}: {each.reason}" for each in refusals[:1])
        )
    return [Label(*each) for each in truths.items()], refusals


def _rows(data: bytes) -> Iterator[Row]:
    return read_delimited(lines_of(data), partial(find_columns, known=_SPELLINGS), needs=("landmark",))


def _truth(row: Row, spellings: dict[str, str]) -> Truth:
    def names(column: str) -> frozenset[str]:
        given = (clean_text(each)[: limits.TEXT_LENGTH] for each in re.split("[;|]", _cell(row, column)))
        keyed = ((spelling_key(name), name) for name in given)
        return frozenset(spellings.setdefault(key, name) for key, name in keyed if key not in _NO_NAME)

    kind, shown = spelling_key(_cell(row, "kind")), names("landmark")
    expected = frozenset() if kind in _STRANGERS | _UNLABELLED else shown
    return Truth(expected, shown | names("also_allowed"), kind not in _UNLABELLED)


def _cell(row: Row, column: str) -> str:
    return unguarded(str(row.fields.get(column) or ""))


def _list_among(files: Sequence[File]) -> File:
    """Manifests and notes may lie beside it."""

    def is_list(file: File) -> bool:
        try:
            return any(_rows(file.read()))
        except InvalidInput:
            return False

    lists = files if len(files) == 1 else list(filter(is_list, files))
    if len(lists) != 1:
        found = ", ".join(each.origin for each in lists[:5]) or "none"
        raise InvalidInput(f"the zip must hold one CSV file with the columns file and landmark, and has {found}")
    return lists[0]


def _absent(name: str) -> bytes:
    raise NotFound("no such file")
