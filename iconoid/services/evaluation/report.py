"""An evaluation as one HTML file. It is drawn when asked for, so it shows no photo or name that has since gone."""

import base64
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from iconoid.catalog.database import Record
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.photos import photos_by_number
from iconoid.errors import NotFound
from iconoid.recognition.evaluation import Figures, Mistake
from iconoid.recognition.recognizer import RecognitionOptions
from iconoid.services.evaluation.markup import Child, el
from iconoid.services.evaluation.plots import calibration_plot, precision_recall_plot
from iconoid.services.evaluation.results import Measured, Results, shown_mistakes, trial_of, truth_of
from iconoid.services.evaluation.tables import sections_of
from iconoid.services.landmarks import Catalogs
from iconoid.services.records import Records

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_LABELS_SHOWN = 200
_MISTAKES: dict[Mistake, tuple[str, str]] = {
    "false name": ("False names", "No name is right for these. Beside each is the landmark that was named."),
    "wrong name": ("Wrong names", "Beside each is the landmark that was named. It may be the label that is wrong."),
    "no answer": ("No answer", "These show a landmark, and got no answer."),
    "no name": ("No name", "The answer was a landmark without a name. Name it, or merge it into the right one."),
}


def report_of(catalogs: Catalogs, results: Results) -> str:
    job, builds = results.job, results.builds
    title, made = f"Evaluation of the collection {job.collection}", datetime.fromtimestamp(job.created, UTC)
    own = sum(row.photo is not None for row in results.rows)
    facts = f"{made:%Y-%m-%d %H:%M} UTC · {len(results.rows) - own:,} new photos and {own:,} of the collection's own"
    head = el(
        "head",
        el("meta", charset="utf-8"),
        el("meta", name="viewport", content="width=device-width, initial-scale=1"),
        el("meta", http_equiv="Content-Security-Policy", content=POLICY),
        el("title", title),
        el("style", files(__package__).joinpath("report.css").read_text("utf-8")),
    )
    body = el(
        "main",
        el("h1", title),
        el("p.muted", facts),
        _figures(builds),
        _plots(builds),
        _labels(builds),
        _Mistakes(catalogs, results).sections(),
        _refusals(job.report.get("refusals", []), job.report["refused"]),
    )
    return "<!doctype html>\n" + tostring(el("html", head, el("body", body), lang="en"), "unicode", "html")


def _table(corner: str, builds: Sequence[Measured], rows: Child) -> Element:
    names = (
        el("th", _key(place, each.title), el("small", each.build), scope="col") for place, each in enumerate(builds)
    )
    return el("div.wide", el("table", el("thead", el("tr", el("th", corner, scope="col"), names)), rows), tabindex=0)


def _row(title: str, note: str, cells: Sequence[Child]) -> Element:
    return el("tr", el("th", title, " ", el("small", note), scope="row"), (el("td", each) for each in cells))


def _key(place: int, *text: Child) -> Element:
    return el(f"span.key.build{place}", text)


def _figures(builds: Sequence[Measured]) -> Element:
    bodies = (
        el("tbody", el("tr", el("th", title, colspan=len(builds) + 1)), (_row(*line) for line in lines))
        for title, lines in sections_of(builds)
    )
    return _table("measure", builds, bodies)


def _plots(builds: Sequence[Measured]) -> Child:
    """Of the new photos if some show a landmark, since the collection's own helped to make the build."""
    new = bool(builds[0].new_photos and builds[0].new_photos.known)
    figures: list[Figures] = list(filter(None, (each.new_photos if new else each.own_photos for each in builds)))
    if not any(each.bins for each in figures):
        return None
    curve = f"First answers, as the least score falls. The dot is the default, {RecognitionOptions.min_score}."
    scores = "On the dashed line, a score is the chance of being right. A larger dot holds more answers."
    return [
        el("h2", "Scores of the new photos" if new else "Scores of the collection's photos"),
        el("p.legend", (_key(place, each.title) for place, each in enumerate(builds))),
        el(
            "div.plots",
            el("figure", precision_recall_plot(figures), el("figcaption", curve)),
            el("figure", calibration_plot(figures), el("figcaption", scores)),
        ),
    ]


