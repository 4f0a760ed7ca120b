"""How often the first answer's name is right, over HTTP, with default settings.

python -m benchmarks.accuracy PHOTOS [OPTION=VALUE...]
"""

import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from benchmarks.hardships import PLACEMENTS, as_jpeg, harden
from benchmarks.labels import read_labels
from benchmarks.sites import Client, Site
from iconoid.recognition.measures import Truth

STRANGERS = ("unseen", "lookalike", "none")  # rows where any name is false


class Query(NamedTuple):
    row: str
    picture: bytes
    names: frozenset[str]


def queries_of(folder: Path, hard: bool = True) -> Iterator[Query]:
    labels = read_labels(folder, "queries")
    for query, other in zip(labels, cycle(each for each in labels if each.kind == "none")):
        yield Query(query.kind, query.path.read_bytes(), query.allowed)
        for hardship, placement in PLACEMENTS.items() if hard and query.kind == "known" else ():
            picture = harden(Image.open(query.path), Image.open(other.path), hardship, placement)
            yield Query(hardship, as_jpeg(picture), query.allowed)


def outcomes(server: Client, queries: Iterable[Query]) -> dict[str, Counter[str]]:
    """By row, how many answers were right, wrong or silent."""

    def judge(query: Query) -> tuple[str, str]:
        name = next((found["name"] for found in server.recognize(query.picture)), None)
        naming = Truth(query.names, query.names).naming([name])
        return query.row, naming or "silent"

    rows: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(4) as threads:
        for row, outcome in threads.map(judge, queries):
            rows[row][outcome] += 1
    return rows


def share(row: Counter[str], outcome: str) -> float:
    return row[outcome] / row.total()


def false_names(rows: dict[str, Counter[str]]) -> int:
    return sum(rows[row]["wrong"] for row in STRANGERS)


def main(folder: Path, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        site.build(folder / "collection.csv", *options)
        with site.serve() as server:
            rows = outcomes(server, queries_of(folder))
    print("| queries | count | right | wrong |\n|---|---|---|---|")
    for name in ("known", *PLACEMENTS, *STRANGERS):
        row = rows[name]
        print(f"| {name} | {row.total()} | {share(row, 'right'):.1%} | {share(row, 'wrong'):.1%} |")
    print(f"false names: {false_names(rows)} of {sum(rows[name].total() for name in STRANGERS)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
