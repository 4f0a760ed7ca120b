"""How well details are found, named and recognised: on drawn facades, and on real photos with crops of them added.

python -m benchmarks.details drawn [WALLS [PHOTOS_A_DETAIL]]
python -m benchmarks.details real PHOTOS
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.crops import cut_details
from benchmarks.facades import PLANTED, draw_wall, photograph
from benchmarks.labels import read_labels
from benchmarks.sites import Site
from benchmarks.stages import build_here
from iconoid.discovery.graph import components
from iconoid.services.build.matching import build_graph
from iconoid.services.build.state import load_discovered, load_graph, load_nodes
from iconoid.services.details.references import Caption, References
from iconoid.services.details.reports import outcome_of
from iconoid.services.details.trees import Detail
from iconoid.services.importing import import_entries, import_source
from iconoid.services.installation import Installation
from iconoid.services.recognizing import Recognition
from iconoid.services.stages import Assignment
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import Metadata
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

WHOLE = "whole"
WALL_PHOTOS, QUERIES = 12, 3
SIDE = 1024  # pixels
STAGES = ("zooming", "confirming", "hierarchy", "details", "references")


class Built:
    """A built collection in which some photos are known to show a subject: their ids are `subject#number`."""

    def __init__(self, installation: Installation) -> None:
        self.recognition = Recognition(installation)
        trees = self.recognition.trees
        catalog = trees.catalogs.current("default")
        self._build = Assignment(installation, "default", "", catalog.build, {}, None)
        self._nodes = load_nodes(self._build)
        rows = trees.photos(self._nodes.photos["photo"].tolist())
        self._subjects = {number: row.id.partition("#")[0] for number, row in rows.items() if "#" in row.id}
        self.details = [detail for each in catalog.landmarks for detail in trees.of(catalog, each).details.values()]

    def subject(self, detail: Detail | None) -> str | None:
        """What its Iconoid and most of its photos show."""
        shown = [self._subjects.get(photo) for photo in detail.photos["photo"].tolist()] if detail else [None]
        return shown[0] if 2 * shown.count(shown[0]) > len(shown) else None

    def flat_subjects(self) -> set[str | None]:
        """Those that plain Iconoid Shift gives an Iconoid."""
        centres = [cluster[0] for landmark in load_discovered(self._build) for cluster in landmark.clusters]
        photos = self._nodes.photos
        return {self._subjects.get(photo) for photo in photos["photo"][np.isin(photos["node"], centres)].tolist()}

    def linked(self, subjects: Iterable[str]) -> Counter[str]:
        """The subjects that exact matches join to a whole view, without the search for close-ups and with it."""
        shown = np.array([self._subjects.get(photo, WHOLE) for photo in self._nodes.photos["photo"].tolist()])
        counts = Counter[str]()
        for name, graph in ("unaided", build_graph(self._build, self._nodes)), ("linked", load_graph(self._build)):
            group = components(graph.ends[graph.exact], len(graph.frames))[self._nodes.photos["node"]]
            counts[name] = sum(np.isin(group[shown == each], group[shown == WHOLE]).any() for each in subjects)
        return counts

    def recognized(self, picture: bytes) -> str | None:
        """The subject of the best answer's detail."""
        found = self.recognition.recognize("default", picture).found
        if not found or not found[0].detail:
            return WHOLE if found else None
        return self.subject(next(each for each in self.details if each.id == found[0].detail.id))


def add_photos(installation: Installation, photos: Iterable[tuple[str, bytes]]) -> None:
    entries = [
        Entry(subject, f"{subject}#{number}", Metadata(owner=f"visitor-{number}"), lambda jpeg=jpeg: jpeg, frozenset())
        for number, (subject, jpeg) in enumerate(photos)
    ]
    import_entries(installation, "default", entries)


def judge_wall(installation: Installation, seed: int, photos: int) -> Counter[str]:
    rng = np.random.default_rng(seed)
    wall = draw_wall(rng)
    counts = {None: WALL_PHOTOS} | dict.fromkeys(PLANTED, photos)
    add_photos(
        installation,
        [(name or WHOLE, each) for name in counts for each in photograph(wall, name, counts[name], SIDE, rng)],
    )
    build_here(installation)
    built = Built(installation)
    placed = {built.subject(each) for each in built.details if each.within and _is_placed(built, each)}
    tally = built.linked(PLANTED) + Counter(planted=len(PLANTED), placed=len(placed), nodes=len(built.details))
    tally["true"] = len(
        {built.subject(each) for each in built.details} - {None, WHOLE}
    )  # a second node of one is false
    tally["true"] += sum(built.subject(each) == WHOLE for each in built.details)
    tally["flat"] = len(built.flat_subjects() & PLANTED.keys())
    for name in counts:
        for query in photograph(wall, name, QUERIES, SIDE, rng):
            tally["detail queries" if name else "whole queries"] += 1
            tally["detail right" if name else "whole right"] += built.recognized(query) == (name or WHOLE)
    return tally


