"""Queries, lists, edits and a restart at a million simulated photos, beside the real site that they surround.

python -m benchmarks.million prepare REAL_DATA_DIR FOLDER [--photos 1000000] [--gigabytes 10]
python -m benchmarks.million measure FOLDER PHOTOS [--queries 100]

REAL_DATA_DIR has PHOTOS/collection.csv imported and built. Measuring changes nothing in FOLDER.
"""

import argparse
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median

import numpy as np
from sqlalchemy import func, select

from benchmarks.interfaces.lists import Subjects, time_lists
from benchmarks.labels import read_labels
from benchmarks.servers import wait_for
from benchmarks.simulated_sites import Looks, RealBuild, grow
from benchmarks.sites import Client, Site
from benchmarks.staging import add_draft, hold_clean_ups, linked_copy, published_files
from benchmarks.tables import print_table
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.features import views
from iconoid.recognition.index import Index
from iconoid.services.build import state
from iconoid.services.engines import engine_in
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

SHORTLIST = 48
IN_A_TOWN = {"latitude": -40, "longitude": -150, "accuracy": 30}  # with a hundredth of the simulated landmarks


def prepare(real: Path, folder: Path, photos: int, gigabytes: float) -> None:
    shutil.copytree(real, (small := Site(folder / "small")).data)
    for site in grow(small, folder / "large", photos, gigabytes), small:
        add_draft(site)


def measure(folder: Path, pictures: list[bytes]) -> None:
    small, large = Site(folder / "small"), Site(folder / "large")
    print_table("**simulated**", "", rows=_sizes_and_recall(small, large, pictures))
    with linked_copy(large) as site, linked_copy(small) as real, real.serve() as few:
        hold_clean_ups(site)
        few.recognize(pictures[0])
        start = time.perf_counter()
        with site.serve() as many:
            many.recognize(pictures[0])
            restart, subjects = time.perf_counter() - start, Subjects(many)
            queries = [("as built", *_side_by_side(few, many, pictures))]
            pauses = list(_pauses(many, subjects, pictures[0]))
            queries.append(("after those changes", *_side_by_side(few, many, pictures)))
            queries.append(("and with a position", *_side_by_side(few, many, pictures, **IN_A_TOWN)))
            rows = [
                (f"`{each.path}`", f"{times.first:.0f}", f"{times.later:.0f}", times.slowest and f"`{times.slowest}`")
                for each, times in time_lists(many, subjects, _count_views(large))
            ]
            memory = max(many.command.measure(lambda each: (info := each.memory_info()).rss - info.shared))
        start = time.perf_counter()
        with site.serve() as many:
            many.recognize(pictures[0])
            edited = time.perf_counter() - start
    print_table(
        "a query over HTTP, mean",
        "real site, ms",
        "large site, ms",
        "ratio",
        "answers: kept, lost, others",
        rows=queries,
    )
    waits = "its reply", "until it is in answers", "slowest query", "median query"
    print_table("a change while a client keeps asking, ms", *waits, rows=pauses)
    print_table(
        "a page of 100; the slowest filter and page", "straight after an edit, ms", "later, ms", "slowest", rows=rows
    )
    whole = {
        "a restart, until the first answer": f"{restart:.1f} s",
        "the same after the changes": f"{edited:.1f} s",
        "the largest process, besides mapped files": f"{memory / 1e6:.0f} MB",
    }
    print_table("the server", "", rows=whole.items())


def _count_views(site: Site) -> int:
    with site.open().database.read() as connection:
        return connection.scalar(select(func.count()).select_from(views))


def _sizes_and_recall(small: Site, large: Site, pictures: list[bytes]) -> Iterator[tuple[str, str]]:
    real, installation = RealBuild(small), large.open()
    with installation.database.read() as connection:
        stored = connection.scalar(select(func.sum(views.c.length))) / _count_views(large)
    build = published_files(installation)
    data = state.load(build, state.INDEX)
    index, nodes = Index.from_bytes(data), state.load_nodes(build).views
    yield "photos", f"{_count_views(large):,}"
    yield "indexed photos; landmarks", f"{index.searched:,}; {len(index.sizes):,}"
    yield "the largest landmarks", ", ".join(f"{size:,}" for size in index.sizes[:3])
    yield "features a photo", f"{stored / 1000:.1f} KB"
    yield "the index", f"{len(data) / 1e6:.0f} MB"
    yield "the database", f"{(large.data / 'catalog.sqlite').stat().st_size / 1e6:.0f} MB"
    order, engine = np.argsort(nodes), engine_in(real.row.options)
    embeddings = state.load_embeddings(build)[order[nodes.searchsorted(index.references["view"], sorter=order)]]
    simulated = len(index.sizes) - len(real.discovered)
    looks, ranks = Looks(real.embeddings, real.discovered, simulated), np.geomspace(1, simulated, len(pictures))
    seen = (engine.view(installation, decode(each, WORKING_AREA).pixels) for each in pictures)
    kinds = {
        "real queries": np.stack([view.embedding for view in seen]),
        "new photos of simulated landmarks": looks.of(ranks.astype(int) - 1, seed=3),
    }
    for kind, queries in kinds.items():
        cosines, shares = queries @ embeddings.T, []
        for allowed in None, index.of_landmarks(np.arange(len(index.sizes)) % 100 == 0):
            exact = np.argpartition(-cosines if allowed is None else np.where(allowed, -cosines, 2), SHORTLIST)
            found = index.shortlist.search(queries, SHORTLIST, allowed)[1]
            shares.append(np.mean([np.isin(*each) for each in zip(exact[:, :SHORTLIST], found, strict=True)]))
        yield (
            f"found of the exact top {SHORTLIST}, for {kind}",
            "{:.1%}; among 1% of the landmarks, {:.1%}".format(*shares),
        )


