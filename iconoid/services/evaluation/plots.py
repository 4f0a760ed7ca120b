"""The report's two plots, as SVG. A build's place in the list picks its colour."""

import math
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import numpy as np

from iconoid.recognition.evaluation import Figures
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.services.evaluation.markup import Child, el

_LEFT, _TOP, _WIDTH, _HEIGHT = 52, 12, 380, 280
_POINTS = 400  # of a curve; more would not show
_STEPS = 5


def precision_recall_plot(builds: Sequence[Figures]) -> Element:
    """Good builds differ only near the top, so the axis starts under the lowest point."""
    lowest = min((each.curve.precisions.min(initial=1) for each in builds), default=0)
    floor = next(each for each in (0.9, 0.75, 0.5, 0) if each <= lowest)
    marks = []
    for place, (scores, precisions, recalls) in enumerate(each.curve for each in builds):
        if len(scores):
            chosen = np.unique(np.linspace(0, len(scores) - 1, _POINTS).round().astype(int))
            points = [_at(x, y, floor) for x, y in zip(recalls, precisions, strict=True)]
            line = _line([_at(0, precisions[0], floor), *(points[each] for each in chosen)])
            given = np.flatnonzero(scores >= RecognitionOptions.min_score)[-1:]
            marks.append(el(f"g.build{place}", line, (_dot(points[each], 5) for each in given)))
    return _plot("recall", "precision", floor, marks)


def calibration_plot(builds: Sequence[Figures]) -> Element:
    marks = [el("g.ideal", _line([_at(0, 0), _at(1, 1)]))]
    for place, figures in enumerate(builds):
        most = max((each.answers for each in figures.bins), default=1)
        dots = (
            _dot(_at(score, right), 2.5 + 7 * math.sqrt(answers / most), f"{answers} at {score:.2f}: {right:.0%} right")
            for answers, score, right in figures.bins
        )
        marks.append(el(f"g.build{place}", dots))
    return _plot("score", "share right", 0, marks)


def _plot(across: str, up: str, floor: float, marks: Child) -> Element:
    axes = []
    for step in np.linspace(0, 1, _STEPS + 1).tolist():
        (x, bottom), (left, y) = _at(step, 0), _at(0, step)
        axes += [
            el("g.grid", _line([(x, bottom), _at(step, 1)]), _line([(left, y), _at(1, step)])),
            el("text", f"{step:g}", x=x, y=bottom + 18, text_anchor="middle"),
            el("text", f"{floor + step * (1 - floor):.2g}", x=left - 8, y=y + 4, text_anchor="end"),
        ]
    return el(
        "svg",
        axes,
        el("text", across, x=_LEFT + _WIDTH / 2, y=_TOP + _HEIGHT + 38, text_anchor="middle"),
        el("text", up, transform=f"translate(12 {_TOP + _HEIGHT / 2}) rotate(-90)", text_anchor="middle"),
        marks,
        viewBox=f"0 0 {_LEFT + _WIDTH + 14} {_TOP + _HEIGHT + 46}",
        role="img",
        aria_label=f"{up} against {across}",
    )


def _at(x: float, y: float, floor: float = 0) -> tuple[float, float]:
    return round(_LEFT + x * _WIDTH, 1), round(_TOP + (1 - y) / (1 - floor) * _HEIGHT, 1)


def _line(points: Iterable[tuple[float, float]]) -> Element:
    return el("polyline", points=" ".join(f"{x},{y}" for x, y in points))


def _dot(point: tuple[float, float], radius: float, title: str | None = None) -> Element:
    return el("circle", title and el("title", title), cx=point[0], cy=point[1], r=round(radius, 1))
