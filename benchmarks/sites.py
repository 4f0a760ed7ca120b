"""An installation of Iconoid, driven as its users drive it: by the command, and over HTTP. The tests use it too."""

import os
import re
import resource
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import httpx
import psutil

from benchmarks.servers import PATIENCE, wait_for
from iconoid.services.backups.making import make_backup
from iconoid.services.backups.restoring import restore_backup
from iconoid.services.installation import Installation
from iconoid.settings import Settings

ADMIN_KEY = "the-tests-admin-key"


class Finished(NamedTuple):
    stdout: str
    stderr: str
    wall: float  # seconds
    processor: float  # of the command and every process that it started


class Command(subprocess.Popen):
    """In a process group of its own, as in a shell. What it has printed so far is in `out` and `err`."""

    def __init__(self, command: Sequence[object], environment: dict[str, str], folder: Path, stderr: Any) -> None:
        self._out, self._err = folder / "out", folder / "err"
        with self._out.open("wb") as out, self._err.open("wb") as err:
            words = list(map(str, command))
            super().__init__(words, env=environment, stdout=out, stderr=stderr or err, start_new_session=True)

    out = property(lambda self: self._out.read_text())
    err = property(lambda self: self._err.read_text())

    def until(self, condition: Callable[[], Any]) -> Any:
        """Like wait_for, but the command must not end first."""

        def check() -> Any:
            ended, value = self.poll() is not None, condition()
            assert value or not ended, self.err
            return value

        return wait_for(check)

    def url(self) -> str:
        return self.until(lambda: re.search(r"Serving .* at (http://\S+);", self.err))[1]

    def measure(self, read: Callable[[psutil.Process], Any]) -> list:
        """Of itself and of each process under it."""
        found = []
        for process in (own := psutil.Process(self.pid), *own.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                found.append(read(process))
        return found

    def workers(self) -> list[psutil.Process]:
        return list(filter(None, self.measure(lambda each: "--multiprocessing-fork" in each.cmdline() and each)))

    def signal_group(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter once all have ended
            os.killpg(self.pid, number)


class Client(httpx.Client):
    command: Command  # the server, if this client came from `Site.serve`

    def __init__(self, url: object, key: str | None, **params: str) -> None:
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, params=params, timeout=PATIENCE, trust_env=False)

    def holding(self, key: str | None) -> "Client":
        """The same server and collection with another key, or with none."""
        return Client(self.base_url, key, **self.params)

    def in_new_collection(self) -> "Client":
        """An admin's, aimed at an empty collection."""
        collection = self.ask("POST", "/v1/collections", json={"id": secrets.token_hex(8)})
        return Client(self.base_url, ADMIN_KEY, collection=collection["id"])

    def ask(self, method: str, path: str, **request: Any) -> Any:
        """The JSON of a reply that must be a success."""
        reply = self.request(method, path, **request)
        assert reply.is_success, reply.text
        return reply.json()

    def items(self, path: str, **params: object) -> list[dict]:
        """Of every page."""
        page = self.ask("GET", path, params=params)
        return page["items"] + (self.items(path, **params | {"cursor": page["next"]}) if page["next"] else [])

    def upload(self, picture: bytes, **fields: object) -> dict:
        return self.ask("POST", "/v1/photos", content=picture, params=fields)

    def recognize(self, picture: bytes, **params: object) -> list[dict]:
        return self.ask("POST", "/v1/recognize", content=picture, params=params)["landmarks"]

    def finished(self, job: dict) -> dict:
        """The job, once it has ended."""
        return wait_for(lambda: (now := self.ask("GET", f"/v1/jobs/{job['id']}"))["finished"] and now)

    def build(self, **options: object) -> dict:
        job = self.finished(self.ask("POST", "/v1/builds", json={"options": options}))
        return self.ask("GET", f"/v1/builds/{job['build']}")

    def processor_seconds(self) -> float:
        """That the server has used, with every process that it started."""
        return sum(self.command.measure(lambda process: sum(process.cpu_times()[:4])))


class Site:
    """One installation. The keyword arguments of its methods are environment variables, and None unsets one."""

    patience: float | None = None  # seconds that a command may take

    def __init__(self, folder: Path, **settings: object) -> None:
        self.data = folder / "data"
        # Never the servers that the user's own variables name.
        apart = dict.fromkeys(("database_url", "broker_url", "storage_url"))
        self.settings = apart | {"data_dir": self.data, "admin_key": ADMIN_KEY} | settings

    def open(self) -> Installation:
        """For calling use cases in this process, which spares a command's start-up."""
        return Installation.open(Settings(**self.settings))

    def copy(self, folder: Path, **settings: object) -> Self:
        """Of an embedded site. The settings may name an empty database and storage for it."""
        copy = type(self)(folder, **self.settings | {"data_dir": folder / "data"} | settings)
        if settings:
            folder.mkdir(parents=True, exist_ok=True)
            make_backup(self.open(), folder / "backup.zip")
            restore_backup(copy.open(), folder / "backup.zip")
        else:
            shutil.copytree(self.data, copy.data)
        return copy

    @contextmanager
    def start(self, *arguments: object, stderr: Any = None, under: Sequence[object] = (), **variables: object):
        """Yields the Command. `under` is a program that runs it, such as taskset."""
        variables = os.environ | {f"ICONOID_{name.upper()}": value for name, value in self.settings.items()} | variables
        environment = {name: str(value) for name, value in variables.items() if value is not None}
        words = [*under, sys.executable, "-m", "iconoid", *arguments]
        with tempfile.TemporaryDirectory() as folder, Command(words, environment, Path(folder), stderr) as command:
            try:
                yield command
            finally:
                command.signal_group(signal.SIGKILL)

    def run(self, *arguments: object, status: int = 0, **variables: object) -> Finished:
        wall, processor = time.perf_counter(), _children_seconds()
        with self.start(*arguments, **variables) as command:
            assert command.wait(self.patience) == status, command.err
            assert "Traceback" not in command.err, command.err
            return Finished(command.out, command.err, time.perf_counter() - wall, _children_seconds() - processor)

    def build(self, source: Path, *options: str) -> Finished:
        """Import, then build."""
        first, second = self.run("import", source), self.run("build", *(f"--set={option}" for option in options))
        return Finished(*(a + b for a, b in zip(first, second, strict=True)))

    @contextmanager
    def serve(self, *arguments: object, command: str = "serve", **variables: object) -> Iterator[Client]:
        """An admin's Client, from when the server answers. Ctrl-C must stop it cleanly."""
        with self.start(command, "--port", 0, *arguments, **variables) as server:
            with Client(server.url(), ADMIN_KEY) as client:
                client.command = server
                client.ask("GET", "/healthz")
                yield client
            server.signal_group(signal.SIGINT)
            assert server.wait(PATIENCE) == 0
            assert "Traceback" not in (log := server.err), log[max(0, log.find("Traceback") - 500) :][:8000]


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
