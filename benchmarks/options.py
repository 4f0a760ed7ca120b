"""Every method that is a build option, on labelled photos, beside the figure that Weyand (2016) gives for it.

python -m benchmarks.options PHOTOS [--data FOLDER] [--only TEXT] [--every N]

Each engine has a process and a data folder of its own. A query's features, and its keypoint match with any one photo,
are made once for all of that engine's builds, so the table has no times.
"""

import argparse
import hashlib
import multiprocessing
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.labels import read_labels
from benchmarks.sites import Site
from benchmarks.stages import build_here
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.photos import photos_of
from iconoid.recognition.evaluation import Evaluation, Figures, Trial
from iconoid.services.build.options import BuildOptions, parse_options
from iconoid.services.evaluation.examiner import Examiner
from iconoid.services.evaluation.tables import percent
from iconoid.services.landmarks import Catalogs
from iconoid.validation import assignments
from iconoid.vision import features
from iconoid.vision.model import Model
from iconoid.vision.overlays import screening
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

# As the thesis runs them: scorings without compaction, and compactions with voting. Its good-1, ok-1, good-3 and ok-3:
SCORINGS = {
    "center": (39.60, 45.56, 42.99, 46.03),
    "size": (57.11, 73.32, 66.42, 76.26),
    "voting": (59.42, 76.00, 69.80, 77.64),
    "best-match": (60.40, 75.39, 67.26, 77.10),
    "overlap": (63.71, 75.93, 71.78, 77.13),
}
THESIS = {
    "": "",
    "compaction=none": "",
    **{f"compaction=none scoring={name}": " / ".join(f"{each:.1f}" for each in row) for name, row in SCORINGS.items()},
    "scoring=voting compaction=cover": "",
    "scoring=voting compaction=complete-link": "keeps nearly all, and loses little",
    "scoring=voting compaction=kvq": "",
    "scoring=voting compaction=kvq compaction_inliers=50": "keeps about 40%; good-1 60.9",
    "scoring=voting compaction=dominating-set": "",
    "scoring=voting compaction=dominating-set compaction_inliers=50": "as KVQ",
    "scoring=voting compaction=fine-iconoids": "below random, on buildings",
    "scoring=voting compaction=random": "the baseline",
    "discovery=spectral": "slightly ahead of the hybrid",
    "discovery=min-hash": "purity 51.9, recall 97.1",
    "discovery=hybrid": "nearly as spectral, in half the time",
    "seeds=random": "10x the components of min-hash, a tenth the size",
    "seeds=min-hash": "favours large clusters",
    "engine=words": "its own engine; plain retrieval has good-1 92.7",
    **{f"engine=words ranking={name}": "" for name in ("brute-vote", "ransac")},
    **{f"engine=words descriptor_filter={name}": "" for name in ("findit", "mssc", "lpp-svm")},
}
SEARCHED = ("", "engine=words")  # the others search for similar photos as one of these does


class Row(NamedTuple):
    figures: Figures
    purity: float | None
    recall: float | None
    size: dict[str, int]


def options_in(settings: str) -> BuildOptions:
    return parse_options(assignments(settings.split(), "option"))


@contextmanager
def sharing_work() -> Iterator[None]:
    """Until it ends, the dear steps of a query are done once for the same input."""

    def key_of(argument: object) -> object:
        array = argument.points if isinstance(argument, features.Keypoints) else argument
        return (array.shape, hash(array.tobytes())) if isinstance(array, np.ndarray) else repr(argument)

    def remembering(function: Callable) -> Callable:
        results = {}

        def remembered(*arguments: object, **named: object) -> object:
            if (key := tuple(map(key_of, (*arguments, *named.values())))) not in results:
                results[key] = function(*arguments, **named)
            return results[key]

        return remembered

    with ExitStack() as stack:
        for owner, name in (Model, "tokens"), (features, "root_sift"), (screening, "align_keypoints"):
            stack.enter_context(patch.object(owner, name, remembering(getattr(owner, name))))
        yield


