"""An installation of Iconoid in a folder, driven as its users drive it: by the command, and over HTTP."""

import os
import resource
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

from iconoid.services.installation import Installation
from iconoid.settings import Settings

KEY = "benchmark"


class Cost(NamedTuple):
    wall: float  # seconds
    processor: float  # of the command and every process that it started


class Server(NamedTuple):
    client: httpx.Client
    process: psutil.Process

    def recognize(self, picture: bytes) -> list[dict]:
        return self.client.post("/v1/recognize", content=picture).raise_for_status().json()["landmarks"]

    def items(self, path: str) -> Iterator[dict]:
        page = {"next": "0"}
        while page["next"]:
            page = self.client.get(path, params={"cursor": page["next"]}).raise_for_status().json()
            yield from page["items"]

    def processor_seconds(self) -> float:
        return sum(self.process.cpu_times()[:4])


class Site:
    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder = folder
        self.environment = os.environ | {"ICONOID_DATA_DIR": str(folder), "ICONOID_ADMIN_KEY": KEY}
        self.environment |= {f"ICONOID_{name.upper()}": str(value) for name, value in settings.items()}

    def run(self, *arguments: object) -> Cost:
        start = time.perf_counter(), _children_seconds()
        done = subprocess.run(_command(*arguments), env=self.environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(done.stderr)
        return Cost(time.perf_counter() - start[0], _children_seconds() - start[1])

    def build(self, source: Path, *options: str) -> Cost:
        costs = self.run("import", source), self.run("build", *(f"--set={option}" for option in options))
        return Cost(*map(sum, zip(*costs, strict=True)))

    @contextmanager
    def serving(self, command: str = "serve") -> Iterator[Server]:
        """From when it answers queries."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = psutil.Popen(_command(command, "--port", port), env=self.environment, **quiet)
        headers = {"Authorization": f"Bearer {KEY}"}
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=120) as client:
                while not _ready(client):
                    if process.poll() is not None:
                        raise RuntimeError(f"iconoid {command} ended with status {process.returncode}")
                    time.sleep(0.05)
                yield Server(client, process)
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                process.wait()

    def installation(self) -> Installation:
        return Installation.open(Settings(data_dir=self.folder))


def _command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "iconoid", *map(str, arguments)]


def _ready(client: httpx.Client) -> bool:
    try:
        client.get("/readyz").raise_for_status()
    except httpx.ConnectError:
        return False
    return True


def _children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
