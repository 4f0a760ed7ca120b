"""What it costs to add 1% more photos, and whether the landmarks are those of a build from nothing.

python -m benchmarks.incremental PHOTOS
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.manifests import collection_of, members, write_photos
from benchmarks.sites import Site
from benchmarks.stages import build_here

ADDITIONS = 5


def landmarks_of(site: Site) -> dict[str, frozenset[str]]:
    with site.serve() as server:
        return {landmark: frozenset(photos) for landmark, photos in members(server).items()}


def main(folder: Path) -> None:
    photos = list(collection_of(folder))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        whole, grown = Site(scratch / "whole", cores=1), Site(scratch / "grown", cores=1)
        whole.run("import", write_photos(scratch / "all", photos))
        first = whole.run("build").processor
        grown.run(
            "import", write_photos(scratch / "most", (each for n, each in enumerate(photos) if n % 100 >= ADDITIONS))
        )
        installation = grown.open()
        stages = build_here(installation)  # which leaves this process as warm as a Celery worker
        print("a first build, seconds:", ", ".join(f"{stage} {cost:.2f}" for stage, cost in stages.items()))
        print("| added | `iconoid build` | on a running worker | ids lost |\n|---|---|---|---|")
        for step in range(ADDITIONS):
            before = landmarks_of(grown)
            grown.run("import", write_photos(scratch / f"more-{step}", photos[step::100]))
            command = grown.copy(scratch / f"copy-{step}").run("build").processor
            costs = build_here(installation)
            lost = len(before.keys() - landmarks_of(grown).keys())
            shares = f"{command / first:.1%} | {costs.total() / stages.total():.1%}"
            print(f"| {len(photos[step::100])} | {shares} | {lost} of {len(before)} |", flush=True)
        print("the last, seconds:", ", ".join(f"{stage} {cost:.2f}" for stage, cost in costs.items()))
        ours, theirs = (set(landmarks_of(site).values()) for site in (grown, whole))
        print(
            f"{len(ours & theirs)} of {len(ours)} landmarks have just the photos of one of a full build's {len(theirs)}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
