"""Keeps a blob that is deleted or rewritten during a backup until that ends, since its snapshot may name the blob."""

from contextlib import suppress

from sqlalchemy import select

from iconoid.catalog.database import NOW, Database
from iconoid.catalog.tables.site import backups
from iconoid.storage import layout
from iconoid.storage.blobs import Layer, Storage

KEPT = ".kept"  # then a backup's id, then the blob's key; no collection can have this name


class KeptForBackups(Layer):
    def __init__(self, below: Storage, database: Database) -> None:
        super().__init__(below)
        self._database = database

    def put(self, key: str, data: bytes) -> None:
        if may_be_rewritten(key):
            self._keep(key)
        self._below.put(key, data)

    def delete(self, key: str) -> None:
        if not key.startswith(KEPT):
            self._keep(key)
        self._below.delete(key)

    def _keep(self, key: str) -> None:
        for backup in running_backups(self._database):
            with suppress(FileNotFoundError):
                self._below.put_new(f"{KEPT}/{backup}/{key}", self._below.get(key))


def may_be_rewritten(key: str) -> bool:
    """Clean-up takes deleted photos out of builds' files. Other keys are digests."""
    return layout.lies_in(key, layout.BUILDS)


def running_backups(database: Database) -> set[str]:
    with database.read() as connection:
        return set(connection.scalars(select(backups.c.id).where(backups.c.leased_until > NOW)))


def drop_kept_blobs(storage: Storage, database: Database) -> None:
    """Those of backups that have ended, or whose process has died."""
    kept = [key for key, _ in storage.keys(KEPT)]
    running = running_backups(database)
    for key in kept:
        if key.split("/")[1] not in running:
            storage.delete(key)
