"""Each landmark's tree of views and details, as it stands after edits and deletions."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from iconoid.catalog.database import Record
from iconoid.catalog.details import dendrograms_of, tags_of
from iconoid.catalog.findings import Basis
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.languages import Name, name_in
from iconoid.catalog.photos import photos_by_number
from iconoid.catalog.references import matches_of_views, references_of
from iconoid.discovery.dendrogram import NODE, PLACED_PHOTO, Dendrogram
from iconoid.discovery.graph import Array
from iconoid.errors import NotFound
from iconoid.recognition.layout import Layout, Sight, sights_of
from iconoid.recognition.recognizer import Sighting
from iconoid.services.landmarks import Catalogs, photos_of_each

SMALL_PART = 2.5  # the zoom from which a landmark has room for twins of a detail
TAGGED_PHOTOS = 2  # that must be left for a mined name to stand

NameSource = Literal["tags", "reference", "admin"]


@dataclass(eq=False)
class Detail:
    """A node of the tree: a detail, or a view that lies within no other."""

    id: str
    node: int  # in the layout
    photos: Array  # of PLACED_PHOTO, the Iconoid first
    parent: "Detail | None"
    within: bool  # its parent holds it; else that is a view beside it
    name: str | None = None
    names: dict[str, str] = field(default_factory=dict)  # by language
    named_by: NameSource | None = None
    references: list[str] = field(default_factory=list)  # ids of those that frame it, best first

    @property
    def iconoid(self) -> int:
        return int(self.photos[0]["photo"])

    def name_in(self, languages: Sequence[str]) -> Name:
        return name_in(languages, self.names, self.name)

    def lineage(self) -> Iterator["Detail"]:
        """Itself, then each wider view that holds it."""
        yield self
        if self.parent and self.within:
            yield from self.parent.lineage()

    def rename(self, names: dict[str | None, str | None], source: NameSource) -> None:
        """None is the default language, and takes a name away."""
        if None in names:
            self.name, self.named_by = names[None], source
        self.names = {tag: name for tag, name in (self.names | names).items() if tag and name}


class NamedDetail(NamedTuple):
    id: str
    name: str | None
    path: list[str]  # the names from the landmark down to it; what has none is left out


@dataclass(frozen=True)
class Tree:
    landmark: Landmark
    layout: Layout
    details: dict[int, Detail]  # by node; parents come before their children
    by_id: dict[str, Detail]  # including the ids of those that were absorbed
    given: Mapping[str, object]  # the catalog's names of details, as they were when it was read

    def holds(self, catalog: Catalog, landmark: Landmark) -> bool:
        """Whether reading it again from a catalog of the same basis would give the same."""
        names = catalog.detail_names
        return self.landmark is landmark and all(self.given.get(each) == names.get(each) for each in self.by_id)

    def detail(self, detail: str) -> Detail:
        if detail not in self.by_id:
            raise NotFound(f"the landmark {self.landmark.id!r} has no detail {detail!r}")
        return self.by_id[detail]

    def named(self, detail: str | None, languages: Sequence[str]) -> NamedDetail | None:
        """None if it has no such detail, or no longer."""
        return self.describe(self.by_id[detail], languages) if detail and detail in self.by_id else None

    def describe(self, detail: Detail, languages: Sequence[str]) -> NamedDetail:
        names = [each.name_in(languages).text for each in detail.lineage()]
        names.append(name_in(languages, self.landmark.names, self.landmark.name).text)
        return NamedDetail(detail.id, names[0], list(dict.fromkeys(filter(None, reversed(names)))))

    def framed_by(self, sighting: Sighting) -> str | None:
        """The id of the detail, or of the named view, that a query frames."""

        def guess() -> Detail | None:
            found = self.layout.framed(sights_of(sighting), or_within=True)
            detail = self.details[found[0]] if found else None
            return detail if detail and _tells_more(detail) else None

        if not any(map(_tells_more, self.details.values())):
            return None
        if (detail := guess()) and not sighting.candidate.verified and self._needs_keypoints(detail):
            sighting.candidate.verify()
            detail = guess()
        return detail.id if detail else None

    def _needs_keypoints(self, detail: Detail) -> bool:
        """Patches take one portal for the next. They will do for a view, or for a large part that has no name."""
        within = [each for each in detail.lineage() if each.within]
        zoom = math.prod(float(self.layout.motion(each.node).zoom[0]) for each in within)
        return zoom >= SMALL_PART or any(each.name or each.names for each in within)


def _tells_more(detail: Detail) -> bool:
    return bool(detail.within or detail.name or detail.names)


class Trees:
    """Reads a landmark's tree when it is first asked for, and keeps it through edits of other landmarks."""

    def __init__(self, catalogs: Catalogs) -> None:
        self.installation, self.catalogs = catalogs.installation, catalogs
        self._trees: WeakKeyDictionary[Basis, dict[str, Tree]] = WeakKeyDictionary()

    def current(self, collection: str, landmark: str) -> Tree:
        catalog = self.catalogs.current(collection)
        return self.of(catalog, catalog.landmark(landmark))

    def of(self, catalog: Catalog, landmark: Landmark) -> Tree:
        return self.of_each(catalog, [landmark])[0]

    def of_each(self, catalog: Catalog, landmarks: Sequence[Landmark]) -> list[Tree]:
        """Quicker than one by one."""
        kept = self._trees.setdefault(catalog.basis, {})
        trees = {each.id: tree for each in landmarks if (tree := kept.get(each.id)) and tree.holds(catalog, each)}
        if unread := [each for each in landmarks if each.id not in trees]:
            trees |= {tree.landmark.id: tree for tree in self._read(catalog, unread)}
            kept |= trees
        return [trees[each.id] for each in landmarks]

    def photos(self, numbers: Iterable[int]) -> dict[int, Record]:
        """By number. One that was deleted an instant ago is missing."""
        with self.installation.database.read() as connection:
            return photos_by_number(connection, sorted(set(numbers)))

    def iconoids(self, details: Iterable[Detail]) -> dict[int, Record]:
        """Theirs and their parents'."""
        return self.photos(each.iconoid for detail in details for each in (detail, detail.parent) if each)

    def _read(self, catalog: Catalog, landmarks: Sequence[Landmark]) -> Iterator[Tree]:
        with self.installation.database.read() as connection:
            ranks = [rank for each in landmarks for rank in each.ranks]
            stored = {row.rank: row for row in dendrograms_of(connection, catalog.build, ranks)}
            tags = tags_of(connection, catalog.build, [own[0] for row in stored.values() for own in row.ids])
            referenced = connection.execute(references_of(catalog.collection).limit(1)).first()
            for landmark, photos in zip(landmarks, photos_of_each(connection, catalog, landmarks), strict=True):
                present, rows = set(photos), [stored[rank] for rank in sorted(landmark.ranks) if rank in stored]
                layout = Layout([_dendrogram(row, photos) for row in rows])
                ids = [own for row in rows for own in row.ids]
                tree = _tree(landmark, layout, ids, catalog.detail_names)
                _name_by_tags(tree, [tag for tag in tags if tag.photo in present])
                _name_by_references(tree, matches_of_views(connection, layout.views) if referenced else [])
                for node, detail in tree.details.items():
                    for each in reversed(ids[node]):  # what was said of an absorbed one yields to what was said of this
                        detail.rename(catalog.detail_names.get(each, {}), "admin")
                yield tree