def _side_by_side(few: Client, many: Client, pictures: list[bytes], **params: object) -> list[str]:
    """Each picture goes to one server and then the other, so that the machine's moods strike both."""
    times: dict[Client, list[float]] = {few: [], many: []}
    kept = lost = others = 0
    for picture in pictures:
        names = []
        for server, own in times.items():
            start = time.perf_counter()
            found = server.recognize(picture, **params)
            own.append(1000 * (time.perf_counter() - start))
            names.append({each["id"] for each in found})
        kept, lost, others = (
            kept + len(names[0] & names[1]),
            lost + len(names[0] - names[1]),
            others + len(names[1] - names[0]),
        )
    small, large = map(mean, times.values())
    return [f"{small:.0f}", f"{large:.0f}", f"{large / small:.2f}x", f"{kept}, {lost}, {others}"]


def _pauses(server: Client, subjects: Subjects, picture: bytes) -> Iterator[tuple[str, ...]]:
    """No query may fail."""
    largest, *others = (each["id"] for each in subjects.landmarks[:6])
    small = server.ask("GET", "/v1/landmarks", params={"q": "eglise", "sort": "photos", "limit": 1000})["items"][-9:]
    draft = subjects.ids["builds"]

    def change(method: str, path: str, **request: object) -> Callable[[], object]:
        return lambda: server.ask(method, path, **request)

    def merge(into: str, other: str) -> Callable[[], object]:
        return change("POST", f"/v1/landmarks/{into}/merge", json={"landmarks": [other]})

    changes = {
        "a landmark is renamed": change("PATCH", f"/v1/landmarks/{largest}", json={"name": "Great Hall"}),
        "a small one is hidden": change("PATCH", f"/v1/landmarks/{small[0]['id']}", json={"hidden": True}),
        "two small ones are merged": merge(small[1]["id"], small[2]["id"]),
        "a photo of a small one is deleted": change("DELETE", f"/v1/photos/{small[3]['cover']['photo']}"),
        "a photo of the largest is deleted": change("DELETE", f"/v1/photos/{subjects.ids['photos']}"),
        "an owner's photos are deleted": change("DELETE", "/v1/photos", params={"owner": "visitor 2003"}),
        "the second largest is hidden": change("PATCH", f"/v1/landmarks/{others[0]}", json={"hidden": True}),
        "the third and fourth largest are merged": merge(others[1], others[2]),
        "a draft is published": change("POST", f"/v1/builds/{draft}/publish"),
        "and rolled back": change("POST", "/v1/builds/rollback"),
    }
    for name, act in changes.items():
        yield name, *(f"{1000 * each:.0f}" for each in _asking_through(server, picture, act))


def _asking_through(server: Client, picture: bytes, act: Callable[[], object]) -> tuple[float, ...]:
    """Seconds until the change's reply, until queries come from the published build, and of the queries."""
    times, builds, done = [], [], threading.Event()

    def keep_asking() -> None:
        while not done.is_set():
            start = time.perf_counter()
            builds.append(server.ask("POST", "/v1/recognize", content=picture)["build"])
            times.append(time.perf_counter() - start)

    with ThreadPoolExecutor(1) as threads:
        asking, start = threads.submit(keep_asking), time.perf_counter()
        try:
            act()
            took, published = time.perf_counter() - start, server.ask("GET", f"/v1/collections/{DEFAULT}")["published"]
            wait_for(lambda: asking.done() or builds[-1:] == [published])
            switched, count = time.perf_counter() - start, len(times)
            wait_for(lambda: asking.done() or len(times) > count + 10)
        finally:
            done.set()
    asking.result()
    return took, switched, max(times), median(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["prepare", "measure"])
    parser.add_argument("paths", nargs=2, type=Path)
    parser.add_argument("--photos", type=int, default=1_000_000)
    parser.add_argument("--gigabytes", type=float, default=10, help="of features; the rest are links to these")
    parser.add_argument("--queries", type=int, default=100)
    arguments = parser.parse_args()
    if arguments.step == "prepare":
        prepare(*arguments.paths, arguments.photos, arguments.gigabytes)
    else:
        labelled = read_labels(arguments.paths[1], "queries")
        chosen = np.linspace(0, len(labelled) - 1, arguments.queries).astype(int)
        measure(arguments.paths[0], [labelled[each].path.read_bytes() for each in chosen])
