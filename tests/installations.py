"""Fixtures that make installations and start servers.

| fixture | what it is |
|---|---|
| `site` | an empty Site |
| `town_folder` | the drawn town's pictures and photos.csv |
| `built_town` | a Site with the town imported and built, shared by all tests: only read it |
| `town_copy` | a copy of that Site, to change |
| `town_api` | an admin's Client of a shared server on the town: only read its default collection |
| `api` | an admin's Client of that server, aimed at a new and empty collection |
"""

import csv
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

ADMIN_KEY = "the-tests-admin-key"
PATIENCE = 300  # seconds; only a hang should reach it


def wait_for(condition):
    """The first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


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


class Client(httpx.Client):
    def __init__(self, url, key, **params):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, params=params, timeout=PATIENCE, trust_env=False)

    def holding(self, key):
        """The same server and collection with another key, or with none."""
        return Client(self.base_url, key, **self.params)

    def ask(self, method, path, **request):
        """The JSON of a reply that must be a success."""
        reply = self.request(method, path, **request)
        assert reply.is_success, reply.text
        return reply.json()

    def items(self, path, **params):
        """Of every page."""
        page = self.ask("GET", path, params=params)
        return page["items"] + (self.items(path, **params | {"cursor": page["next"]}) if page["next"] else [])

    def upload(self, picture, **fields):
        return self.ask("POST", "/v1/photos", content=picture, params=fields)

    def recognize(self, picture, **params):
        return self.ask("POST", "/v1/recognize", content=picture, params=params)["landmarks"]

    def build(self, **options):
        job = self.ask("POST", "/v1/builds", json={"options": options})
        wait_for(lambda: self.ask("GET", f"/v1/jobs/{job['id']}")["finished"])
        return self.ask("GET", f"/v1/builds/{job['build']}")


class Command(subprocess.Popen):
    """In a process group of its own, as in a shell. What it has printed so far is in `out` and `err`."""

    def __init__(self, arguments, environment, folder, stderr=None):
        self._out, self._err = folder / "out", folder / "err"
        with self._out.open("wb") as out, self._err.open("wb") as err:
            command = [sys.executable, "-m", "iconoid", *map(str, arguments)]
            super().__init__(command, env=environment, stdout=out, stderr=stderr or err, start_new_session=True)

    out = property(lambda self: self._out.read_text())
    err = property(lambda self: self._err.read_text())

    def until(self, condition):
        """Like wait_for, but the command must not end first."""

        def check():
            ended, value = self.poll() is not None, condition()
            assert value or not ended, self.err
            return value

        return wait_for(check)

    def url(self):
        return self.until(lambda: re.search(r"Serving .* at (http://\S+);", self.err))[1]

    def signal_group(self, number):
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter once all have ended
            os.killpg(self.pid, number)


class Site:
    """One installation. Keyword arguments are environment variables, and None unsets one."""

    def __init__(self, folder):
        self.data = folder / "data"

    def settings(self):
        """Where its data is. Commands and `open` both go by this."""
        return {"data_dir": self.data, "admin_key": ADMIN_KEY, "cores": 2}

    def copy(self, folder):
        copy = Site(folder)
        shutil.copytree(self.data, copy.data)
        return copy

    def open(self):
        """For calling use cases in this process, which spares a command's start-up."""
        from iconoid.services.installation import Installation
        from iconoid.settings import Settings

        return Installation.open(Settings(**self.settings()))

    @contextmanager
    def start(self, *arguments, stderr=None, **variables):
        variables = (
            os.environ | {f"ICONOID_{name.upper()}": value for name, value in self.settings().items()} | variables
        )
        environment = {name: str(value) for name, value in variables.items() if value is not None}
        with tempfile.TemporaryDirectory() as folder, Command(arguments, environment, Path(folder), stderr) as command:
            try:
                yield command
            finally:
                command.signal_group(signal.SIGKILL)

    def run(self, *arguments, status=0, **variables):
        with self.start(*arguments, **variables) as command:
            assert command.wait(PATIENCE) == status, command.err
            assert "Traceback" not in command.err, command.err
            return subprocess.CompletedProcess(arguments, status, command.out, command.err)

    @contextmanager
    def serve(self, *arguments, **variables):
        """An admin's Client, with the server as its `command`. Ctrl-C must stop it cleanly."""
        with self.start("serve", "--port", 0, *arguments, **variables) as command:
            with Client(command.url(), ADMIN_KEY) as client:
                client.command = command
                client.ask("GET", "/healthz")
                yield client
            command.signal_group(signal.SIGINT)
            assert command.wait(PATIENCE) == 0
            assert "Traceback" not in command.err, command.err


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path)


@pytest.fixture(scope="session")
def town_folder(town, tmp_path_factory):
    from iconoid.demo.town import write_town

    return write_town(town, tmp_path_factory.mktemp("town")).parent


@pytest.fixture(scope="session")
def built_town(town_folder, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("built"))
    site.run("import", town_folder / "photos.csv")
    site.run("build")
    return site


@pytest.fixture
def town_copy(built_town, tmp_path):
    return built_town.copy(tmp_path / "copy")


@pytest.fixture(scope="session")
def town_api(built_town, tmp_path_factory):
    with built_town.copy(tmp_path_factory.mktemp("served")).serve() as client:
        yield client


@pytest.fixture
def api(town_api):
    collection = town_api.ask("POST", "/v1/collections", json={"id": secrets.token_hex(8)})
    with Client(town_api.base_url, ADMIN_KEY, collection=collection["id"]) as client:
        yield client