def _tree(landmark: Landmark, layout: Layout, ids: list[list[str]], given: Mapping[str, object]) -> Tree:
    """Without names."""
    details: dict[int, Detail] = {}
    for node in np.flatnonzero(layout.shown).tolist():
        parent, within = layout.nodes[["parent", "within"]][node].tolist()
        details[node] = Detail(ids[node][0], node, layout.photos(node), details.get(parent), within)
    return Tree(landmark, layout, details, {each: details[node] for node in details for each in ids[node]}, given)


def _dendrogram(row: Record, present: list[int]) -> Dendrogram:
    placed = np.frombuffer(row.placements, PLACED_PHOTO)
    return Dendrogram(np.frombuffer(row.nodes, NODE), placed[np.isin(placed["photo"], present)])


def _name_by_tags(tree: Tree, tags: list[Record]) -> None:
    carriers: dict[str, list[str]] = defaultdict(list)
    for tag in tags:
        carriers[tag.detail].append(tag.name)
    for detail, names in carriers.items():
        if len(names) >= TAGGED_PHOTOS and detail in tree.by_id:
            tree.by_id[detail].rename({None: names[0]}, "tags")


def _name_by_references(tree: Tree, references: list[list[Record]]) -> None:
    """Of those that frame one node, the best fit names it (Weyand 2016, §5.4.2). The others add languages."""
    placed = []
    for matches in references:
        if found := tree.layout.framed(Sight(each.view, np.array(each.homography), each.inliers) for each in matches):
            placed.append((*found, matches[0]))
    for node, _, reference in sorted(placed, key=lambda each: (each[1], -each[2].number)):
        tree.details[node].references.insert(0, reference.id)
        tree.details[node].rename({tag or None: text for tag, text in reference.captions.items()}, "reference")
