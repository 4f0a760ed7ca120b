"""Discovery on a simulated graph shaped like Paris 500k, and on one a tenth its size, by two worker processes.

python -m benchmarks.paris FOLDER [PHOTOS ...]

The graphs are simulated once, and kept in the folder: 0.9 GB at full size.
"""

import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.simulated_builds import Simulation
from benchmarks.simulated_city import PHOTOS, City, simulate_city, simulate_graph
from benchmarks.stages import Cost, measured, warm_up
from benchmarks.tables import print_table
from iconoid.catalog.collections import DEFAULT
from iconoid.discovery.graph import components
from iconoid.services.build import state
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.build.stages import STAGES
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.sources.metadata import Metadata

WORKERS = 2
LARGE = 100  # photos of a view whose Iconoid's place is judged


def prepared(folder: Path, photos: int) -> tuple[City, Path]:
    city, file = simulate_city(photos, np.random.default_rng(0)), folder / f"graph-{photos}.npz"
    if not file.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(draft := file.with_name("draft.npz"), **vars(simulate_graph(city, np.random.default_rng(1))))
        draft.rename(file)
    return city, file


def discover(city: City, graph: Path, data: Path) -> tuple[list[state.Discovered], dict[str, str]]:
    """By a build's own stages, from the saved graph to the saved landmarks."""
    installation = Installation.open(Settings(data_dir=data))
    Simulation(installation).add([Metadata()])
    build = Assignment(installation, DEFAULT, "", start_build(installation, DEFAULT, BuildOptions()).subject, {}, None)
    numbers, ones = np.arange(len(city.owners)), np.ones(len(city.owners), np.int64)
    nodes = state.Nodes(numbers, np.float32(ones), numbers, city.owners, np.zeros(len(numbers), state.PHOTO_TILE), ones)
    state.save_arrays(build, state.NODES, vars(nodes))
    shutil.copy(graph, Path(installation.storage_place, state.key_of(build, state.GRAPH)))
    warm_up()  # or the workers would compile the kernels
    costs, start = [], time.perf_counter()
    with ProcessPoolExecutor(WORKERS, multiprocessing.get_context("spawn"), warm_up) as pool:
        for stage in "iconoids", "landmarks":
            works, *cost = pool.submit(_task, data, build.subject, stage, None).result()
            tasks = [pool.submit(_task, data, build.subject, stage, work.payload) for work in works]
            costs += [cost, *(task.result()[1:] for task in tasks)]
    peaks = [max(cost.peak for cost, own in costs if own == worker) for worker in {worker for _, worker in costs}]
    return state.load_discovered(build), {
        "seconds on the clock, with the workers' start-up": f"{time.perf_counter() - start:.0f}",
        "processor seconds in tasks": f"{sum(cost.seconds for cost, _ in costs):.1f}",
        "GB: the workers' peaks, added up": f"{sum(peaks) / 1e9:.2f}",
        "GB that the largest task adds": f"{max(cost.added for cost, _ in costs) / 1e9:.2f}",
    }


def _task(data: Path, build: str, stage: str, work) -> tuple[list, Cost, int]:
    run = STAGES[stage].begin if work is None else STAGES[stage].work
    result, cost = measured(run, Assignment(Installation(Settings(data_dir=data)), DEFAULT, "", build, {}, work))
    return result.more, cost, os.getpid()


def shape_of(city: City, ends: np.ndarray) -> dict[str, str]:
    valence, sizes = np.bincount(ends.ravel()), np.bincount(components(ends, len(city.owners)))
    return {
        "matches": f"{len(ends):,}",
        "photos with a match": f"{np.count_nonzero(valence):,}",
        "most matches of one photo": f"{valence.max():,}",
        "photos in the largest component": f"{sizes.max():,}",
    }


def judge(city: City, ends: np.ndarray, landmarks: list[state.Discovered]) -> dict[str, str]:
    """A planted view is found if one of its own photos is an Iconoid. Only views that have a match count."""
    iconoids = np.array([cluster[0] for landmark in landmarks for cluster in landmark.clusters])
    sides = city.views[ends]
    planted = np.unique(sides[(sides[:, 0] == sides[:, 1]) & (sides[:, 0] >= 0), 0])
    large = np.flatnonzero(np.bincount(city.views[city.views >= 0]) >= LARGE)
    own = iconoids[city.views[iconoids] >= 0]
    frames, aims = city.frames[own], city.planted[city.views[own]]
    shared = (np.minimum(frames, aims)[:, 2:] - np.maximum(frames, aims)[:, :2]).clip(0).prod(axis=1)
    overlaps = np.zeros(len(city.planted))
    np.maximum.at(
        overlaps, city.views[own], shared / np.maximum(*(box[:, 2] - box[:, 0] for box in (frames, aims))) ** 2
    )
    members = np.unique(np.concatenate([landmark.members["node"] for landmark in landmarks]))
    return {
        "planted views that got an Iconoid": f"{np.isin(planted, city.views[iconoids]).sum():,} of {len(planted):,}",
        f"of those with {LARGE} photos or more": f"{np.count_nonzero(overlaps[large])} of {len(large)}",
        "its overlap with such a view: median, least": f"{np.median(overlaps[large]):.0%}, {overlaps[large].min():.0%}",
        "Iconoids in all": f"{len(iconoids):,}",
        "landmarks found, and planted": f"{len(landmarks):,}, {len(set(city.landmarks[ends[:, 0]].tolist())):,}",
        "photos in a landmark": f"{len(members):,}",
    }


def main(folder: Path, sizes: list[int]) -> None:
    columns = []
    for photos in sizes:
        city, file = prepared(folder, photos)
        with tempfile.TemporaryDirectory(dir=folder) as data:
            landmarks, costs = discover(city, file, Path(data))
        ends = np.load(file)["ends"]
        columns.append(shape_of(city, ends) | judge(city, ends, landmarks) | costs)
    rows = ([row, *(column[row] for column in columns)] for row in columns[0])
    print_table("simulated photos", *(f"{photos:,}" for photos in sizes), rows=rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]), [int(each) for each in sys.argv[2:]] or [PHOTOS // 10, PHOTOS])