def _is_placed(built: Built, detail: Detail) -> bool:
    planted = PLANTED.get(built.subject(detail))
    return bool(planted) and built.subject(detail.parent) == (planted.parent or WHOLE)


def judge_crops(installation: Installation) -> Counter[str]:
    """Adds crops to a built collection, and builds again."""
    details = list(cut_details(Built(installation).recognition))
    add_photos(installation, [(each.name, jpeg) for each in details for jpeg in each.photos])
    build_here(installation)
    recognition = Recognition(installation)
    references = References(recognition, "default")
    ids = [references.add(each.reference, Caption({"": each.name})) for each in details]
    built, tally = Built(installation), Counter(planted=len(details))
    for each, reference in zip(details, ids, strict=True):
        found = outcome_of(built.recognition.trees, "default", reference).detail
        right = built.subject(found) == each.name
        tally.update(named=right, wrong=bool(found) and not right, nested=right and found.within)
    tally["flat"] = len(built.flat_subjects() & {each.name for each in details})
    return tally + built.linked([each.name for each in details])


def query_share(recognition: Recognition, pictures: list[bytes]) -> float:
    """The processor time that finding the detail adds to a query."""
    catalog, searchable = recognition.prepare("default")
    seconds = Counter[str]()
    for picture in pictures:
        start = time.process_time()
        sightings = searchable.recognizer.recognize(decode(picture, WORKING_AREA).pixels)
        middle = time.process_time()
        for sighting in sightings:
            recognition.trees.of(catalog, catalog.landmarks[sighting.landmark]).framed_by(sighting)
        seconds.update(landmark=middle - start, detail=time.process_time() - middle)
    return seconds["detail"] / seconds["landmark"]


def drawn(scratch: Path, walls: str = "6", photos: str = "4") -> None:
    tally = sum(
        (judge_wall(Site(scratch / str(seed)).open(), seed, int(photos)) for seed in range(int(walls))), Counter()
    )
    _show(tally, "details under the right parent", "placed", "planted")
    _show(tally, "details that flat Iconoid Shift finds", "flat", "planted")
    _show(tally, "nodes that are a planted detail or a whole view", "true", "nodes")
    _show(tally, "new photos of a detail that get it", "detail right", "detail queries")
    _show(tally, "new photos of the whole that get no detail", "whole right", "whole queries")
    _show_links(tally)


def real(scratch: Path, folder: str) -> None:
    installation = Site(scratch).open()
    import_source(installation, "default", Path(folder, "collection.csv"))
    seconds = build_here(installation)
    own = sum(seconds[stage] for stage in STAGES)
    print(f"the stages add {own / (seconds.total() - own):.1%} to a build: {own:.1f} of {seconds.total():.1f} s")
    tally = judge_crops(installation)
    _show(tally, "references that name the right node", "named", "planted")
    _show(tally, "references that name another node", "wrong", "planted")
    _show(tally, "right nodes that lie within a wider view", "nested", "named")
    _show(tally, "details that flat Iconoid Shift finds", "flat", "planted")
    _show_links(tally)
    queries = [each.path.read_bytes() for each in read_labels(Path(folder), "queries") if each.kind == "known"]
    print(f"details add {query_share(Built(installation).recognition, queries):.1%} to a query of a known landmark")


def _show_links(tally: Counter[str]) -> None:
    _show(tally, "details linked to a wider view by the shortlist alone", "unaided", "planted")
    _show(tally, "and with the search for close-ups", "linked", "planted")


def _show(tally: Counter[str], words: str, part: str, whole: str) -> None:
    print(f"{words}: {tally[part]} of {tally[whole]}, {tally[part] / max(tally[whole], 1):.0%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        {"drawn": drawn, "real": real}[sys.argv[1]](Path(temporary), *sys.argv[2:])