def _labels(builds: Sequence[Measured]) -> Child:
    counts = Counter(label for trial in builds[0].evaluation.trials for label in sorted(trial.truth.shown))
    right = [
        Counter(label for trial in each.evaluation.trials if trial.is_named for label in trial.truth.shown)
        for each in builds
    ]

    def cell(label: str, build: Measured, named: Counter[str]) -> Child:
        found = build.evaluation.recoveries.get(label)
        whole = found and el("small", f"{found.held} of {found.photos} in one landmark")
        return f"{named[label] / counts[label]:.0%} named right", whole

    rows = (
        _row(label, f"{count} labelled", [cell(label, *each) for each in zip(builds, right, strict=True)])
        for label, count in counts.most_common(_LABELS_SHOWN)
    )
    more = f" These are the {_LABELS_SHOWN} commonest of {len(counts):,}." if len(counts) > _LABELS_SHOWN else ""
    note = el("p.muted", f"New photos and the collection's together. Only the latter can lie in a landmark.{more}")
    return [el("h2", "By label"), note, _table("label", builds, el("tbody", rows))] if counts else None


class _Mistakes:
    def __init__(self, catalogs: Catalogs, results: Results) -> None:
        self._installation, self._results = catalogs.installation, results
        self._catalogs: dict[str, Catalog] = {}
        for each in results.builds:
            with suppress(NotFound):  # it has been pruned
                self._catalogs[each.build] = catalogs.current(results.job.collection, each.build)

    def sections(self) -> Iterator[Element]:
        builds = [each.build for each in self._results.builds]
        for kind, (total, rows) in shown_mistakes(self._results.rows, builds).items():
            title, note = _MISTAKES[kind]
            yield el("h2", f"{title}: {total:,}")
            yield el("p.muted", note, f" The first {len(rows)} are shown." if len(rows) < total else None)
            yield el("div.cards", (self._card(row) for row in rows))

    def _card(self, row: Record) -> Element:
        lines, covers = [], []
        for place, build in enumerate(self._results.builds):
            trial, said = trial_of(row, build.build), "nothing like it"
            for guess in trial.guesses[:1]:
                landmark = self._landmark(build.build, guess.landmark)
                name = (landmark.name or "unnamed") if landmark else "a landmark that is gone"
                said = f"{name}, {guess.score:.2f}" if guess.given else f"silent ({name}, {guess.score:.2f})"
                covers += [landmark.cover] if landmark and guess.given and trial.mistake else []
            lines.append(el("div", _key(place, said)))
        with self._installation.database.read() as connection:
            found = photos_by_number(connection, [each for each in (row.photo, *covers[:1]) if each])
        photos = [found[each] for each in (row.photo, *covers[:1]) if each in found and not found[each].private]
        pictures = [row.thumbnail, *map(self._thumbnail, photos)]
        credits = (
            " · ".join(filter(None, map(each.credit.get, ("author", "licence")))) for each in photos if each.credit
        )
        return el(
            "figure",
            el("div.pictures", (el("img", src=_embedded(each), alt="") for each in pictures if each)),
            el("strong", "; ".join(sorted(truth_of(row).shown)) or "No landmark"),
            lines,
            el("small", row.source),
            (el("small", each) for each in credits),
        )

    def _landmark(self, build: str, id: str) -> Landmark | None:
        catalog = self._catalogs.get(build)
        return catalog.landmark(id) if catalog and id in catalog.places else None

    def _thumbnail(self, photo: Record) -> bytes | None:
        with suppress(NotFound):
            return Records(self._installation, photo.collection).thumbnail(photo)
        return None


def _embedded(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _refusals(refusals: Sequence[dict[str, str]], count: int) -> Child:
    lines = (el("li", f"{each['origin']}: {each['reason']}") for each in refusals)
    return [el("h2", f"Refused: {count:,}"), el("ul", lines)] if count else None
