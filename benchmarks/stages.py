"""Builds in this process, to see what each stage costs."""

import ctypes
import re
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.simulated_city import simulate_city, simulate_graph
from iconoid.catalog.jobs import ACTIVE
from iconoid.catalog.tasks import free_tasks
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.installation import Installation
from iconoid.services.records import Records
from iconoid.services.tasks import run_task


class Cost(NamedTuple):
    seconds: float  # of processor time
    peak: int  # bytes that the process held
    added: int  # of those, beyond what it held before


def measured(function, *arguments):
    """Its result and its Cost. Only on Linux with glibc."""

    def memory(kind: str) -> int:
        return 1024 * int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1])

    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # starts the peak afresh
    before, start = memory("VmRSS"), time.process_time()
    result = function(*arguments)
    return result, Cost(time.process_time() - start, memory("VmHWM"), memory("VmHWM") - before)


def warm_up() -> None:
    """Loads discovery's kernels, whose fixed cost would flatter a ratio of two sizes."""
    from iconoid.discovery.landmarks import find_landmarks
    from iconoid.discovery.options import DiscoveryOptions

    city = simulate_city(1000, rng := np.random.default_rng(0))
    find_landmarks(simulate_graph(city, rng), city.owners, DiscoveryOptions())


def build_here(
    installation: Installation, collection: str = "default", options: BuildOptions | None = None
) -> Counter[str]:
    """Processor seconds, by stage."""
    job, seconds = start_build(installation, collection, options or BuildOptions()), Counter[str]()
    while job.status in ACTIVE:
        with installation.database.read() as connection:
            numbers = list(free_tasks(connection, 1))
        start = time.process_time()
        for number in numbers:
            run_task(installation, number)
        seconds[job.stage] += time.process_time() - start
        job = Records(installation, collection).job(job.id)
    if job.status != "succeeded":
        raise RuntimeError(job.error)
    return seconds
