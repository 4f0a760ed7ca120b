"""Which references found a detail, and which details still want one (Weyand 2016, §5.4.3)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Page, Record, batches, page_of, pages
from iconoid.catalog.details import ranks_with_details
from iconoid.catalog.findings import holders_of
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.references import matched_photos, references_of
from iconoid.errors import NotBuilt, NotFound
from iconoid.services.details.trees import Detail, Tree, Trees

Status = Literal["naming", "outranked", "no_detail", "no_match"]
_PAGE = 200
_TREES = 16  # read at once


class Outcome(NamedTuple):
    reference: Record
    tree: Tree | None = None  # of the landmark that it matches
    detail: Detail | None = None

    @property
    def status(self) -> Status:
        if self.detail:
            return "naming" if self.detail.references[0] == self.reference.id else "outranked"
        return "no_detail" if self.tree else "no_match"


class Wanted(NamedTuple):
    place: int  # in the list of all that are wanted, by which it is paged
    tree: Tree
    detail: Detail
    under: Detail | None  # the nearest named view that holds it; None leaves only the landmark


def outcomes(trees: Trees, collection: str, unplaced: bool = False, after: int | None = None) -> Iterator[Outcome]:
    """Oldest first. `unplaced` leaves out those that found a detail."""

    def read(cursor: int | None) -> Page:
        with trees.installation.database.read() as connection:
            get_collection(connection, collection)
            return page_of(connection, references_of(collection), cursor, _PAGE)

    for page in pages(read, after):
        yield from (each for each in _outcomes(trees, collection, page.rows) if not (unplaced and each.detail))


def outcome_of(trees: Trees, collection: str, reference: str) -> Outcome:
    with trees.installation.database.read() as connection:
        if not (rows := connection.execute(references_of(collection).filter_by(id=reference)).all()):
            raise NotFound(f"there is no reference {reference!r} in the collection {collection!r}")
    return next(_outcomes(trees, collection, rows))


def wanted(trees: Trees, collection: str, after: int | None = None) -> Iterator[Wanted]:
    """Details that no reference frames. Both landmarks and their details come by popularity."""
    catalog = trees.catalogs.current(collection)
    with trees.installation.database.read() as connection:
        ranks = ranks_with_details(connection, catalog.build)
    room, after = 2**20, -1 if after is None else after  # places that each landmark has
    places = [
        place
        for place, landmark in enumerate(catalog.landmarks)
        if place >= after // room and landmark.answers and not ranks.isdisjoint(landmark.ranks)
    ]
    for batch in batches(places, _TREES):
        for place, tree in zip(batch, trees.of_each(catalog, [catalog.landmarks[each] for each in batch]), strict=True):
            lacking = [detail for detail in tree.details.values() if detail.within and not detail.references]
            for number, detail in enumerate(sorted(lacking, key=lambda each: -len(each.photos)), place * room):
                if number > after:
                    under = next((each for each in detail.lineage() if each.name and each is not detail), None)
                    yield Wanted(number, tree, detail, under)


def _outcomes(trees: Trees, collection: str, rows: Sequence[Record]) -> Iterator[Outcome]:
    try:
        catalog = trees.catalogs.current(collection)
    except NotBuilt:
        yield from (Outcome(row) for row in rows)
        return
    matched = _matched_landmarks(trees, catalog, rows)
    for row in rows:
        found = [trees.of(catalog, landmark) for landmark in matched[row.number]]
        framed = (
            Outcome(row, tree, detail)
            for tree in found
            for detail in tree.details.values()
            if row.id in detail.references
        )
        yield next(framed, Outcome(row, found[0] if found else None))


def _matched_landmarks(trees: Trees, catalog: Catalog, rows: Sequence[Record]) -> dict[int, list[Landmark]]:
    """By reference, the best-matched first."""
    with trees.installation.database.read() as connection:
        matches = matched_photos(connection, [row.number for row in rows])
        holders = dict(holders_of(connection, catalog.build, sorted({photo for _, photo in matches})))
    drawing_on: dict[str, list[Landmark]] = defaultdict(list)
    for landmark in catalog.landmarks:
        for rank in landmark.ranks:
            drawing_on[catalog.finding(rank)].append(landmark)
    findings: dict[int, dict[str, None]] = defaultdict(dict)
    for reference, photo in matches:
        findings[reference][holders.get(photo, "")] = None
    return {row.number: [each for found in findings[row.number] for each in drawing_on[found]] for row in rows}
