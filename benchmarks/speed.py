"""Processor time beside COLMAP's, one thread each, in one run.

python -m benchmarks.speed PHOTOS
"""

import sys
import tempfile
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.colmap import colmap_cost
from benchmarks.labels import Labelled, read_labels
from benchmarks.sites import Site
from iconoid.vision.features import aspect_of, grid_of
from iconoid.vision.model import Model
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA
from training.fitting import load_model

EVERY = 20  # COLMAP's default setting is timed on every 20th photo, since all would take over half an hour


def floor(model: Model, photos: list[Labelled]) -> float:
    """Seconds a photo for decoding it and one pass of the model, which no cascade can spare."""
    files, start = [photo.path.read_bytes() for photo in photos], time.process_time()
    with threadpool_limits(1):
        for data in files:
            pixels = decode.__wrapped__(data, WORKING_AREA).pixels  # in this process
            model.tokens(pixels, *grid_of(aspect_of(pixels)))
    return (time.process_time() - start) / len(files)


def main(folder: Path) -> None:
    photos, queries = read_labels(folder, "collection"), read_labels(folder, "queries")
    least = floor(load_model(), queries[::3])  # which also prepares the model, as part of installing
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch), cores=1)
        building = site.build(folder / "collection.csv").processor / len(photos)
        with site.serve() as server:
            for query in queries:
                server.recognize(query.path.read_bytes())
            answering = server.processor_seconds() / len(queries)
    fastest, default = colmap_cost(folder, first_octave=0), colmap_cost(folder, first_octave=-1, every=EVERY)
    for name, costs in ("first_octave=0", fastest), ("default", default):
        steps = ", ".join(f"{step} {cost * 1000:.0f}" for step, cost in costs._asdict().items())
        print(f"COLMAP, {name}: {sum(costs) * 1000:.0f} ms a photo ({steps})")
    print(f"the floor: {least * 1000:.0f} ms\n")
    print(
        "| | ms a photo | against COLMAP's fastest | against its default | the floor's share |\n|---|---|---|---|---|"
    )
    for name, ours in (f"import and build, {len(photos)} photos", building), (f"{len(queries)} queries", answering):
        ratios = f"{sum(fastest) / ours:.1f}x | {sum(default) / ours:.0f}x | {least / ours:.0%}"
        print(f"| {name} | {ours * 1000:.0f} | {ratios} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
