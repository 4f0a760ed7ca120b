"""Fixtures that make installations and start servers.

| fixture | what it is |
|---|---|
| `site` | an empty Site |
| `each_site` | the same, once on SQLite and once on Postgres |
| `town_folder` | the drawn town's pictures and photos.csv |
| `built_town` | a Site with the town imported and built, shared by all tests: only read it |
| `town_copy` | a copy of that Site, to change |
| `town_api` | an admin's Client of a shared server on the town, on each database: only read its default collection |
| `api` | an admin's Client of that server, aimed at a new and empty collection |
| `postgres`, `redis`, `s3` | shared servers, which give each test a URL of its own |

With `--postgres`, `site` and `town_copy` are on Postgres too.
"""

import csv
import os
from contextlib import contextmanager

import pytest
from filelock import FileLock

from benchmarks.servers import PATIENCE, S3, Missing, Postgres, Redis, wait_for
from benchmarks.sites import ADMIN_KEY, Client, Site
from iconoid.catalog.tasks import free_tasks
from iconoid.services.tasks import run_task

__all__ = ["ADMIN_KEY", "PATIENCE", "Client", "Site", "wait_for"]

Site.patience = 2 * PATIENCE
DATABASES = ("sqlite", "postgres")


def write_manifest(path, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def views_of(town, *names):
    """The collection's photos of these buildings, each alone and whole."""
    return [shot for shot in town.photos if len(shot.shows) == 1 and shot.shows.keys() & names and not shot.detail]


def query_of(town, *names):
    return next(shot for shot in town.queries if shot.shows.keys() == set(names))


def step(installation):
    """Run the next task in this process, twice, as a broker may. False if none is due."""
    with installation.database.read() as connection:
        numbers = list(free_tasks(connection, 1))
    for number in numbers * 2:
        run_task(installation, number)
    return bool(numbers)


def run_jobs(installation):
    while step(installation):
        pass


@contextmanager
def skipping_if_missing():
    try:
        yield
    except Missing as error:
        pytest.skip(str(error))


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="put the fixtures site and town_copy on Postgres")
    parser.addoption("--fuzz-minutes", type=float, default=0, help="that the API is fuzzed for, with fresh seeds")


def on_database(request, name=None):
    """The settings for an empty one."""
    postgres = name == "postgres" if name else request.config.getoption("postgres")
    return {"database_url": request.getfixturevalue("postgres").new_database()} if postgres else {}


def made_once(tmp_path_factory, name, make):
    """A folder that `make` fills, shared by the processes of pytest-xdist."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(folder.with_suffix(".lock")):
        if not (made := folder.with_suffix(".made")).exists():
            folder.mkdir()
            make(folder)
            made.touch()
    return folder


@pytest.fixture(scope="session")
def postgres():
    with skipping_if_missing(), Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def redis():
    with skipping_if_missing(), Redis() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    with skipping_if_missing(), S3() as server, server.in_environment():
        yield server


@pytest.fixture
def site(request, tmp_path):
    return Site(tmp_path, cores=2, **on_database(request))


@pytest.fixture(params=DATABASES)
def each_site(request, tmp_path):
    return Site(tmp_path, cores=2, **on_database(request, request.param))


@pytest.fixture(scope="session")
def town_folder(town, tmp_path_factory):
    from iconoid.demo.town import write_town

    return made_once(tmp_path_factory, "town", lambda folder: write_town(town, folder))


@pytest.fixture(scope="session")
def built_town(town_folder, tmp_path_factory):
    folder = made_once(tmp_path_factory, "built", lambda folder: Site(folder).build(town_folder / "photos.csv"))
    return Site(folder, cores=2)


@pytest.fixture
def town_copy(request, built_town, tmp_path):
    return built_town.copy(tmp_path / "copy", **on_database(request))


def serve_town(request, database):
    folder = request.getfixturevalue("tmp_path_factory").mktemp("served")
    site = request.getfixturevalue("built_town").copy(folder, **on_database(request, database))
    with site.serve(ICONOID_FETCH_HOSTS="127.0.0.1") as client:  # where tests serve pictures by URL
        yield client


@pytest.fixture(scope="session")
def town_on_sqlite(request):
    yield from serve_town(request, "sqlite")


@pytest.fixture(scope="session")
def town_on_postgres(request):
    yield from serve_town(request, "postgres")


@pytest.fixture(scope="session", params=DATABASES)
def town_api(request):
    """Pytest ends this whenever the next test wants the other database. The servers stay."""
    return request.getfixturevalue(f"town_on_{request.param}")


@pytest.fixture
def api(town_api):
    with town_api.in_new_collection() as client:
        yield client
