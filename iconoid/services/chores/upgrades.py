"""Builds anew each collection that cannot answer, because another version of Iconoid made its features."""

import logging

from sqlalchemy import Connection

from iconoid.catalog.builds import newest_build
from iconoid.catalog.collections import get_collection, list_collections
from iconoid.catalog.database import page_of
from iconoid.catalog.leftovers import start_cleanup
from iconoid.catalog.photos import photos_of
from iconoid.services.build.pipeline import options_to_rebuild, queue_build
from iconoid.services.installation import Installation
from iconoid.services.outdated import answers_are_outdated, is_outdated

SECONDS = 3600  # it is the run at the start that counts

log = logging.getLogger(__name__)


def run(installation: Installation) -> None:
    with installation.database.read() as connection:
        due = [each.id for each in list_collections(connection) if _is_due(connection, each.id)]
    for collection in due:
        with installation.database.write() as connection:
            if _is_due(connection, collection):  # another process may have done it
                options = options_to_rebuild(connection, get_collection(connection, collection))
                job = queue_build(connection, collection, options)
                start_cleanup(connection, collection, pruned=True)  # which follows it, and removes the old features
                log.warning("The collection %s answers again when %s has built it for this version", collection, job)


def _is_due(connection: Connection, collection: str) -> bool:
    """Once: a build that has failed, or that an admin has cancelled, is left to them."""
    last = answers_are_outdated(connection, collection) and newest_build(connection, collection)
    return bool(last and is_outdated(last) and page_of(connection, photos_of(collection), None, 1).rows)
