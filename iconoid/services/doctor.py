"""Tries each part of an installation, and says what is wrong with it. It neither creates nor upgrades a catalog."""

import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sqlalchemy.exc import DatabaseError

from iconoid.catalog.collections import list_collections, settings_of
from iconoid.catalog.database import Record, new_id, page_of
from iconoid.catalog.migrating import require_known, revision_of, revisions
from iconoid.catalog.photos import photos_of
from iconoid.catalog.tasks import is_unattended
from iconoid.errors import IconoidError, Outage, Unavailable
from iconoid.services.engines import engine_in, published_engine
from iconoid.services.engines.engine import Engine
from iconoid.services.installation import Installation
from iconoid.services.searchable import open_index
from iconoid.storage import layout

_LEAST_FREE_BYTES = 2**28
_SAMPLE = 20  # of the oldest photos, and of the newest
_WORKER_SECONDS = 5  # for one to start


class Finding(NamedTuple):
    part: str
    ok: bool
    detail: str


def examine(installation: Installation) -> Iterator[Finding]:
    yield attempt("disk", partial(_disk, installation.settings.data_dir))
    if not installation.settings.database_url and not Path(installation.database.dialect.place).exists():
        yield Finding(
            "database", True, f"none yet: the first import or start makes {installation.database.dialect.place}"
        )
        yield attempt("model", partial(_model, installation, {engine_in({})}))
        return
    yield (storage := attempt("storage", partial(_storage, installation)))
    yield (database := attempt("database", partial(_database, installation)))
    if database.ok:
        yield attempt("jobs", partial(_jobs, installation))
    if database.ok and storage.ok:
        yield attempt("pairing", partial(_pairing, installation))
        with installation.database.read() as connection:
            collections = list_collections(connection)
            engines = {engine for each in collections if (engine := published_engine(connection, each.id))}
        saved = {engine_in(settings_of(each).build_options) for each in collections}
        yield attempt("model", partial(_model, installation, engines or saved))
        for collection in collections:
            yield attempt(f"collection {collection.id}", partial(_collection, installation, collection))


def attempt(part: str, check: Callable[[], str]) -> Finding:
    try:
        return Finding(part, True, check())
    except (IconoidError, OSError) as error:
        return Finding(part, False, str(error))


def _model(installation: Installation, engines: set[Engine]) -> str:
    for engine in engines:
        engine.view(installation, np.zeros((64, 64, 3), np.uint8))
    return f"in {installation.settings.cache_dir}" if any(each.downloads for each in engines) else "none is needed"


def _disk(folder: Path) -> str:
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if free < _LEAST_FREE_BYTES:
        raise Unavailable(f"only {free / 2**20:.0f} MiB free for {folder}")
    return f"{free / 2**30:.1f} GiB free for {folder}"


def _storage(installation: Installation) -> str:
    storage, key = installation.raw_storage, f".{new_id('probe')}"
    try:
        for data in (b"first", b"second"):
            storage.put_new(key, data)
        kept = storage.get(key, 1, 3)
        storage.delete(key)
    except (IconoidError, OSError) as error:
        raise Unavailable(f"{installation.storage_place}: {error}") from error
    if kept != b"irs":
        raise Unavailable(f"{installation.storage_place} ignores If-None-Match, which builds rely on")
    return installation.storage_place


def _database(installation: Installation) -> str:
    try:
        with installation.database.write() as connection:
            revision = revision_of(connection)
    except (DatabaseError, Outage) as error:
        raise installation.database.unopenable(error) from error
    place = installation.database.dialect.place
    require_known(revision, place)
    if revision != revisions()[-1]:
        raise Unavailable(f"{place} answers, but its tables are not up to date: `iconoid serve` will see to that")
    return place


def _pairing(installation: Installation) -> str:
    installation.require_own_storage()
    return "the storage is the database's own"


def _jobs(installation: Installation) -> str:
    deadline = time.monotonic() + _WORKER_SECONDS
    while time.monotonic() < deadline:
        with installation.database.read() as connection:
            if not is_unattended(connection):
                return "none is waiting for a worker"
        time.sleep(0.2)
    command = "worker" if installation.settings.broker_url else "serve"
    raise Unavailable(f"tasks are waiting and nothing takes them: is `iconoid {command}` running?")


def _collection(installation: Installation, collection: Record) -> str:
    with installation.database.read() as connection:
        pages = [page_of(connection, photos_of(collection.id), None, _SAMPLE, newest) for newest in (False, True)]
    files = {photo.sha256 for page in pages for photo in page.rows}
    if lost := sum(not installation.storage.exists(layout.original(collection.id, file)) for file in files):
        raise Unavailable(f"{lost} of {len(files)} sampled photos have no file in {installation.storage_place}")
    if not collection.published:
        return "not built yet" if files else "no photos yet"
    open_index(installation, collection.id, collection.published)
    return f"answers from {collection.published}"
