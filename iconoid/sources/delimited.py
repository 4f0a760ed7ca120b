"""The rows of a CSV or TSV manifest."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence

from iconoid.errors import InvalidInput
from iconoid.sources.columns import Row, find_columns, pick_fields

_SEPARATORS = "\t,;|"  # a lone column takes the first, which no file name or url holds
_HEADER_LINES = 50  # room for a title, notes and Excel's "sep=;" above the header


def read_delimited(lines: Sequence[str]) -> Iterator[Row]:
    start, separator = _find_header(lines)
    header = _split(lines[start], separator)
    columns = find_columns(header)
    records = list(_records(lines, start + 1, separator))
    # Some programs end every row with a separator. In one row alone, a spare cell means that the others have shifted.
    widths = Counter(len(cells) for _, cells in records if cells and any(cells))
    widest = len(header) + (widths[len(header) + 1] > widths.total() / 2)
    for line, cells in records:
        try:
            if cells is None:
                raise InvalidInput('a quote (") is not closed, or a cell is far too long')
            if not any(cells) or cells == header:
                continue
            if any(cells[len(header) :]) or len(cells) > widest:
                raise InvalidInput(
                    f"the row has {len(cells)} cells and the header {len(header)}: "
                    f"put quotes around values that hold {separator!r}"
                )
            yield Row(line, pick_fields(columns, cells))
        except InvalidInput as error:
            yield Row(line, {}, str(error))


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    """The line and the separator that give the most known columns. csv.Sniffer is misled by the ";" in tags."""
    known = {
        (index, separator): (len(columns), line.count(separator))
        for index, line in enumerate(lines[:_HEADER_LINES])
        for separator in _SEPARATORS
        if {"file", "url"} & (columns := find_columns(_split(line, separator))).keys()
    }
    if not known:
        raise InvalidInput("the manifest has no header with a column named file or url")
    return max(known, key=known.__getitem__)


def _records(lines: Sequence[str], index: int, separator: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each record's line and cells. One whose quote never closes has None, and does not swallow the lines after it."""
    while index < len(lines):
        rest = (lines[i] for i in range(index, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield index + 1, [cell.strip() for cell in next(reader)]
            index += reader.line_num
        except csv.Error:
            # Quotes that pair up are harmless though not strict CSV, as in: "Big" Ben
            yield index + 1, None if lines[index].count('"') % 2 else _split(lines[index], separator) or None
            index += 1


def _split(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return []
