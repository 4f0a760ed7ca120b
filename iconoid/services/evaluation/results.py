"""What an evaluation job found. Its figures are worked out when asked for, from the photos that are still there."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, get_args

from iconoid.catalog.database import Page, Record, page_of
from iconoid.catalog.jobs import delete_job, ended_job, jobs_of
from iconoid.catalog.trials import deleted_uploads, trials_of
from iconoid.errors import Conflict
from iconoid.recognition.evaluation import Evaluation, Figures, Guess, Mistake, Trial
from iconoid.recognition.measures import Truth
from iconoid.services.build.options import BuildOptions
from iconoid.services.installation import Installation

MISTAKES_SHOWN = 36  # of each kind


@dataclass(frozen=True)
class Measured:
    """One build."""

    build: str
    options: dict[str, Any]
    published: bool  # at the time
    landmarks: int
    indexed_views: int
    index_bytes: int
    build_seconds: float
    title: str  # tells it from the others
    purity: float | None
    recall: float | None
    new_photos: Figures | None
    own_photos: Figures | None
    evaluation: Evaluation


class Results(NamedTuple):
    job: Record
    rows: list[Record]
    builds: list[Measured]


class Mistaken(NamedTuple):
    total: int
    rows: list[Record]  # new photos first, then the surest mistakes


def read_results(installation: Installation, collection: str, id: str) -> Results:
    with installation.database.read() as connection:
        if (job := ended_job(connection, collection, id, "evaluation")).status != "succeeded":
            raise Conflict(f"the evaluation {id!r} has no results: its status is {job.status}")
        facts, gone = job.report["builds"], set(deleted_uploads(connection, collection))
        rows = [row for row in connection.execute(trials_of(id)) if row.number not in gone]
    rows = [row for row in rows if _was_asked(row, job.parameters["builds"])]
    return Results(job, rows, [_measured(rows, each, title) for each, title in zip(facts, _titles(facts), strict=True)])


def list_evaluations(installation: Installation, collection: str, after: int | None, limit: int) -> Page:
    with installation.database.read() as connection:
        jobs = jobs_of(collection)
        return page_of(connection, jobs.where(jobs.selected_columns.kind == "evaluation"), after, limit, True)


def delete_evaluation(installation: Installation, collection: str, id: str) -> None:
    with installation.database.write() as connection:
        delete_job(connection, ended_job(connection, collection, id, "evaluation").id)


def truth_of(row: Record) -> Truth:
    shown, allowed = row.truth
    return Truth(frozenset(shown), frozenset(allowed))


def trial_of(row: Record, build: str) -> Trial:
    outcome = row.outcomes[build]
    return Trial(
        truth_of(row), row.photo is not None, **outcome | {"guesses": [Guess(*each) for each in outcome["guesses"]]}
    )


def shown_mistakes(rows: Sequence[Record], builds: Sequence[str]) -> dict[Mistake, Mistaken]:
    """Each photo stands under the worst mistake that any of the builds made of it."""
    kinds, found = get_args(Mistake), defaultdict(list)
    for row in rows:
        trials = [trial_of(row, build) for build in builds] if _was_asked(row, builds) else []
        if wrong := [each for each in trials if each.mistake]:
            worst = min(wrong, key=lambda each: kinds.index(each.mistake))
            found[worst.mistake].append(((worst.own, -worst.guesses[0].score if worst.guesses else 0, row.number), row))
    return {
        kind: Mistaken(len(found[kind]), [row for _, row in sorted(found[kind])[:MISTAKES_SHOWN]])
        for kind in kinds
        if found[kind]
    }


def _was_asked(row: Record, builds: Sequence[str]) -> bool:
    """A photo may have been private for a part of the job."""
    return all("guesses" in row.outcomes.get(build, ()) for build in builds)


def _measured(rows: Sequence[Record], facts: dict[str, Any], title: str) -> Measured:
    evaluation = Evaluation([trial_of(row, facts["build"]) for row in rows])
    return Measured(
        **facts,
        title=title,
        purity=evaluation.purity,
        recall=evaluation.recall,
        new_photos=evaluation.figures(own=False),
        own_photos=evaluation.figures(own=True),
        evaluation=evaluation,
    )


def _titles(builds: Sequence[dict[str, Any]]) -> list[str]:
    """By the options that are not at their default, and where those do not tell, by id."""
    defaults = BuildOptions().model_dump()
    titles = [
        " ".join(
            ["published"] * each["published"]
            + [f"{name}={value}".lower() for name, value in each["options"].items() if value != defaults.get(name)]
        )
        or "defaults"
        for each in builds
    ]
    return [
        f"{title} {each['build']}" if titles.count(title) > 1 else title
        for title, each in zip(titles, builds, strict=True)
    ]
