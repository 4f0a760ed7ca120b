"""The photos that a manifest lists, by file or by url."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from iconoid.errors import InvalidInput
from iconoid.fetch import fetch, parse_url
from iconoid.sources.columns import Row
from iconoid.sources.delimited import lines_of, read_delimited
from iconoid.sources.disk import read_file
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.json_lines import read_json_lines
from iconoid.sources.metadata import invalid_field, is_blank, parse_fields, stated_fields
from iconoid.sources.text import UNSTORABLE, printable

ROW_READERS: dict[str, Callable[[Sequence[str]], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,  # Excel's name for TSV
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".json": read_json_lines,
}
_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)


def list_manifest(path: Path, hosts: tuple[str, ...]) -> list[Entry | Refusal]:
    items: list[Entry | Refusal] = []
    lines_by_id: dict[str, int] = {}
    folder = path.absolute().parent
    for row in ROW_READERS[path.suffix.lower()](lines_of(path.read_bytes())):
        origin = printable(f"{path.name} line {row.line}")
        try:
            if row.problem:
                raise InvalidInput(row.problem)
            location, is_url = _location(row, folder)
            origin += ": " + printable(re.sub(r"://[^/]*@", "://", location))  # keeps passwords out of logs
            read = partial(fetch, str(parse_url(location)), hosts) if is_url else partial(read_named, folder, location)
            user_id, metadata = parse_fields(row.fields)
            if user_id is not None and (first := lines_by_id.setdefault(user_id, row.line)) != row.line:
                raise invalid_field("id", user_id, f"is already used on line {first}")
            language = None if is_blank(tag := row.fields.get("language")) else str(tag)
            stated = stated_fields(row.fields)
            items.append(Entry(origin, user_id, metadata, read, stated, remote=is_url, language=language))
        except InvalidInput as error:
            items.append(Refusal(origin, str(error)))
    return items


def _location(row: Row, folder: Path) -> tuple[str, bool]:
    """Where the photo is, and whether that is a url. With both, the url stands in for a file that is absent."""
    file, url = _text(row, "file"), _text(row, "url")
    if file and (not url or _find(folder, file)):
        return file, bool(_URL.match(file))
    if url:
        return url, True
    raise InvalidInput("the row has neither a file nor a url")


def _text(row: Row, column: str) -> str | None:
    value = row.fields.get(column)
    if is_blank(value):
        return None
    if not isinstance(value, str):
        raise invalid_field(column, value, "is not text")
    if UNSTORABLE.search(value.strip()):
        raise invalid_field(column, value, "holds a control character or invalid Unicode")
    return value.strip().replace("\\", "/") if column == "file" else value.strip()


def read_named(folder: Path, name: str) -> bytes:
    return read_file(_find(folder, name) or folder / name)


def _find(folder: Path, name: str) -> Path | None:
    """macOS stores "é" as two characters and keyboards type one, so a copied file may differ from its row."""
    paths = (folder / n for n in (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name)))
    return next(filter(os.path.exists, paths), None)
