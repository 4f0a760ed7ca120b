"""Common landmark discovery on sets of 20 photos of one landmark and 20 others, beside the paper's baselines.

python -m benchmarks.common_landmark PHOTOS [--times]

With --times it prints only how long a server takes over one set.
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from benchmarks.labels import Labelled, read_labels
from benchmarks.sites import Site
from iconoid.demo.town import draw_town
from iconoid.discovery.common_landmark.phrases import Similarities, dominant_cluster, held_by
from iconoid.discovery.common_landmark.regions import Described
from iconoid.discovery.common_landmark.showings import Showing, showings
from iconoid.services.common_landmark import MethodName, method_named
from iconoid.services.model_files import network_file
from iconoid.settings import Settings
from iconoid.vision.boxes import agreement
from iconoid.vision.model import Model
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

LANDMARKS, SEEDS, HALF = 5, 3, 20
SITE = "petra"  # a label for several monuments, of which a right answer holds one; it stays out of the means
RATIO = 0.8  # Lowe's
THRESHOLDS = {"LF": 38, "VP": 0.06}  # the best on other landmarks


class Measures(NamedTuple):
    precision: float
    recall: float
    f: float


def f_measure(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision else 0.0


def measure(found: Iterable[int], relevant: Iterable[int]) -> Measures:
    found, relevant = set(found), set(relevant)
    precision, recall = len(found & relevant) / max(len(found), 1), len(found & relevant) / len(relevant)
    return Measures(precision, recall, f_measure(precision, recall))


def sets_of(folder: Path) -> Iterator[tuple[str, list[Labelled]]]:
    """Of the most photographed landmarks that the collection holds, and of SITE. Each is shuffled."""
    photos = read_labels(folder, "collection") + read_labels(folder, "queries")
    counts = Counter(name for each in photos if each.kind == "known" for name in each.landmarks)
    for number, (name, _) in enumerate(counts.most_common(LANDMARKS + 1)):
        pools = [each for each in photos if name in each.landmarks], [e for e in photos if name not in e.allowed]
        for seed in range(SEEDS):
            rng = np.random.default_rng([seed, number])
            chosen = [pool[row] for pool in pools for row in rng.choice(len(pool), HALF, replace=False)]
            yield name, [chosen[row] for row in rng.permutation(len(chosen))]


def describe(name: MethodName, model: Model, picture: bytes) -> object:
    return method_named(name).describe(decode(picture, WORKING_AREA).pixels, model)


def search(name: MethodName, pictures: Sequence[object]) -> dict[int, Showing]:
    """Among pictures that the method has described."""
    method = method_named(name)
    compared = [each for number in range(len(pictures)) for each in method.compare(pictures, number)]
    return showings(method.conclude(pictures, compared))


def baseline_similarities(pictures: Sequence[Described]) -> dict[str, list[Similarities]]:
    """LF counts two pictures' SIFT matches. VP takes their share of two subimages' keypoints, and grows nothing."""
    held = [held_by(each.phrases, each.keypoints.points) for each in pictures]
    counts = [np.maximum(each.sum(axis=1), 50) for each in held]  # or one match between two bare skies would win
    found: dict[str, list[Similarities]] = {"LF": [], "VP": []}
    for a, b in combinations([n for n, each in enumerate(pictures) if len(each.keypoints.points)], 2):
        cosines = pictures[a].keypoints.descriptors @ pictures[b].keypoints.descriptors.T
        rows, j = np.arange(len(cosines)), cosines.argmax(axis=1)
        nearest, cosines[rows, j] = 1 - cosines[rows, j], -1
        i = np.flatnonzero(nearest < RATIO**2 * (1 - cosines.max(axis=1)))
        i = i[np.unique(j[i], return_index=True)[1]]
        shared = held[a][:, i] @ held[b][:, j[i]].T
        found["LF"].append(Similarities(a, b, np.array([[len(i)]])))
        found["VP"].append(Similarities(a, b, shared / np.sqrt(np.outer(counts[a], counts[b]))))
    return found


def clustered(similarities: Sequence[Similarities], threshold: float) -> set[int]:
    return {end for n in dominant_cluster(similarities, threshold, threshold) for end in similarities[n][:2]}


def answers(paths: Sequence[Path], described: Callable[[MethodName, Path], object]) -> dict[str, Iterable[int]]:
    found = {f"`{name}`": search(name, [described(name, path) for path in paths]) for name in get_args(MethodName)}
    baselines = baseline_similarities([described("regions", path) for path in paths])
    return found | {name: clustered(each, THRESHOLDS[name]) for name, each in baselines.items()}


def quality(folder: Path, model: Model) -> None:
    described = cache(lambda name, path: describe(name, model, path.read_bytes()))
    results: dict[str, dict[str, list[Measures]]] = {}
    for name, photos in sets_of(folder):
        relevant = [place for place, each in enumerate(photos) if name in each.landmarks]
        for method, found in answers([each.path for each in photos], described).items():
            results.setdefault(method, {}).setdefault(name, []).append(measure(found, relevant))
    names = [name for name in results["LF"] if name != SITE]
    header = ["method", *map(str.title, names), "mean F", "precision", "recall", SITE.title()]
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for method, by_name in results.items():
        means = np.mean([by_name[name] for name in names], axis=1)
        precision, recall, f = means.mean(axis=0)
        values = [*means[:, 2], f, precision, recall, np.mean([each.f for each in by_name[SITE]])]
        print(f"| {method} | {' | '.join(f'{value:.3f}' for value in values)} |")


def boxes(model: Model) -> None:
    """Eight views of each building of a drawn town, among six pictures of nothing."""
    town = draw_town(seed=1)
    for name in get_args(MethodName):
        described, overlaps = cache(partial(describe, name, model)), []
        for building in town.buildings:
            shots = [shot for shot in town.photos if shot.shows.keys() == {building.name} and not shot.detail][:8]
            found = search(name, [described(shot.jpeg) for shot in shots + town.strangers[-6:]])
            for place, shot in enumerate(shots):
                box = found[place].box * np.tile(shot.size, 2) if place in found else np.zeros(4)
                overlaps.append(agreement(box, np.array(shot.shows[building.name])))
        print(f"`{name}`: IoU {np.mean(overlaps):.2f} on average, and {min(overlaps):.2f} at least, of {len(overlaps)}")


def times(folder: Path) -> None:
    files = [("images", (each.path.name, each.path.read_bytes())) for each in next(sets_of(folder))[1]]
    print(f"| method | {len(files)} photos, s | processor, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, Site(Path(scratch)).serve() as server:
        for method in get_args(MethodName):
            for _ in range(2):  # the first loads the model and the kernels
                start, used = time.perf_counter(), server.processor_seconds()
                server.ask("POST", "/v1/common-landmark", files=files, data={"method": method})
            print(f"| `{method}` | {time.perf_counter() - start:.1f} | {server.processor_seconds() - used:.1f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--times", action="store_true")
    arguments = parser.parse_args()
    if arguments.times:
        times(arguments.folder)
    else:
        quality(arguments.folder, model := Model(network_file(Settings()).read_bytes()))
        boxes(model)
