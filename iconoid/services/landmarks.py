"""Reads and edits the catalog of landmarks."""

from collections.abc import Sequence

from iconoid import limits
from iconoid.catalog.builds import members_of
from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Page, Record, page_of
from iconoid.catalog.landmarks import Catalog, Landmark, log_edit, read_catalog
from iconoid.catalog.photos import photos_by_number
from iconoid.errors import InvalidInput
from iconoid.services.installation import Installation
from iconoid.sources.text import clean_text


class Catalogs:
    """Keeps each collection's catalog in memory, and reads it again whenever its revision has moved."""

    def __init__(self, installation: Installation) -> None:
        self._database = installation.database
        self._catalogs: dict[str, Catalog] = {}

    def current(self, collection: str) -> Catalog:
        with self._database.read() as connection:
            catalog = self._catalogs.get(collection)
            if not catalog or catalog.revision != get_collection(connection, collection).revision:
                catalog = self._catalogs[collection] = read_catalog(connection, collection)
        return catalog

    def rename(self, collection: str, landmark: str, name: str | None, key: str | None) -> Landmark:
        """None leaves it without a name."""
        if name is not None and not 0 < len(name := clean_text(name)) <= limits.TEXT_LENGTH:
            raise InvalidInput(f"a name has 1 to {limits.TEXT_LENGTH} characters; null removes it")
        catalog = self.current(collection)
        with self._database.write() as connection:
            log_edit(connection, collection, catalog.build, catalog.landmark(landmark).id, {"name": name}, key)
        return self.current(collection).landmark(landmark)

    def photos(self, collection: str, landmark: str, after: int | None, limit: int) -> Page:
        catalog = self.current(collection)
        with self._database.read() as connection:
            return page_of(connection, members_of(catalog.build, catalog.landmark(landmark).id), after, limit)

    def iconoid_photos(self, landmarks: Sequence[Landmark]) -> dict[int, Record]:
        with self._database.read() as connection:
            return photos_by_number(connection, [photo for landmark in landmarks for photo, _ in landmark.iconoids])
