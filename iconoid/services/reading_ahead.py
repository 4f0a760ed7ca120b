"""Works out what the lists of a large catalog show before anybody asks, since each first page would take a second."""

from contextlib import suppress

from iconoid.catalog.builds import get_build, newest_build
from iconoid.catalog.collections import list_collections
from iconoid.catalog.database import Record
from iconoid.errors import NotBuilt, NotFound
from iconoid.services.browsing import Selection, select_landmarks
from iconoid.services.comparing import compare_builds
from iconoid.services.duplicates import likely_duplicates
from iconoid.services.landmarks import Catalogs

READ_AHEAD_SECONDS = 5  # between a server's calls
LARGE_CATALOG = 1000  # landmarks


def read_ahead(catalogs: Catalogs) -> None:
    """What has not changed since the last call costs next to nothing."""
    with catalogs.installation.database.read() as connection:
        collections = [each for each in list_collections(connection) if each.published]
    for collection in collections:
        with suppress(NotBuilt, NotFound):  # it has gone meanwhile
            _read(catalogs, collection)


def _read(catalogs: Catalogs, collection: Record) -> None:
    with catalogs.installation.database.read() as connection:
        if get_build(connection, collection.id, collection.published).summary["landmarks"] <= LARGE_CATALOG:
            return
        newest = newest_build(connection, collection.id)
    catalog = catalogs.current(collection.id)
    select_landmarks(catalog, Selection(q="any"))
    likely_duplicates(catalogs.installation, catalog)
    if newest and newest.summary and not newest.published:
        compare_builds(catalogs, collection.id, newest.id)
