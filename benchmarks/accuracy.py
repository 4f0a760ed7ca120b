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
from iconoid.recognition.measures import Naming, Truth, calibration, calibration_error
from iconoid.recognition.recognizer import RecognitionOptions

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


class Guess(NamedTuple):
    row: str
    score: float
    naming: Naming | None  # None without a name


def guesses(server: Client, queries: Iterable[Query], **options: object) -> list[Guess]:
    """Each query's first answer."""

    def judge(query: Query) -> Guess:
        first = next(iter(server.recognize(query.picture, **options)), {"score": 0, "name": None})
        return Guess(query.row, first["score"], Truth(query.names, query.names).naming([first["name"]]))

    with ThreadPoolExecutor(4) as threads:
        return list(threads.map(judge, queries))


def tally(found: Iterable[Guess]) -> dict[str, Counter[str]]:
    """By row, how many answers were right, wrong or silent at the default least score."""
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for row, score, naming in found:
        rows[row][naming if naming and score >= RecognitionOptions.min_score else "silent"] += 1
    return rows


def outcomes(server: Client, queries: Iterable[Query]) -> dict[str, Counter[str]]:
    return tally(guesses(server, queries))


def miscalibration(found: Iterable[Guess]) -> float:
    """The expected calibration error of those that have a name."""
    scores, right = zip(*((each.score, each.naming == "right") for each in found if each.naming), strict=True)
    return calibration_error(calibration(scores, right))


def share(row: Counter[str], outcome: str) -> float:
    return row[outcome] / row.total()


def false_names(rows: dict[str, Counter[str]]) -> int:
    return sum(rows[row]["wrong"] for row in STRANGERS)


def main(folder: Path, *options: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        site.build(folder / "collection.csv", *options)
        with site.serve() as server:
            found = guesses(server, queries_of(folder), min_score=0)
    rows, plain = tally(found), [each for each in found if each.row not in PLACEMENTS]
    print("| queries | count | right | wrong |\n|---|---|---|---|")
    for name in ("known", *PLACEMENTS, *STRANGERS):
        row = rows[name]
        print(f"| {name} | {row.total()} | {share(row, 'right'):.1%} | {share(row, 'wrong'):.1%} |")
    print(f"false names: {false_names(rows)} of {sum(rows[name].total() for name in STRANGERS)}")
    print(f"expected calibration error: {miscalibration(plain):.3f}; with the hard rows {miscalibration(found):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
