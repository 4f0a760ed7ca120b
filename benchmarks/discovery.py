"""How whole and how pure the discovered landmarks are, when the photos come without their tags.

python -m benchmarks.discovery PHOTOS [DATA]

It also compares Iconoids with valence iconics, and transitive propagation with the simple scheme. DATA is a data folder
in which the photos are built already.
"""

import hashlib
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.labels import Labelled, read_labels
from benchmarks.rivals import print_rivals
from benchmarks.sites import Client, Site
from iconoid.recognition.measures import Recovery, recoveries

MIN_PHOTOS = 10  # labelled ones, for a landmark to be judged


def members_of(server: Client, folder: Path) -> dict[str, list[Labelled]]:
    """Each discovered landmark's photos, with their labels."""
    labels = {hashlib.sha256(each.path.read_bytes()).hexdigest(): each for each in read_labels(folder, "collection")}
    return {
        landmark["id"]: [labels[photo["sha256"]] for photo in server.items(f"/v1/landmarks/{landmark['id']}/photos")]
        for landmark in server.items("/v1/landmarks")
    }


def recovery(server: Client, folder: Path) -> dict[str, Recovery]:
    """By label, most photographed first."""
    clusters = [[each.truth for each in photos] for photos in members_of(server, folder).values()]
    return recoveries(clusters, (each.truth for each in read_labels(folder, "collection")))


def averages(found: dict[str, Recovery]) -> tuple[float, float]:
    """Coverage and purity."""
    judged = [each for each in found.values() if each.photos >= MIN_PHOTOS]
    return mean(each.coverage for each in judged), mean(each.purity for each in judged)


def main(folder: Path, data: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        if data:
            shutil.copytree(data, site.data, dirs_exist_ok=True)
        else:
            site.build(folder / "collection")
        with site.serve() as server:
            print_recovery(recovery(server, folder))
        print_rivals(site.open())


def print_recovery(found: dict[str, Recovery]) -> None:
    print("| label | photos | landmark | coverage | purity |\n|---|---|---|---|---|")
    for name, each in found.items():
        print(f"| {name} | {each.photos} | {each.cluster} | {each.coverage:.0%} | {each.purity:.2f} |")
    print("with {} or more photos: coverage {:.1%}, purity {:.3f}".format(MIN_PHOTOS, *averages(found)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
