"""What an annotation job found. It keeps ids, and their names are looked up in today's catalog."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from iconoid.catalog.annotations import page_of_outcomes
from iconoid.catalog.database import Page, Record, pages
from iconoid.catalog.jobs import delete_job, ended_job
from iconoid.catalog.landmarks import Landmark
from iconoid.catalog.languages import Name, name_in, wanted_languages
from iconoid.services.details.trees import NamedDetail, Trees
from iconoid.services.installation import Installation
from iconoid.services.recognizing import Answers

_ROWS_AT_ONCE = 500


class KeptAnswer(NamedTuple):
    landmark: Landmark
    name: Name
    score: float
    box: list[float]  # as shares of the picture's sides
    detail: NamedDetail | None


def kept(answers: Answers) -> dict[str, Any]:
    """For a row's `answers`."""
    found = [
        {
            "landmark": each.landmark.id,
            "score": each.sighting.score,
            "box": each.sighting.box.tolist(),
            "detail": each.detail and each.detail.id,
        }
        for each in answers.found
    ]
    return {"build": answers.build, "size": answers.size, "found": found}


class Results:
    """Of a job that has ended. While it runs they arrive out of order, and a cursor would pass some by."""

    def __init__(self, trees: Trees, collection: str, job: str, changed_since: str | None) -> None:
        self._trees, self._database, self._jobs = trees, trees.installation.database, (job, changed_since)
        with self._database.read() as connection:
            self._languages = wanted_languages(
                ended_job(connection, collection, job, "annotation").parameters["language"]
            )
            if changed_since is not None:
                ended_job(connection, collection, changed_since, "annotation")
        self._catalog = trees.catalogs.current(collection)

    def page(self, after: int | None, limit: int) -> Page:
        with self._database.read() as connection:
            return page_of_outcomes(connection, *self._jobs, after, limit)

    def pages(self) -> Iterator[Page]:
        return pages(lambda after: self.page(after, _ROWS_AT_ONCE))

    def answers(self, row: Record) -> list[KeptAnswer]:
        """Those that queries could still be given. Of two that have since been merged, the better one."""
        found: dict[str, KeptAnswer] = {}
        for each in row.answers["found"]:
            landmark = self._catalog.landmark(each["landmark"]) if each["landmark"] in self._catalog.places else None
            if landmark and landmark.answers:
                name = name_in(self._languages, landmark.names, landmark.name)
                detail = each["detail"] and self._trees.of(self._catalog, landmark).named(
                    each["detail"], self._languages
                )
                found.setdefault(landmark.id, KeptAnswer(landmark, name, each["score"], each["box"], detail))
        return list(found.values())


def delete_results(installation: Installation, collection: str, job: str) -> None:
    with installation.database.write() as connection:
        delete_job(connection, ended_job(connection, collection, job, "annotation").id)
