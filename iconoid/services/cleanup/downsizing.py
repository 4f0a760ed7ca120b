"""Replaces the originals of a collection that has chosen to keep only downsized copies."""

import logging

from sqlalchemy import Connection, select

from iconoid.catalog.collections import find_collection, settings_of
from iconoid.catalog.database import batches
from iconoid.catalog.jobs import Work, add_to_report
from iconoid.catalog.leftovers import note_leftovers
from iconoid.catalog.photos import photos_of, update_photo
from iconoid.catalog.tables.photos import photos
from iconoid.errors import InvalidInput
from iconoid.services.photo_files import PhotoFile, store_downsized
from iconoid.services.stages import Assignment, Result
from iconoid.storage import layout

FILES_A_TASK = 16

log = logging.getLogger(__name__)


def plan_downsizing(assignment: Assignment) -> Result:
    if not _wanted(assignment):
        return Result()
    query = select(photos.c.sha256, photos.c.picture).filter_by(collection=assignment.collection, downsized=False)
    with assignment.installation.database.read() as connection:
        files = [tuple(row) for row in connection.execute(query.distinct())]
    return Result([Work(batch, len(batch)) for batch in batches(files, FILES_A_TASK)])


def downsize(assignment: Assignment) -> Result:
    installation, collection = assignment.installation, assignment.collection
    copies: dict[str, PhotoFile] = {}
    for sha256, picture in assignment.work if _wanted(assignment) else ():  # turning it off saves the rest
        try:
            data = installation.storage.get(layout.original(collection, sha256))
            copies[sha256] = store_downsized(installation, collection, data, picture)
        except (FileNotFoundError, InvalidInput) as error:
            log.warning("Could not downsize the stored file %s: %s", sha256, error)

    def record(connection: Connection) -> None:
        for sha256, copy in copies.items():
            if not installation.storage.exists(layout.original(collection, copy.sha256)):  # an import found it spare
                continue
            file = {name: value for name, value in copy._asdict().items() if name != "picture"}  # builds see no change
            for photo in connection.execute(photos_of(collection).filter_by(sha256=sha256)).all():
                update_photo(connection, photo.number, file)
            # The copy too, since its photo may have been deleted meanwhile.
            note_leftovers(
                connection, collection, [layout.original(collection, each) for each in (sha256, copy.sha256)]
            )
        add_to_report(connection, assignment.job, downsized=len(copies))

    return Result(record=record)


def _wanted(assignment: Assignment) -> bool:
    with assignment.installation.database.read() as connection:
        collection = find_collection(connection, assignment.collection)
    return bool(collection and settings_of(collection).downsize)
