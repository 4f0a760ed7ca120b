"""The rate and memory of batch annotation, beside the rate of the engine alone on all cores.

python -m benchmarks.annotation PHOTOS [--pictures 240] [--times 4]

Each way annotates some queries once, and then several times over. The difference leaves out its start-up.
"""

import argparse
import csv
import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.labels import read_labels
from benchmarks.sites import Command, Site
from iconoid.services.recognizing import Recognition
from iconoid.settings import Settings

EMPTY_FILES = 100_000  # each is refused, so they show what a photo costs in memory besides its recognition


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the most that the command and its children held at once


def one_core_rate(site: Site, paths: list[Path]) -> float:
    """With the files in memory, and no output."""
    installation, pictures = site.open(), [path.read_bytes() for path in paths]
    recognition = Recognition(installation)
    recognition.recognize("default", pictures[0])
    start = time.perf_counter()
    for picture in pictures:
        recognition.recognize("default", picture)
    return len(pictures) / (time.perf_counter() - start)


def watched(command: Command, ended: Callable[[], object]) -> Cost:
    start, peak, process = time.perf_counter(), 0, psutil.Process(command.pid)
    while not ended():
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
        time.sleep(0.2)
    return Cost(time.perf_counter() - start, peak / 1e6)


def by_command(site: Site, library: Path) -> Cost:
    with site.start("annotate", library) as command:
        cost = watched(command, lambda: command.poll() is not None)
        assert command.returncode == 0, command.err
    return cost


def by_job(site: Site, ids: list[str]) -> Cost:
    with site.serve() as server:
        path = f"/v1/jobs/{server.ask('POST', '/v1/annotations', json={'photos': ids})['id']}"
        cost = watched(server.command, lambda: server.ask("GET", path)["finished"])
        assert server.ask("GET", path)["report"]["refused"] == 0
    return cost


def main(folder: Path, pictures: int, times: int) -> None:
    queries, cores = read_labels(folder, "queries"), Settings().cores
    paths = [query.path for query in queries[:: max(1, len(queries) // pictures)][:pictures]]
    with tempfile.TemporaryDirectory() as scratch:
        site, library = Site(Path(scratch)), Path(scratch, "library")
        site.build(folder / "collection.csv")
        ids = [f"{copy}/{path.name}" for copy in range(times) for path in paths]
        for id, path in zip(ids, paths * times, strict=True):
            (library / id).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, library / id)
        with (library / "photos.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("file", "id", "private"), *((id, id, True) for id in ids)])
        site.run("import", library / "photos.csv")

        with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn")) as processes:
            engine = sum(processes.map(one_core_rate, [site] * cores, [paths] * cores))
        print(f"The engine alone, one process on each of {cores} cores: {engine:.1f} photos a second\n")
        print(f"| | photos a second | of the engine's | start-up, s | MB, {len(paths)} photos | MB, {len(ids)} |")
        print("|---" * 6 + "|")
        for name, few, many in (
            ("`iconoid annotate`", by_command(site, library / "0"), by_command(site, library)),
            ("a job", by_job(site, ids[: len(paths)]), by_job(site, ids)),
        ):
            rate = (len(ids) - len(paths)) / (many.seconds - few.seconds)
            figures = f"{rate:.1f} | {rate / engine:.0%} | {few.seconds - len(paths) / rate:.1f}"
            print(f"| {name} | {figures} | {few.megabytes:.0f} | {many.megabytes:.0f} |", flush=True)

        for number in range(EMPTY_FILES):
            (empty := library / "0" / str(number // 1000)).mkdir(exist_ok=True)
            (empty / f"{number}.jpg").touch()
        print(
            f"\nThe command, with {EMPTY_FILES:,} empty files added: {by_command(site, library / '0').megabytes:.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pictures", type=int, default=240, help="over 50 a core, or the command uses threads")
    parser.add_argument("--times", type=int, default=4)
    main(**vars(parser.parse_args()))
