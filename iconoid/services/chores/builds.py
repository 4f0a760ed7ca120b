"""Keeps each collection up to date by itself: rebuilds it if it asks for that, and prunes its old builds."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, select

from iconoid.catalog.builds import get_build, newest_build
from iconoid.catalog.collections import get_collection, list_collections, settings_of
from iconoid.catalog.database import Record, page_of
from iconoid.catalog.jobs import ACTIVE
from iconoid.catalog.photos import photos_of
from iconoid.catalog.tables.jobs import jobs
from iconoid.services.build.history import prune, spare_builds
from iconoid.services.build.pipeline import options_to_rebuild, queue_build
from iconoid.services.declaring import lacking_features, queue_features
from iconoid.services.installation import Installation

SECONDS = 5

_Due = Callable[[Connection, Record], bool]


def run(installation: Installation) -> None:
    database = installation.database
    with database.read() as connection:
        collections = list_collections(connection)
        due = [(each.id, duty) for each in collections for duty in _DUTIES if duty[0](connection, each)]
        crowded = [each.id for each in collections if spare_builds(connection, each.id)]
    for collection, (is_due, do) in due:
        with database.write() as connection:
            if is_due(connection, state := get_collection(connection, collection)):  # another process may have done it
                do(connection, state)
    for collection in crowded:
        prune(installation, collection)


def _rebuild_is_due(connection: Connection, collection: Record) -> bool:
    """Only if photos have changed since the last try, so that neither a failure nor a rollback starts one."""
    if not (minutes := settings_of(collection).rebuild_minutes):
        return False
    last = newest_build(connection, collection.id)
    if last and (last.status in ACTIVE or last.photos_revision == collection.photos_revision):
        return False
    rested = not last or time.time() - last.created >= 60 * minutes
    return rested and bool(page_of(connection, photos_of(collection.id), None, 1).rows)


def _rebuild(connection: Connection, collection: Record) -> None:
    queue_build(connection, collection.id, options_to_rebuild(connection, collection))


def _features_are_due(connection: Connection, collection: Record) -> bool:
    """For photos that came with a `landmark`. Once for each state of the photos, as some may be unreadable."""
    last = collection.published and newest_build(connection, collection.id)
    if not last:
        return False
    state = _state_of(connection, collection)
    if last.summary and state == f"{last.photos_revision}-{last.fingerprint}":
        return False
    tried = (jobs.c.subject == state) | jobs.c.status.in_(ACTIVE)
    if connection.scalar(select(jobs.c.id).filter_by(collection=collection.id, kind="features").where(tried).limit(1)):
        return False
    return bool(lacking_features(connection, collection.id))


def _make_features(connection: Connection, collection: Record) -> None:
    queue_features(connection, collection.id, subject=_state_of(connection, collection))


def _state_of(connection: Connection, collection: Record) -> str:
    """Of the photos, and of the features that answer: a rollback may bring back another engine."""
    return f"{collection.photos_revision}-{get_build(connection, collection.id, collection.published).fingerprint}"


_DUTIES: list[tuple[_Due, Callable[[Connection, Record], None]]] = [
    (_rebuild_is_due, _rebuild),
    (_features_are_due, _make_features),
]