def measure(photos: Path, data: Path | None, every: int, variants: Sequence[str]) -> dict[str, Row]:
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        site = Site(Path(scratch), cores=1)
        if data:
            shutil.copytree(data, site.data)
        else:
            site.run("import", photos / "collection.csv")
        installation, own = site.open(), read_labels(photos, "collection")
        truths = {hashlib.sha256(each.path.read_bytes()).hexdigest(): each.truth for each in own}
        with installation.database.read() as connection:
            rows = connection.execute(photos_of(DEFAULT)).all()
        labels = {row.number: truths[row.sha256] for row in rows if truths[row.sha256].labelled}
        examiners, trials = {}, {}
        for settings in variants:
            build_here(installation, options=options_in(settings))
            build = Catalogs(installation).current(DEFAULT).build
            examiners[settings] = Examiner(installation, DEFAULT, build, labels)
            clusters = examiners[settings].clusters()
            trials[settings] = [Trial(truth, True, [], cluster=clusters.get(photo)) for photo, truth in labels.items()]
        for query in read_labels(photos, "queries")[::every]:
            pixels = decode(query.path.read_bytes(), WORKING_AREA).pixels
            with sharing_work():
                for settings, examiner in examiners.items():
                    precision = examiner.examine(pixels, query.truth, None).precision if settings in SEARCHED else None
                    trials[settings].append(examiner.ask(pixels, query.truth)._replace(precision=precision))
        evaluations = {settings: Evaluation(each) for settings, each in trials.items()}
        return {
            settings: Row(each.figures(own=False), each.purity, each.recall, examiners[settings].size())
            for settings, each in evaluations.items()
        }


def print_table(rows: dict[str, Row]) -> None:
    print("| options | good-1 / ok-1 / good-3 / ok-3 | wrong | false | mAP | purity | recall | views | MB | thesis |")
    print("|---" * 10 + "|")
    for settings in filter(rows.__contains__, THESIS):
        found, purity, recall, size = rows[settings]
        cells = [
            " ".join(f"`{each}`" for each in settings.split()) or "defaults",
            " / ".join(f"{100 * each:.1f}" for each in (found.good_1, found.ok_1, found.good_3, found.ok_3)),
            found.wrong_names,
            found.false_names,
            *((percent(each) or "").rstrip("%") for each in (found.mean_average_precision, purity, recall)),
            size["indexed_views"],
            f"{size['index_bytes'] / 1e6:.1f}",
            THESIS[settings],
        ]
        print("|", " | ".join(map(str, cells)), "|")
    print(f"\nWrong names are among {found.known} photos of landmarks, and false ones among {found.strangers} others.")


def print_rankings(rows: dict[str, Row]) -> None:
    def ours(prefix: str, figure: Callable[[Row], float]) -> str:
        names = {each: each.removeprefix(prefix) for each in rows if each.startswith(prefix)}
        return ranking({name: figure(rows[each]) for each, name in names.items() if " " not in name})

    scorings = ranking({name: figures[0] for name, figures in SCORINGS.items()})
    compactions = "`kvq` = `dominating-set`; `random` > `fine-iconoids` on buildings"
    print("\n| methods | the thesis | here |\n|---|---|---|")
    for title, thesis, prefix, figure in (
        ("scorings, by good-1", scorings, "compaction=none scoring=", lambda row: row.figures.good_1),
        ("compactions, by good-1", compactions, "scoring=voting compaction=", lambda row: row.figures.good_1),
        ("discovery, by purity", "`spectral` and `hybrid` > `min-hash`", "discovery=", lambda row: row.purity),
    ):
        print(f"| {title} | {thesis} | {ours(prefix, figure)} |")


def ranking(figures: dict[str, float]) -> str:
    levels = sorted(set(figures.values()), reverse=True)
    return " > ".join(" = ".join(f"`{name}`" for name in figures if figures[name] == level) for level in levels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--data", type=Path, help="holds the collection, and any features and pairs; it is copied")
    parser.add_argument("--only", action="append", help="the rows whose options have this text")
    parser.add_argument("--every", type=int, default=1, help="take one query in so many")
    arguments, by_engine = parser.parse_args(), {}
    for settings in THESIS:
        if any(text in (settings or "defaults") for text in arguments.only or [""]):
            by_engine.setdefault(options_in(settings).engine, []).append(settings)
    work = partial(measure, arguments.photos, arguments.data, arguments.every)
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as processes:
        rows = {name: row for some in processes.map(work, by_engine.values()) for name, row in some.items()}
    print_table(rows)
    print_rankings(rows)


if __name__ == "__main__":
    main()
