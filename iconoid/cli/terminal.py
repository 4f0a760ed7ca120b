"""Output. Results go to stdout; progress and remarks go to stderr."""

import io
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

LOG_SECONDS = 10  # between progress lines where there is no terminal to redraw
_ROWS_AT_ONCE = 1000  # of a table; to align a million would take gigabytes, and minutes until the first line


def remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def prepare_terminal() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in every script, whatever the locale
    logging.basicConfig(format="%(message)s")
    logging.getLogger("iconoid").setLevel(logging.INFO)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    # Names are users' text, not markup. In a pipe, one row stays one line.
    console = Console(markup=False, emoji=False, highlight=False)
    rows, first = iter(rows), True
    while (part := list(islice(rows, _ROWS_AT_ONCE))) or first:
        cells = [["-" if cell is None else str(cell) for cell in row] for row in part]
        if sys.stdout.isatty():
            table = Table(*(Column(title, overflow="fold") for title in header), box=None, pad_edge=False)
            table.show_header = first
            for row in cells:
                table.add_row(*row)
            console.print(table)
        else:  # Rich takes half a millisecond a row
            lines = [[" ".join(cell.splitlines()) for cell in row] for row in ([header] if first else []) + cells]
            widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
            print("\n".join("  ".join(map(set_cell_size, line, widths)) for line in lines))
        first = False


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Yields show(step, done, total). Each step gets a bar with the time left; a total of 0 means unknown."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description:<10}"), BarColumn(), TextColumn("{task.fields[count]}")
    progress = Progress(
        *columns,
        TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),  # else results meant for a file would go to the terminal
    )
    bars: dict[str, TaskID] = {}
    totals: dict[str, int] = {}
    logged = 0.0

    def complete_last() -> None:
        for step in list(bars)[-1:]:
            total = totals[step]
            progress.update(
                bars[step], completed=total or 1, total=total or 1, count=f"{total}/{total}" if total else ""
            )

    def show(step: str, done: int, total: int) -> None:
        nonlocal logged
        if step not in bars:
            complete_last()
            bars[step], logged = progress.add_task(step, total=None, completed=done, count=""), 0.0
        if total and not totals.get(step):  # work from before an interruption must not count towards the speed
            progress.reset(bars[step], total=total, completed=done, count="")
            logged = 0.0
        totals[step], count = total, f"{done}/{total}" if total else ""
        progress.update(bars[step], completed=done, count=count)
        if not console.is_terminal and time.monotonic() - logged > LOG_SECONDS:
            logged, left = time.monotonic(), progress.tasks[-1].time_remaining
            remark(f"{step} {count}".strip() + (f", {left:.0f} s left" if left else ""))

    if console.is_terminal:
        with progress:
            yield show
            complete_last()
    else:
        yield show
