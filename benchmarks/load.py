"""The server under load, on large pictures, during a build and at its start. It needs two idle cores, and Linux.

python -m benchmarks.load PHOTOS DATA [--pictures FOLDER] [--every 4]

DATA is a data folder in which PHOTOS are imported and built. It is copied, not changed.
"""

import argparse
import http.client
import io
import math
import os
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import cycle
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image

from benchmarks.labels import Labelled, read_labels
from benchmarks.sites import ADMIN_KEY, Client, Site

CONNECTIONS, ROUNDS = 6, 3
FORMS = {  # the options of each, and how many scenes of each kind
    "JPEG": ({"format": "JPEG", "quality": 92}, 10),
    "progressive JPEG": ({"format": "JPEG", "quality": 92, "progressive": True}, 10),
    "HEIC": ({"format": "HEIF", "quality": 40, "thumbnails": [320], "enc_params": {"preset": "ultrafast"}}, 3),
}

Row = tuple[str, str]


def seconds_of(api: Client, picture: bytes) -> float:
    start = time.perf_counter()
    api.recognize(picture)
    return time.perf_counter() - start


def queries_a_second(api: Client, pictures: list[bytes]) -> float:
    """By http.client, since the client shares the server's cores and httpx would take a noticeable part of them."""
    waiting = iter(pictures)

    def ask(_: int) -> None:
        with closing(http.client.HTTPConnection(api.base_url.host, api.base_url.port)) as connection:
            for picture in waiting:
                connection.request("POST", "/v1/recognize", picture, {"Authorization": f"Bearer {ADMIN_KEY}"})
                assert b'"landmarks"' in (reply := connection.getresponse().read()), reply

    start = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as threads:
        list(threads.map(ask, range(CONNECTIONS)))
    return len(pictures) / (time.perf_counter() - start)


def scaling(site: Site, pictures: list[bytes]) -> Iterator[Row]:
    """The two servers take turns, so that a change in the machine's speed meets both."""
    everything = os.sched_getaffinity(0)
    rates: dict[tuple[int, ...], list[float]] = {tuple(sorted(everything)[:count]): [] for count in (1, 2)}
    with ExitStack() as stack:
        servers = {
            cores: stack.enter_context(site.serve(under=("taskset", "-c", ",".join(map(str, cores)))))
            for cores in rates
        }
        stack.callback(os.sched_setaffinity, 0, everything)
        for _ in range(1 + ROUNDS):  # the first warms up
            for cores, api in servers.items():
                os.sched_setaffinity(0, cores)
                rates[cores].append(queries_a_second(api, pictures))
    one, two = (statistics.median(each[1:]) for each in rates.values())
    yield "queries a second, on one core and on two", f"{one:.1f} and {two:.1f}: {two / one:.2f}x"


def enlarged(query: Labelled, form: str, folder: Path) -> bytes:
    """To 12 megapixels, with a sensor's grain, without which the file would be a third of a real one's size."""
    if not (path := folder / f"{query.path.stem}.{form}").exists():
        image = Image.open(query.path).convert("RGB")
        scale = math.sqrt(4032 * 3024 / (image.width * image.height))
        pixels = np.asarray(
            image.resize([2 * round(side * scale / 2) for side in image.size], Image.Resampling.BICUBIC)
        )
        grain = np.random.default_rng(0).integers(-6, 7, (*pixels.shape[:2], 1), np.int16)
        pillow_heif.register_heif_opener()
        Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), **FORMS[form][0])
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(file.getvalue())
    return path.read_bytes()


def large_pictures(api: Client, queries: list[Labelled], folder: Path) -> Iterator[Row]:
    known, others = ([each for each in queries if (each.kind == "known") == wanted] for wanted in (True, False))
    for form, (_, count) in FORMS.items():
        parts = {" of a known landmark": known[:count], " of anything else": others[:count]}
        for part, scenes in (parts if form == "HEIC" else {"": known[:count] + others[:count]}).items():
            pairs = [(each.path.read_bytes(), enlarged(each, form, folder)) for each in scenes]
            times = [[[seconds_of(api, picture) for picture in pair] for pair in pairs] for _ in range(ROUNDS)]
            small, large = 1000 * np.median(times, axis=0).mean(axis=0)
            megabytes = statistics.mean(len(pair[1]) for pair in pairs) / 1e6
            name = f"a 12-megapixel {form}{part} ({megabytes:.1f} MB), and the same at 800 px"
            yield name, f"{large:.0f} and {small:.0f} ms: {large / small:.2f}x"


def during_a_build(api: Client, pictures: list[bytes], photos: list[Labelled]) -> Iterator[Row]:
    """Of another collection, so that it starts from nothing. One query follows another."""
    with api.in_new_collection() as other:
        for photo in photos:
            other.upload(photo.path.read_bytes())
        idle = {picture: seconds_of(api, picture) for picture in pictures}
        job, times = other.ask("POST", "/v1/builds"), []
        for picture in cycle(pictures):
            times.append((seconds_of(api, picture), idle[picture]))
            if len(times) % 10 == 0 and (job := other.ask("GET", f"/v1/jobs/{job['id']}"))["finished"]:
                break
    assert job["status"] == "succeeded", job
    busy, calm = 1000 * np.percentile(times, 95, axis=0)
    yield f"p95 of {len(times)} queries during a build, and idle", f"{busy:.0f} and {calm:.0f} ms: {busy / calm:.2f}x"


def starts(site: Site, picture: bytes) -> Iterator[Row]:
    def restart() -> float:
        start = time.perf_counter()
        with site.serve() as api:
            api.recognize(picture)
            return time.perf_counter() - start

    def show_help() -> float:
        with site.start("--help") as command:
            start = time.perf_counter()
            assert command.wait() == 0
            return time.perf_counter() - start

    yield "`iconoid --help`", f"{statistics.median(show_help() for _ in range(ROUNDS)):.2f} s"
    yield "from `iconoid serve` to the first answer", f"{statistics.median(restart() for _ in range(ROUNDS)):.1f} s"


def main(photos: Path, data: Path, pictures: Path | None, every: int) -> None:
    def show(rows: Iterator[Row]) -> None:
        for row in rows:
            print(f"| {' | '.join(row)} |", flush=True)

    queries = read_labels(photos, "queries")
    sample = [each.path.read_bytes() for each in queries[::every]]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(data, (site := Site(Path(scratch))).data)
        print("| what | measured |\n|---|---|")
        show(scaling(site, sample))
        show(starts(site, sample[0]))
        with site.serve() as api:
            show(large_pictures(api, queries, pictures or Path(scratch)))
            show(during_a_build(api, sample, read_labels(photos, "collection")[::every]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder that keeps the large pictures, which are slow to make")
    parser.add_argument("--every", type=int, default=4, help="use only one query, and one photo, in this many")
    main(**vars(parser.parse_args()))
