"""An evaluation's figures as people read them, in the terminal, the console and the report alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from iconoid.services.evaluation.results import Measured


class Line(NamedTuple):
    measure: str
    meaning: str
    values: list[str]  # by build


class Section(NamedTuple):
    title: str
    lines: list[Line]


_Measure = tuple[str, str, Callable[[Any], str | None]]


def percent(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def _out_of(count: int, total: int) -> str | None:
    return f"{count} of {total}" if total else None


_OF_QUERIES: list[_Measure] = [
    ("good-1", "The first answer has the right name.", lambda each: percent(each.good_1)),
    ("ok-1", "Or it is the right place without that name, or one also in view.", lambda each: percent(each.ok_1)),
    ("good-3", "One of the first three answers is good.", lambda each: percent(each.good_3)),
    ("ok-3", "One of the first three answers is good or ok.", lambda each: percent(each.ok_3)),
    ("wrong names", "A landmark's photo got another name.", lambda each: _out_of(each.wrong_names, each.known)),
    ("false names", "A photo of no landmark got a name.", lambda each: _out_of(each.false_names, each.strangers)),
    (
        "calibration error",
        "The mean gap between a score and how often it is right.",
        lambda each: None if each.calibration_error is None else f"{each.calibration_error:.3f}",
    ),
    (
        "retrieval mAP",
        "Mean average precision of a search for similar photos.",
        lambda each: percent(each.mean_average_precision),
    ),
    ("query time", "Mean processor time, without decoding.", lambda each: f"{each.query_ms:.0f} ms"),
]
_OF_BUILDS: list[_Measure] = [
    (
        "cluster purity",
        "Labelled members that show their landmark's commonest label.",
        lambda each: percent(each.purity),
    ),
    (
        "cluster recall",
        "Labelled photos that lie in their label's fullest landmark.",
        lambda each: percent(each.recall),
    ),
    ("landmarks", "In the catalog, with today's edits.", lambda each: f"{each.landmarks:,}"),
    ("indexed views", "Photos, or tiles of panoramas, that queries search.", lambda each: f"{each.indexed_views:,}"),
    ("index size", "With those views' features.", lambda each: f"{each.index_bytes / 1e6:,.1f} MB"),
    ("build time", "From asking to its end; it may have reused work.", lambda each: f"{each.build_seconds:,.0f} s"),
]


def sections_of(builds: Sequence[Measured]) -> list[Section]:
    """Without the measures that the labels give nothing for."""
    groups: list[tuple[str, list[_Measure], Sequence[object]]] = [
        ("New photos", _OF_QUERIES, [each.new_photos for each in builds]),
        ("The collection's photos, each hidden in turn", _OF_QUERIES, [each.own_photos for each in builds]),
        ("The build", _OF_BUILDS, builds),
    ]
    return [Section(title, _lines(measures, subjects)) for title, measures, subjects in groups if all(subjects)]


def _lines(measures: Sequence[_Measure], subjects: Sequence[object]) -> list[Line]:
    rows = ((name, meaning, [value(each) for each in subjects]) for name, meaning, value in measures)
    return [Line(name, meaning, [each or "-" for each in values]) for name, meaning, values in rows if any(values)]
