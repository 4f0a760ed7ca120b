"""How an evaluation job is started."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from iconoid.catalog.builds import builds_of, finished_build, published_in
from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Record, new_id
from iconoid.catalog.jobs import add_refusals, add_to_report, get_job, insert_job
from iconoid.catalog.photos import find_photo, photos_of
from iconoid.catalog.trials import add_trials
from iconoid.errors import InvalidInput, NotFound
from iconoid.services.evaluation.stages import STAGES
from iconoid.services.installation import Installation
from iconoid.services.jobs import drop_files_if_ended
from iconoid.sources.entry import Refusal
from iconoid.sources.label_lists import Label, LabelList, open_labels
from iconoid.storage import layout

BUILDS = 8  # side by side


def start_evaluation(
    installation: Installation, collection: str, path: Path, builds: Sequence[str], beside: bool = True
) -> Record:
    """The job. Each of `builds` is an id, "published" or "drafts". `beside`: a list may name this machine's files."""
    chosen, job = _chosen(installation, collection, builds or ["published"]), new_id("job")
    try:
        with open_labels(path, beside) as listed:
            return _start(installation, collection, job, listed, chosen)
    except BaseException:
        drop_files_if_ended(installation, collection, job)
        raise


def _start(installation: Installation, collection: str, job: str, listed: LabelList, chosen: list[str]) -> Record:
    rows, refusals, counts = [], list(listed.refusals), Counter[str]()
    for label in listed.labels:
        if not label.truth.labelled:
            counts["unlabelled"] += 1
            continue
        try:
            place = _place(installation, collection, job, listed, label)
        except (InvalidInput, NotFound) as error:
            refusals.append(Refusal(label.file, str(error)))
            continue
        rows.append({"source": label.file, "truth": [sorted(label.truth.shown), sorted(label.truth.allowed)]} | place)
    if not rows:
        causes = "".join(f": {each.origin}: {each.reason}" for each in refusals[-1:])
        raise InvalidInput(f"the list names no labelled picture that can be found{causes}")
    with installation.database.write() as connection:
        insert_job(connection, collection, "evaluation", chosen[0], next(iter(STAGES)), {"builds": chosen}, job)
        add_trials(connection, collection, job, rows)
        add_to_report(connection, job, refused=len(refusals), **counts)
        add_refusals(connection, job, [vars(each) for each in refusals])
        return get_job(connection, collection, job)


def _chosen(installation: Installation, collection: str, wanted: Sequence[str]) -> list[str]:
    chosen: list[str] = []
    with installation.database.read() as connection:
        state = get_collection(connection, collection)
        for each in wanted:
            if each != "drafts":
                chosen.append(
                    finished_build(connection, collection, published_in(state) if each == "published" else each).id
                )
                continue
            rows = sorted(connection.execute(builds_of(collection)), key=lambda row: row.number)
            if not (drafts := [row.id for row in rows if row.draft and row.summary and not row.published]):
                raise NotFound(f"the collection {collection!r} has no drafts: `iconoid build --draft` makes one")
            chosen += drafts
    if len(chosen := list(dict.fromkeys(chosen))) > BUILDS:
        raise InvalidInput(
            f"at most {BUILDS} builds are compared at once, and these are {len(chosen)}: name them by id"
        )
    return chosen


def _place(installation: Installation, collection: str, job: str, listed: LabelList, label: Label) -> dict[str, Any]:
    """The photo that has this very file, or for lack of a file this id. Any other file is held until the job ends."""
    try:
        data = listed.read(label.file)
        identity = {"sha256": hashlib.sha256(data).hexdigest()}
    except NotFound:
        data, identity = None, {"id": label.file}
    with installation.database.read() as connection:
        if photo := find_photo(connection, photos_of(collection), **identity):
            return {"photo": photo.number, "upload": None}
    if data is None:
        raise NotFound("there is no such file, and no photo with this id")
    installation.storage.put(layout.job_file(collection, job, identity["sha256"]), data)
    return {"photo": None, "upload": identity["sha256"]}
