"""CSV that a spreadsheet opens without running or altering any cell."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

Cell = str | int | float | None

FAILED_FORMULA = re.compile(r"#(N/A|NV|DIV/0!|[A-Z]{3,8}[!?])|Err:\d{3}")

_SIGN = r"[=+\-@＝＋－＠]"
_FORMULA = rf"\s*{_SIGN}|[\t\r\n]"
_NUMBER_OR_DATE = r"(?![1-9]\d{0,10}$)\d[\d.,:/ eE+-]*$"  # 007, 1985.10 and 3-4 would each be saved as something else
_AT_RISK = re.compile(f"'*(?:{_FORMULA}|{_NUMBER_OR_DATE}|(?:{FAILED_FORMULA.pattern})$)")
# A spreadsheet that expects semicolons or tabs sees no quotes in the middle of a line, and begins a cell at these.
_WITHIN = r'([;\t\r\n][ "]*)'


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[str]:
    """One record at a time, to be written as UTF-8 with `newline=""`. Give numbers as numbers.

    Text at risk gets an apostrophe in front, which `unguarded` takes off again.
    """
    yield "\ufeff"  # without this mark, Excel reads UTF-8 as the local code page
    for row in chain([header], rows):
        line = io.StringIO()
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_guarded, row))
        yield line.getvalue()


def unguarded(cell: str) -> str:
    cell = cell[1:] if cell.startswith("'") and _AT_RISK.match(cell) else cell
    return re.sub(f"{_WITHIN}'(?='*{_SIGN})", r"\1", cell)


def _guarded(cell: Cell) -> Cell:
    if not isinstance(cell, str):
        return cell
    cell = re.sub(f"{_WITHIN}(?='*{_SIGN})", r"\1'", cell)
    return f"'{cell}" if _AT_RISK.match(cell) else cell
