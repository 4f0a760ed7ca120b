"""Publishes, rolls back and prunes finished builds."""

from sqlalchemy import Connection

from iconoid.catalog import builds
from iconoid.catalog.collections import get_collection, settings_of
from iconoid.catalog.database import Record
from iconoid.catalog.jobs import ACTIVE
from iconoid.catalog.leftovers import start_cleanup
from iconoid.errors import Conflict, NotBuilt
from iconoid.services.installation import Installation
from iconoid.services.searchable import open_index


def publish(installation: Installation, collection: str, build: str) -> Record:
    with installation.database.read() as connection:
        builds.finished_build(connection, collection, build)
    _check_usable(installation, collection, build)
    with installation.database.write() as connection:
        builds.finished_build(connection, collection, build)  # it may have been pruned meanwhile
        builds.publish_build(connection, collection, build)
        return builds.get_build(connection, collection, build)


def roll_back(installation: Installation, collection: str) -> Record:
    """The build that answers now."""
    with installation.database.read() as connection:
        build = builds.earlier_build(connection, collection).id
    _check_usable(installation, collection, build)
    with installation.database.write() as connection:
        if builds.earlier_build(connection, collection).id != build:
            raise Conflict("another build was published meanwhile: look at the builds, and try again")
        builds.roll_back_to(connection, collection, build)
        return builds.get_build(connection, collection, build)


def discard(installation: Installation, collection: str, build: str) -> None:
    with installation.database.write() as connection:
        row = builds.get_build(connection, collection, build)
        if row.published:
            raise Conflict("the published build cannot be deleted: publish another first")
        if row.status in ACTIVE:
            raise Conflict(f"the build is {row.status}: cancel its job {row.job} first")
        _delete(connection, collection, [build])


def prune(installation: Installation, collection: str, keep: int | None = None) -> list[str]:
    """The ids of the builds that went. `keep` is by default the collection's `keep_builds`."""
    with installation.database.write() as connection:
        _delete(connection, collection, spare := spare_builds(connection, collection, keep))
    return spare


def spare_builds(connection: Connection, collection: str, keep: int | None = None) -> list[str]:
    """Published builds, drafts and failures count apart, so that no kind crowds out another."""
    keep = keep or settings_of(get_collection(connection, collection)).keep_builds
    rows = connection.execute(builds.builds_of(collection)).all()
    rows = sorted(rows, key=lambda row: (row.published, row.turn or 0, row.number), reverse=True)
    ended = [(row.id, (row.turn is None, row.summary is None)) for row in rows if row.status not in ACTIVE]
    kinds = ([build for build, own in ended if own == kind] for kind in dict.fromkeys(kind for _, kind in ended))
    return [build for kind in kinds for build in kind[keep:]]


def _delete(connection: Connection, collection: str, spare: list[str]) -> None:
    for build in spare:
        builds.delete_build(connection, collection, build)
    if spare:
        start_cleanup(connection, collection, pruned=True)  # which removes their members and files


def _check_usable(installation: Installation, collection: str, build: str) -> None:
    """Before the switch, so that no query meets a build that cannot answer."""
    try:
        open_index(installation, collection, build)
    except NotBuilt as error:
        raise Conflict(f"the build {build!r} cannot be published, for {error}") from None
