"""How a build is started."""

from sqlalchemy import Connection

from iconoid.catalog.builds import get_build, insert_build, newest_build
from iconoid.catalog.collections import get_collection, settings_of
from iconoid.catalog.database import Record, page_of
from iconoid.catalog.jobs import ACTIVE, get_job, insert_job
from iconoid.catalog.photos import photos_of
from iconoid.errors import InvalidInput, NotBuilt
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.stages import STAGES
from iconoid.services.engines import ENGINES
from iconoid.services.installation import Installation
from iconoid.services.searchable import open_index


def start_build(installation: Installation, collection: str, options: BuildOptions, draft: bool = False) -> Record:
    """The job. If an unfinished one has the same photos and options, as after an interruption, it is that one."""
    with installation.database.write() as connection:
        return get_job(connection, collection, queue_build(connection, collection, options, draft))


def queue_build(connection: Connection, collection: str, options: BuildOptions, draft: bool = False) -> str:
    """Options that were not given are the collection's saved ones."""
    options = options.over(settings_of(get_collection(connection, collection)).build_options)
    inputs = _inputs(connection, collection, options) | {"draft": draft}
    if not page_of(connection, photos_of(collection), None, 1).rows:
        raise InvalidInput(f"the collection {collection!r} has no photos: `iconoid import` or POST /v1/photos")
    latest = newest_build(connection, collection)
    if latest and latest.status in ACTIVE and _made_from(latest, inputs):
        return str(latest.job)
    return insert_job(connection, collection, "build", insert_build(connection, collection, inputs), next(iter(STAGES)))


def options_to_rebuild(connection: Connection, collection: Record) -> BuildOptions:
    """For a build that nobody asked for: the saved options, and for the rest those of the published build."""
    published = get_build(connection, collection.id, collection.published).options if collection.published else {}
    return BuildOptions().over(published | settings_of(collection).build_options)


def options_to_refresh(installation: Installation, collection: str) -> BuildOptions | None:
    """None if the published build is up to date; else the options to build with."""
    with installation.database.read() as connection:
        state = get_collection(connection, collection)
        options = options_to_rebuild(connection, state)
        if not state.published:
            return options
        build = get_build(connection, collection, state.published)
        if not _made_from(build, _inputs(connection, collection, BuildOptions(**build.options))):
            return options
    try:
        open_index(installation, collection, build.id)
    except NotBuilt:
        return options
    return None


def _inputs(connection: Connection, collection: str, options: BuildOptions) -> dict[str, object]:
    revision = get_collection(connection, collection).photos_revision
    fingerprint = ENGINES[options.engine].fingerprint()
    return {"options": options.model_dump(), "fingerprint": fingerprint, "photos_revision": revision}


def _made_from(build: Record, inputs: dict[str, object]) -> bool:
    return all(getattr(build, name) == value for name, value in inputs.items())
