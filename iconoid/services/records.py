"""Looks up photos, builds and jobs."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Select, select

from iconoid.catalog import builds, collections, jobs, photos
from iconoid.catalog.database import Page, Record, page_of
from iconoid.errors import NotFound
from iconoid.services.installation import Installation
from iconoid.sources.text import clean_text
from iconoid.storage import layout


class Records:
    """Of one collection. With `added_by`, only the photos that this key added exist."""

    def __init__(self, installation: Installation, collection: str, added_by: str | None = None) -> None:
        self._installation, self._collection = installation, collection
        self._photos = photos.photos_of(collection, added_by)

    def photos(self, after: int | None, limit: int, ids: Sequence[str] = (), owner: str | None = None) -> Page:
        query = self._photos.where(self._photos.selected_columns.id.in_(ids)) if ids else self._photos
        if owner is not None:
            query = photos.owned_by(query, clean_text(owner))
        if ids:  # else SQLite would walk the whole collection, to spare itself a sort
            number = query.selected_columns.number
            query = select(*query.selected_columns).where(number.in_(query.with_only_columns(number).correlate(None)))
        return self._page(query, after, limit, newest=False)

    def builds(self, after: int | None, limit: int) -> Page:
        return self._page(builds.builds_of(self._collection), after, limit, newest=True)

    def jobs(self, after: int | None, limit: int) -> Page:
        return self._page(jobs.jobs_of(self._collection), after, limit, newest=True)

    def photo(self, photo: str) -> Record:
        with self._installation.database.read() as connection:
            return photos.get_photo(connection, self._photos, self._collection, photo)

    def build(self, build: str) -> Record:
        with self._installation.database.read() as connection:
            return builds.get_build(connection, self._collection, build)

    def job(self, job: str) -> Record:
        with self._installation.database.read() as connection:
            return jobs.get_job(connection, self._collection, job)

    def original(self, photo: Record) -> bytes:
        return self._blob(layout.original, photo.sha256)

    def thumbnail(self, photo: Record) -> bytes:
        return self._blob(layout.thumbnail, photo.picture)

    def _blob(self, key: Callable[[str, str], str], digest: str) -> bytes:
        try:
            return self._installation.storage.get(key(self._collection, digest))
        except FileNotFoundError:
            raise NotFound("the photo's file is missing from storage: import it again") from None

    def _page(self, query: Select[Any], after: int | None, limit: int, newest: bool) -> Page:
        with self._installation.database.read() as connection:
            collections.get_collection(connection, self._collection)
            return page_of(connection, query, after, limit, newest)
