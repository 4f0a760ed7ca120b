"""Reads a folder of labelled photos: collection.csv, collection/, queries/ and truth.csv."""

import csv
from pathlib import Path
from typing import NamedTuple

from iconoid.recognition.measures import Truth


class Labelled(NamedTuple):
    path: Path
    kind: str  # known, unlabelled, unseen, lookalike or none
    landmarks: frozenset[str]
    allowed: frozenset[str]  # those, and others that are partly in view

    @property
    def truth(self) -> Truth:
        shown = self.landmarks if self.kind == "known" else frozenset[str]()
        return Truth(shown, self.allowed, self.kind != "unlabelled")


def read_labels(folder: Path, part: str) -> list[Labelled]:
    """`part` is "collection" or "queries"."""
    with (folder / "truth.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith(f"{part}/")]
    return [
        Labelled(folder / row["file"], row["kind"], shown, shown | _names(row["also_allowed"]))
        for row in rows
        for shown in [_names(row["landmarks"])]
    ]


def _names(text: str) -> frozenset[str]:
    return frozenset(filter(None, text.split(";")))
