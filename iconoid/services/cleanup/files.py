"""Removes the files that no row points to."""

import time
from collections.abc import Iterator

from sqlalchemy import select

from iconoid.catalog.builds import builds_of
from iconoid.catalog.collections import find_collection
from iconoid.catalog.database import batches
from iconoid.catalog.jobs import ACTIVE, Work, add_to_report
from iconoid.catalog.leftovers import SWEEP, list_leftovers
from iconoid.catalog.photos import files_of
from iconoid.catalog.tables.features import views
from iconoid.services.installation import Installation
from iconoid.services.outdated import is_outdated
from iconoid.services.photo_files import FILES_A_LOCK, keys_of, remove_unused
from iconoid.services.stages import Assignment, Result
from iconoid.storage import layout

FILES_A_TASK = 256
STRAY_SECONDS = 24 * 3600  # a younger file without a photo may belong to an import that is still running


def plan_removal(assignment: Assignment) -> Result:
    """Shards and builds' files go here and now, since only a build could add any."""
    installation, collection = assignment.installation, assignment.collection
    for key in _old_shards(installation, collection) | _files_of_dead_builds(installation, collection):
        installation.storage.delete(key)
    with installation.database.read() as connection:
        keys = set(list_leftovers(connection, collection))
    if assignment.subject == SWEEP:
        keys.update(_strays(installation, collection))
    return Result([Work(batch, len(batch)) for batch in batches(sorted(keys), FILES_A_TASK)])


def remove_files(assignment: Assignment) -> Result:
    removed = remove_unused(assignment.installation, assignment.collection, assignment.work)
    return Result(record=lambda connection: add_to_report(connection, assignment.job, files=removed))


def empty_deleted_collection(installation: Installation, collection: str) -> None:
    """Whatever is left of it, of any kind, for as long as nobody has created it again."""
    with installation.database.read() as connection:
        if find_collection(connection, collection):
            return
    for batch in batches([key for key, _ in installation.storage.keys(collection)], FILES_A_LOCK):
        with installation.database.write() as connection:
            if find_collection(connection, collection):
                return
            for key in batch:
                installation.storage.delete(key)


def _old_shards(installation: Installation, collection: str) -> set[str]:
    stored = {key for key, _ in installation.storage.keys(f"{collection}/{layout.FEATURES}")}
    with installation.database.read() as connection:
        return stored - set(connection.scalars(select(views.c.shard).filter_by(collection=collection).distinct()))


def _files_of_dead_builds(installation: Installation, collection: str) -> set[str]:
    """Of those that were pruned, that failed or were cancelled, or that another version made."""
    stored = [key for key, _ in installation.storage.keys(f"{collection}/{layout.BUILDS}")]
    with installation.database.read() as connection:
        builds = connection.execute(builds_of(collection)).all()
    alive = [each.id for each in builds if (each.summary or each.status in ACTIVE) and not is_outdated(each)]
    folders = tuple(layout.build_file(collection, build, "") for build in alive)
    return {key for key in stored if not key.startswith(folders)}


def _strays(installation: Installation, collection: str) -> Iterator[str]:
    """What an import that was killed had stored."""
    with installation.database.read() as connection:
        used = {key for file in connection.execute(files_of(collection)) for key in keys_of(collection, file)}
    for folder in (layout.ORIGINALS, layout.THUMBNAILS):
        for key, written in installation.storage.keys(f"{collection}/{folder}"):
            if key not in used and written < time.time() - STRAY_SECONDS:
                yield key
