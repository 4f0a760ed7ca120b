"""Fills an empty site from a backup, whatever database and storage either has."""

import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from pydantic import ValidationError
from sqlalchemy import Connection, select, text

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import batches
from iconoid.catalog.dumping import load_rows, tables_in
from iconoid.catalog.jobs import ACTIVE, drop_tasks, end_job
from iconoid.catalog.migrating import require_known, upgrade
from iconoid.catalog.tables.base import schema
from iconoid.catalog.tables.collections import collections
from iconoid.catalog.tables.jobs import jobs
from iconoid.errors import Conflict, InvalidInput
from iconoid.services.backups.making import AT_ONCE, Show
from iconoid.services.backups.manifest import BLOBS, MANIFEST, TABLES, Manifest, Versioned
from iconoid.services.installation import Installation
from iconoid.services.pairing import MARK, pair

_CHUNK = 2**20
# A build's files may be newer than the snapshot, and the others' uploaded pictures were left out.
_CANNOT_GO_ON = ("build", "annotation", "evaluation")


def restore_backup(installation: Installation, path: Path, show: Show = lambda *_: None) -> Manifest:
    """Nothing is written until the whole file has been checked. If it is interrupted, it can be run again."""
    if not path.is_file():
        raise InvalidInput(f"there is no file {path}")
    with installation.database.read() as connection:
        _require_no_rows(connection)
    try:
        with ZipFile(path) as archive:
            manifest, keys = _checked(archive, show)
            _restore_blobs(installation, archive, keys, show)
            with installation.database.write() as connection:
                _require_no_rows(connection)
                _restore_tables(installation, connection, archive, manifest, show)
    except (BadZipFile, EOFError, NotImplementedError, ValidationError, zlib.error) as error:
        cause = str(error).partition("\n")[0]
        raise InvalidInput(f"{path} is damaged, or is not a backup of Iconoid: {cause}") from error
    pair(installation.database, installation.storage)
    return manifest


def _require_no_rows(connection: Connection) -> None:
    queries = {name: select(table) for name, table in schema.tables.items() if "collection" in table.c}
    queries["collections"] = select(collections).where(collections.c.id != DEFAULT)
    if held := sorted(name for name, query in queries.items() if connection.execute(query.limit(1)).first()):
        raise Conflict(f"this site is not empty (it has {', '.join(held)}): restore into a new data folder or database")


def _checked(archive: ZipFile, show: Show) -> tuple[Manifest, list[str]]:
    """With the keys of its blobs."""
    names = archive.namelist()
    if MANIFEST not in names:
        raise BadZipFile(f"it has no {MANIFEST}")
    require_known(Versioned.model_validate_json(archive.read(MANIFEST)).revision, archive.filename)
    manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    keys = [name.removeprefix(BLOBS) for name in names if name.startswith(BLOBS) and not name.endswith("/")]
    if len(keys) != manifest.blobs or {f"{TABLES}{name}.jsonl" for name in manifest.rows} - set(names):
        raise BadZipFile("it does not hold what its manifest lists")
    if strays := [key for key in keys if any(part[:1] in ("", ".") for part in key.split("/"))]:
        raise BadZipFile(f"{strays[0]!r} would lie outside the storage")
    for done, member in enumerate(archive.infolist()):
        show("checking", done, len(names))
        if member.flag_bits & 1 or member.header_offset < 0:  # encrypted, or before the file's start
            raise BadZipFile(f"{member.filename!r} cannot be read")
        with archive.open(member) as file:
            while file.read(_CHUNK):  # which compares its checksum
                pass
    return manifest, keys


def _restore_blobs(installation: Installation, archive: ZipFile, keys: list[str], show: Show) -> None:
    storage = installation.raw_storage
    if {key for key, _ in storage.keys("") if "/." not in f"/{key}"} - set(keys):
        raise Conflict(
            f"{installation.storage_place} holds files that are not this backup's: restore into empty storage"
        )
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for number, batch in enumerate(batches(keys, AT_ONCE)):
            show("files", number * AT_ONCE, len(keys))
            list(threads.map(storage.put, batch, [archive.read(BLOBS + key) for key in batch]))
    storage.delete(MARK)  # it is the restored database's storage now


def _restore_tables(
    installation: Installation, connection: Connection, archive: ZipFile, manifest: Manifest, show: Show
) -> None:
    """Into the tables as they were when the backup was made, which are then brought up to date."""
    schema.drop_all(connection)
    connection.execute(text("DROP TABLE alembic_version"))
    upgrade(connection, manifest.revision)
    tables = [table for table in tables_in(connection) if table.name in manifest.rows]
    for done, table in enumerate(tables):
        show("tables", done, len(tables))
        with archive.open(f"{TABLES}{table.name}.jsonl") as lines:
            load_rows(connection, table, lines)
    for name, number in manifest.counters.items():  # edits and builds still name the numbers of deleted photos
        installation.database.dialect.set_counter(connection, name, number)
    upgrade(connection)
    broken = select(jobs.c.id).where(jobs.c.status.in_(ACTIVE), jobs.c.kind.in_(_CANNOT_GO_ON))
    for job in connection.scalars(broken).all():
        drop_tasks(connection, job)
        end_job(connection, job, "cancelled")
