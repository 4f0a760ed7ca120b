"""How an annotation job is started."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import BinaryIO, Literal

from sqlalchemy import Connection

from iconoid import limits
from iconoid.catalog.annotations import add_photos, add_sources, sources_of
from iconoid.catalog.database import Record, new_id
from iconoid.catalog.jobs import get_job, insert_job
from iconoid.services.annotation.stages import STAGES, Subject
from iconoid.services.installation import Installation
from iconoid.services.jobs import drop_files_if_ended
from iconoid.services.queries import AnswerOptions
from iconoid.sources.text import printable
from iconoid.storage import layout


class Annotator:
    """Each method returns the new job."""

    def __init__(self, installation: Installation, collection: str, options: AnswerOptions) -> None:
        self._installation, self._collection, self._options = installation, collection, options
        self._job = new_id("job")

    def photos(self, ids: Sequence[str] | Literal["all"]) -> Record:
        """Of the collection, private ones too. An unknown id gets an error as its result."""
        chosen = None if ids == "all" else list(dict.fromkeys(map(printable, ids)))

        def add(connection: Connection) -> None:
            add_photos(connection, self._collection, self._job, chosen)
            known = sources_of(connection, self._job) if chosen else ()
            unknown = [(id, id[: limits.ID_LENGTH + 1]) for id in chosen or () if id not in known]  # keys are indexed
            add_sources(connection, self._collection, self._job, unknown)

        return self._start("photos", add)

    def urls(self, urls: Iterable[str]) -> Record:
        cleaned = (printable(url.strip()) for url in urls)
        return self._start_with("urls", [(url, hashlib.sha256(url.encode()).hexdigest()) for url in cleaned])

    def uploads(self, files: Iterable[tuple[str, BinaryIO]]) -> Record:
        """Each has a name. They are held as the job's files, which go when it ends."""
        sources = []
        try:
            for name, file in files:
                key = hashlib.sha256(data := file.read(limits.FILE_BYTES + 1)).hexdigest()  # enough to refuse it
                self._installation.storage.put(layout.job_file(self._collection, self._job, key), data)
                sources.append((printable(name), key))
            return self._start_with("uploads", sources)
        except BaseException:
            drop_files_if_ended(self._installation, self._collection, self._job)
            raise

    def _start_with(self, subject: Subject, sources: Sequence[tuple[str, str]]) -> Record:
        return self._start(subject, lambda connection: add_sources(connection, self._collection, self._job, sources))

    def _start(self, subject: Subject, add: Callable[[Connection], None]) -> Record:
        parameters = self._options.model_dump(include=set(AnswerOptions.model_fields))
        with self._installation.database.write() as connection:
            insert_job(connection, self._collection, "annotation", subject, next(iter(STAGES)), parameters, self._job)
            add(connection)
            return get_job(connection, self._collection, self._job)
