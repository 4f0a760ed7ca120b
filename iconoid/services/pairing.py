"""Ties a database to its storage, by an id and a format version that both hold.

With the wrong storage, as when a share is not mounted, a build would find no photos and publish that. With another
site's, a clean-up would take that site's files for litter. A database that is put back from before an upgrade meets
a storage in a newer format.
"""

from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import insert, select, update

from iconoid.catalog.database import Database, new_id
from iconoid.catalog.migrating import require_known, revisions
from iconoid.catalog.tables.site import pairing
from iconoid.errors import Unavailable
from iconoid.storage.blobs import Storage

MARK = ".site"


class _Mark(NamedTuple):
    site: str | None = None
    revision: str | None = None  # a mark that was written by hand has none


def pair(database: Database, storage: Storage) -> None:
    """Unless either has been paired before. The database's own storage is marked with this version's format."""
    id, mark = _offer_id(database, storage), _mark_of(storage)
    if mark.site == id and mark.revision in (None, *revisions()[:-1]):
        storage.put(MARK, f"{id} {revisions()[-1]}".encode())


def require_paired(database: Database, storage: Storage, place: str, may_be_emptied: bool) -> None:
    """A folder beside its own database cannot be the wrong one. What it has lost is imported or built again."""
    with database.read() as connection:
        id = connection.scalar(select(pairing.c.id))
    mark = _mark_of(storage)
    require_known(mark.revision, place)
    if mark.site == id or (may_be_emptied and not mark.site):
        return
    if mark.site:
        raise Unavailable(
            f"{place} holds the files of another database than {database.dialect.place}: check ICONOID_DATABASE_URL "
            "and ICONOID_STORAGE_URL. `iconoid backup` and `iconoid restore` move a site"
        )
    raise Unavailable(
        f"{place} is not the storage that {database.dialect.place} has used: give every machine the same "
        f"ICONOID_STORAGE_URL, and mount it. If it is meant to take that one's place, write {id} to {MARK} in it"
    )


def _offer_id(database: Database, storage: Storage) -> str:
    with database.read() as connection:
        if id := connection.scalar(select(pairing.c.id).where(pairing.c.done)):
            return str(id)
    with database.write() as connection:  # committed first, so that a mark never holds an id that was lost
        if not connection.scalar(select(pairing.c.id)):
            connection.execute(insert(pairing).values(id=new_id("site"), done=False))
    with database.write() as connection:
        id, done = connection.execute(select(pairing.c.id, pairing.c.done)).one()
        if not done:
            storage.put_new(MARK, id.encode())
            connection.execute(update(pairing).values(done=_mark_of(storage).site == id))
    return str(id)


def _mark_of(storage: Storage) -> _Mark:
    with suppress(FileNotFoundError):
        return _Mark(*storage.get(MARK).decode().split()[:2])
    return _Mark()
