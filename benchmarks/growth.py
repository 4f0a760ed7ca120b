"""How the time and memory of each stage of a build grow, from a small simulated city to larger ones.

python -m benchmarks.growth [PHOTOS ...]

The stages are real, and so are the database and the storage. There are no pictures: embeddings are simulated, and so is
what comparing two views gives. Those tasks cost the same for each photo or pair, so they are counted and not timed.
"""

import gc
import sys
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from sqlalchemy import select, update

from benchmarks.simulated_builds import Simulation
from benchmarks.simulated_city import City, matches_among, simulate_city
from benchmarks.stages import Cost, measured
from benchmarks.tables import print_table
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import batches, insert_new
from iconoid.catalog.tables.features import pairs, views
from iconoid.services.build import matching, zooming
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.build.stages import STAGES
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.settings import Settings
from iconoid.sources.metadata import Metadata
from iconoid.vision.evidence import EVIDENCE, pack_evidence
from iconoid.vision.features import unit
from iconoid.vision.magnifier import MagnifierOptions
from iconoid.vision.model import WIDTH
from iconoid.vision.packing import HEAD_BYTES

PAIR_SECONDS = 0.002  # less than comparing two real views takes, so that it hides no growth
IDLE = "words", "references"  # stages that find nothing to do in these builds


def embeddings_of(city: City, rng: np.random.Generator) -> np.ndarray:
    """Cosines are about 0.8 within a view, 0.6 within a landmark, and 0.25 between strangers."""

    def directions(labels: np.ndarray) -> np.ndarray:
        labels = np.unique(np.where(labels < 0, -1 - np.arange(len(labels)), labels), return_inverse=True)[1]
        return unit(rng.standard_normal((labels.max() + 1, WIDTH), np.float32))[labels]

    alone = np.full(len(city.owners), -1)
    shares = (alone * 0, 0.25), (city.landmarks, 0.35), (city.views, 0.2), (alone, 0.2)
    return unit(sum(directions(labels) * share**0.5 for labels, share in shares))


def add_photos(installation: Installation, city: City, rng: np.random.Generator) -> None:
    Simulation(installation).add(
        Metadata(tags=("paris", f"hall {landmark}" if landmark >= 0 else f"party {owner}"), owner=str(owner))
        for landmark, owner in zip(city.landmarks.tolist(), city.owners.tolist(), strict=True)
    )
    heads = np.zeros((len(city.owners), HEAD_BYTES), np.uint8)
    heads[:, :4] = np.float32([1]).view(np.uint8)  # square views
    heads[:, -2 * WIDTH :] = embeddings_of(city, rng).astype("<f2").view(np.uint8)
    with installation.database.write() as connection:
        installation.storage.put(connection.scalar(select(views.c.shard)), heads.tobytes())
        connection.execute(update(views).values(offset=(views.c.number - 1) * HEAD_BYTES))


def store_comparisons(installation: Installation, city: City, numbers: np.ndarray, fingerprint: str, **limits) -> None:
    photos, evidence = numbers - 1, np.zeros(len(numbers), EVIDENCE)
    first, second = city.landmarks[photos].T
    same = np.flatnonzero((first == second) & (first >= 0))
    rng = np.random.default_rng(0)
    matched, boxes, homographies = matches_among(city.frames, city.subjects, photos[same], rng, **limits)
    evidence["cosine"] = 0.5
    for name, values in ("strength", 50), ("box", boxes), ("homography", homographies):
        evidence["exact"][name][same[matched]] = values
    common = {"collection": DEFAULT, "fingerprint": fingerprint}
    rows = [
        common | {"first": a, "second": b, "evidence": pack_evidence(each)}
        for (a, b), each in zip(numbers.tolist(), evidence, strict=True)
    ]
    with installation.database.write() as connection:
        insert_new(connection, pairs, rows)


def build(photos: int, data: Path) -> tuple[dict[str, list[Cost]], dict[str, int]]:
    """By stage: the cost of each task that was run, and the number of pairs that were not really compared."""
    rng, installation = np.random.default_rng(0), Installation.open(Settings(data_dir=data))
    add_photos(installation, city := simulate_city(photos, rng), rng)
    gc.freeze()  # or a pass over the libraries' objects would add 0.2 s to any stage at random
    job, costs, compared = start_build(installation, DEFAULT, BuildOptions()), defaultdict(list), {}

    def run(task, work):
        result = task(Assignment(installation, DEFAULT, job.id, job.subject, {}, work))
        with installation.database.write() as connection:
            result.record(connection)
        return [each.payload for each in result.more]

    for name, stage in STAGES.items():
        works, cost = measured(run, stage.begin, None)
        costs[name].append(cost)
        if name in ("matching", "linking"):
            numbers = [pair for work in works for pair in zip(*work, strict=True)]
            fingerprint, limits = matching.pairs_fingerprint(), {}
        elif name in ("zooming", "confirming"):
            numbers = [(wide, each) for work in works for wide, _, others in work for each in others]
            fingerprint, limits = zooming.pairs_fingerprint(), {"zoom": MagnifierOptions.max_zoom}
        else:
            costs[name] += [measured(run, stage.work, work)[1] for work in works]
            continue
        for batch in batches(numbers, 100_000):
            store_comparisons(installation, city, np.array(batch), fingerprint, **limits)
        compared[name] = len(numbers)
    return costs, compared


def main(sizes: list[int]) -> None:
    runs = []
    for size in 1000, *sizes:  # the first loads the kernels, whose fixed cost would flatter the ratios
        with tempfile.TemporaryDirectory() as data:
            runs.append(build(size, Path(data)))

    def ratios(values: list[float]) -> str:
        return ", ".join(f"{more / less:.1f}" for less, more in pairwise(values))

    rows = []
    for name in (name for name in STAGES if name not in IDLE):
        seconds = [sum(cost.seconds for cost in costs[name]) for costs, _ in runs[1:]]
        added = [max(1, *(cost.added / 1e6 for cost in costs[name])) for costs, _ in runs[1:]]
        comparing = [PAIR_SECONDS * compared.get(name, 0) for _, compared in runs[1:]]
        whole = ratios(np.add(seconds, comparing)) if any(comparing) else ""
        times, memory = [f"{each:.2f}" for each in seconds], [f"{each:,.0f}" for each in added]
        rows.append([f"`{name}`", *times, ratios(seconds), whole, *memory, ratios(added)])
    seconds, megabytes = ([f"{measure}, {size:,}" for size in sizes] for measure in ("seconds", "MB"))
    print_table("stage", *seconds, "ratios", "with its comparisons", *megabytes, "ratios", rows=rows)


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or [5000, 50_000])
