"""What a stage of a job is. It knows nothing of who runs it: a local process, or a worker behind a broker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection

from iconoid.catalog.jobs import Work
from iconoid.errors import NotFound
from iconoid.services.installation import Installation
from iconoid.storage import layout


class Assignment(NamedTuple):
    installation: Installation
    collection: str
    job: str
    subject: str  # of the job, such as a build's id
    parameters: dict[str, Any]  # of the job
    work: Any  # a Work's payload, or None when the stage begins

    def upload(self, name: str) -> bytes:
        """One of the files that are held until the job ends."""
        try:
            return self.installation.storage.get(layout.job_file(self.collection, self.job, name))
        except FileNotFoundError:
            raise NotFound("the upload is missing from storage: send it again") from None


@dataclass(frozen=True)
class Result:
    """A task may run twice. It leaves SQL to `record`, which runs once, in the transaction that finishes it."""

    more: Sequence[Work] = ()
    record: Callable[[Connection], None] = lambda _: None


@dataclass(frozen=True)
class Stage:
    begin: Callable[[Assignment], Result]
    work: Callable[[Assignment], Result] | None = None  # runs each Work that `begin` hands out
