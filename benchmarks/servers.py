"""Postgres, Redis and an S3 server on loopback, as child processes that keep their data in a temporary folder."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

import psutil

from iconoid.storage.bucket import BucketStorage

PATIENCE = 300  # seconds; only a hang should reach it


class Missing(Exception):
    """A program is not installed. The message says where to get it."""


def wait_for(condition):
    """The first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def program(name: str, package: str, *folders: Path) -> str:
    if found := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])):
        return found
    raise Missing(f"{name} is not on the PATH: install {package}")


def free_ports(count: int) -> list[int]:
    """From below those that the system hands out, so that no connection takes one while its server is down."""
    ports: list[int] = []
    with ExitStack() as held:
        while len(ports) < count:
            with suppress(OSError):
                listener = held.enter_context(socket.create_server(("127.0.0.1", 10_000 + secrets.randbelow(22_000))))
                ports.append(listener.getsockname()[1])
    return ports


class Server:
    """Runs while the `with` block does. After `kill`, `start` brings it back with its port and its data."""

    account: dict[str, Any] = {}  # noqa: RUF012

    def __enter__(self) -> Self:
        self.folder, (self.port,) = Path(tempfile.mkdtemp(prefix="iconoid-")), free_ports(1)
        self._process: psutil.Popen | None = None
        try:
            self._command = [str(part) for part in self._prepare()]
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("ab") as file:
            self._process = process = psutil.Popen(
                self._command, stdout=file, stderr=file, cwd=self.folder, start_new_session=True, **self.account
            )
        wait_for(lambda: process.poll() is not None or self._answers())
        assert process.poll() is None, log.read_text()

    def kill(self) -> None:
        if self._process and self._process.poll() is None:
            self._process.suspend()  # so that it starts no more children
            family = [self._process, *self._process.children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGKILL)
            self._process.wait()
            wait_for(lambda: all(map(has_ended, family[1:])))

    def _prepare(self) -> list[object]:
        """Its command line."""
        raise NotImplementedError

    def _answers(self) -> bool:
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))


def has_ended(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def own_megabytes(process: psutil.Process) -> float:
    """Without the pages of files, which other processes share, and which a cap on memory would only push out."""
    memory = process.memory_info()
    return (memory.rss - memory.shared) / 1e6


class Postgres(Server):
    def new_database(self) -> str:
        """Its URL."""
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {(name := f'site_{secrets.token_hex(8)}')}")
        return f"postgresql://iconoid@127.0.0.1:{self.port}/{name}"

    def _prepare(self) -> list[object]:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb, postgres = (program(name, "postgresql", *debian) for name in ("initdb", "postgres"))
        if os.getuid() == 0:  # which Postgres refuses to run as
            self.account = {"user": "nobody"}
            shutil.chown(self.folder, "nobody")
        options = ["--username=iconoid", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *options, "data"], cwd=self.folder, check=True, capture_output=True, **self.account)
        # Shared memory in files of its folder, since nothing would remove it after a kill.
        settings = ["-c", "dynamic_shared_memory_type=mmap", "-c", "unix_socket_directories="]
        return [postgres, "-D", "data", "-h", "127.0.0.1", "-p", self.port, *settings]

    def _connect(self) -> Any:
        import psycopg

        return psycopg.connect(f"postgresql://iconoid@127.0.0.1:{self.port}/postgres", autocommit=True)

    def _answers(self) -> bool:
        import psycopg

        with suppress(psycopg.OperationalError), self._connect():
            return True
        return False


class Redis(Server):
    _databases = 0

    def new_broker(self) -> str:
        """Its URL."""
        self._databases += 1
        return f"redis://127.0.0.1:{self.port}/{self._databases}"

    def _prepare(self) -> list[object]:
        address = ["--bind", "127.0.0.1", "--port", self.port]
        return [program("redis-server", "redis-server"), *address, "--save", "", "--databases", 1000]


class S3(Server):
    """SeaweedFS. Soon after it starts, one write waits about 20 seconds."""

    def new_storage(self) -> str:
        """Its URL."""
        return f"s3://photos/{secrets.token_hex(8)}"

    def variables(self) -> dict[str, str]:
        url = f"http://127.0.0.1:{self.port}"
        return {"AWS_ENDPOINT_URL": url, "AWS_ACCESS_KEY_ID": "iconoid", "AWS_SECRET_ACCESS_KEY": "not-secret"}

    def in_environment(self) -> AbstractContextManager:
        """Puts its variables in place of all the user's own."""
        others = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
        return patch.dict(os.environ, others | self.variables(), clear=True)

    def _prepare(self) -> list[object]:
        credentials = {"accessKey": "iconoid", "secretKey": "not-secret"}
        identity = {
            "name": "iconoid",
            "credentials": [credentials],
            "actions": ["Admin"],
        }  # its first put makes a bucket
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in (".grpc", "")]
        options = dict(zip(names, [*free_ports(len(names) - 1), self.port], strict=True))
        options |= {"ip": "127.0.0.1", "dir": self.folder, "s3": "true", "s3.config": "s3.json", "s3.port.iceberg": 0}
        options |= {"master.telemetry": "false", "master.electionTimeout": "1s", "master.volumeSizeLimitMB": 1000}
        options |= {"volume.max": 100, "filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock"}
        weed = program("weed", "seaweedfs (from conda-forge)")
        return [weed, "server", *(f"-{name}={value}" for name, value in options.items())]

    def _answers(self) -> bool:
        if super()._answers():
            with self.in_environment():
                BucketStorage("s3://photos").put(".first", b"")
            return True
        return False
