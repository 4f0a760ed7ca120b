"""What a build found, less the photos that have since been deleted, replaced or made private."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, select, update

from iconoid.catalog.database import Record, batches
from iconoid.catalog.member_changes import SAME_PHOTO, changes_since
from iconoid.catalog.photos import owner_of, position_of
from iconoid.catalog.portraits import NO_RANK, Member, Portrait, Sources, portrait_of
from iconoid.catalog.tables.builds import findings, members
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos
from iconoid.geo import Position

_FACTS = photos.c.picture, photos.c.owner_key, photos.c.credit, photos.c.latitude, photos.c.longitude


class Finding(NamedTuple):
    ids: list[str]  # its own, then those that it absorbed
    changed: int  # the number of the last change to one of its photos
    portrait: Portrait | None  # None if it has not been drawn again since


@dataclass(frozen=True, eq=False)
class Holding:
    members: tuple[Member, ...]  # best overlap first
    sources: Sources


class Label(NamedTuple):
    """A landmark that photos declare in their `landmark` field."""

    name: str
    photos: list[int]


@dataclass(eq=False)
class Basis:
    """What a catalog is made from, besides the edits.

    A build may hold a million photos, so they are read only for findings that are edited or lack a portrait.
    """

    findings: list[Finding]  # by rank
    ranks: dict[str, int]  # by each of their ids
    labels: dict[str, Label]  # by landmark id
    owners: int  # of the whole collection, when it was built
    absent: frozenset[int]  # the build's photos that are deleted, replaced or private
    changed: int  # the number of the last change to any of its photos
    holdings: dict[int, Holding] = field(default_factory=dict)  # by rank
    holders: dict[int, int | None] = field(default_factory=dict)  # the rank of the finding that a photo is mainly of
    loose: dict[int, Member | None] = field(default_factory=dict)  # declared photos, as if no finding held them


def read_basis(connection: Connection, build: Record, earlier: Basis | None) -> Basis:
    """What is unchanged since an earlier reading of the same build is taken from that."""
    changes = changes_since(connection, build.id, earlier.changed if earlier else 0)
    changed = {change.landmark: change.number for change in changes}
    query = select(findings.c.rank, findings.c.landmark, findings.c.absorbed, findings.c.portrait)
    query = query.where(findings.c.build == build.id)
    found = dict(enumerate(earlier.findings if earlier else ()))
    for some in (query.where(findings.c.landmark.in_(ids)) for ids in batches(list(changed))) if earlier else [query]:
        for rank, id, absorbed, portrait in connection.execute(some):
            found[rank] = Finding([id, *absorbed], changed.get(id, 0), portrait and Portrait.from_json(portrait))
    absent = (earlier.absent if earlier else frozenset()).difference(change.photo for change in changes)
    labelled = _facts().where(photos.c.collection == build.collection, photos.c.landmark > "")
    rows = sorted(connection.execute(labelled), key=lambda row: row.number)
    basis = Basis(
        [found[rank] for rank in range(len(found))],
        earlier.ranks if earlier else {id: rank for rank, finding in found.items() for id in finding.ids},
        _labels(build.collection, rows),
        build.owners,
        absent.union(change.photo for change in changes if not change.present),
        max(changed.values(), default=earlier.changed if earlier else 0),
        loose={row.number: member_of(row.number, row) for row in rows},
    )
    if earlier:
        basis.holders = earlier.holders
        basis.holdings = {
            rank: held for rank, held in earlier.holdings.items() if earlier.findings[rank] is found[rank]
        }
    return basis


def redraw(connection: Connection, build: str) -> None:
    """Store the portraits of the findings whose photos have changed, so that no reader has to work them out."""
    own = findings.c.build == build
    lacking = connection.execute(select(findings.c.landmark, findings.c.rank).where(own, findings.c.portrait.is_(None)))
    for rank, held in _read_holdings(connection, build, {row.landmark: row.rank for row in lacking}).items():
        portrait = vars(portrait_of(held.members, {rank: held.sources}))
        connection.execute(update(findings).where(own, findings.c.rank == rank).values(portrait=portrait))


def widen(
    connection: Connection, build: str, basis: Basis, ids: set[str], anchors: set[int], declared: set[int]
) -> None:
    """Read the findings that have one of these ids, hold one of these photos, or lack a portrait."""
    for batch in batches(sorted(declared - basis.loose.keys())):
        rows = connection.execute(_facts().where(photos.c.number.in_(batch)))
        basis.loose |= dict.fromkeys(batch) | {row.number: member_of(row.number, row) for row in rows}
    unknown = sorted((anchors | basis.loose.keys()) - basis.holders.keys())
    held = {photo: basis.ranks[landmark] for photo, landmark in holders_of(connection, build, unknown)}
    basis.holders |= dict.fromkeys(unknown) | held
    ranks = {*basis.holders.values(), *map(basis.ranks.get, ids)}
    ranks.update(rank for rank, finding in enumerate(basis.findings) if not finding.portrait)
    wanted = {basis.findings[rank].ids[0]: rank for rank in ranks - basis.holdings.keys() if rank is not None}
    basis.holdings |= _read_holdings(connection, build, wanted)


def _read_holdings(connection: Connection, build: str, ranks: Mapping[str, int]) -> dict[int, Holding]:
    """Of the findings with these ids."""
    found, holdings = read_members(connection, build, ranks), {}
    query = select(findings.c.rank, findings.c.sources).where(findings.c.build == build)
    for batch in batches(list(found)):
        for rank, stored in connection.execute(query.where(findings.c.rank.in_(batch))):
            sources = Sources.from_json(stored).among({member.photo for member in found[rank]})
            holdings[rank] = Holding(tuple(found[rank]), sources)
    return holdings


def read_members(connection: Connection, build: str, ranks: Mapping[str, int]) -> dict[int, list[Member]]:
    query = _present(build, members.c.landmark, members.c.photo, members.c.cluster, members.c.overlap, *_FACTS)
    query = query.order_by(members.c.landmark, members.c.number)
    found: dict[int, list[Member]] = {rank: [] for rank in ranks.values()}
    for batch in batches(list(ranks)):
        rows: Sequence[Any] = connection.execute(query.where(members.c.landmark.in_(batch))).all()
        for id, photo, cluster, overlap, picture, owner, credit, latitude, longitude in rows:  # by name is slow
            position, rank = None if latitude is None else Position(latitude, longitude), ranks[id]
            found[rank].append(Member(photo, rank, cluster, overlap, picture, owner, credit is not None, position))
    return found


def holders_of(connection: Connection, build: str, numbers: Sequence[int]) -> Iterable[tuple[int, str]]:
    """The id of the finding that each photo is mainly of."""
    query = select(members.c.photo, members.c.landmark).where(members.c.build == build, members.c.overlap > 0)
    for batch in batches(numbers):
        rows = connection.execute(query.where(members.c.photo.in_(batch)).order_by(members.c.photo, members.c.overlap))
        yield from ((photo, landmark) for photo, landmark in rows.all())


def has_any(connection: Connection, build: str, numbers: Sequence[int]) -> bool:
    queries = (_present(build, members.c.photo).where(members.c.photo.in_(batch)) for batch in batches(numbers))
    return any(connection.scalar(query.limit(1)) for query in queries)


def photos_in(connection: Connection, build: str, ids: Sequence[str], mainly: bool = False) -> dict[str, list[int]]:
    """By finding's id, best overlap first, private and replaced ones too. An index holds them, so this is quick."""
    query = select(members.c.landmark, members.c.photo).where(members.c.build == build)
    query = (query.where(members.c.overlap > 0) if mainly else query).order_by(members.c.landmark, members.c.number)
    found: dict[str, list[int]] = defaultdict(list)
    for batch in batches(ids):
        for id, photo in connection.execute(query.where(members.c.landmark.in_(batch))).all():
            found[id].append(photo)
    return found


def regions_of(connection: Connection, build: str, numbers: Sequence[int]) -> dict[tuple[int, str], Record]:
    """Each `overlap` and `box`, by photo and finding's id."""
    query = select(members.c.photo, members.c.landmark, members.c.overlap, members.c.box)
    rows = connection.execute(query.where(members.c.photo.in_(numbers), members.c.build == build))
    return {(row.photo, row.landmark): row for row in rows}


def views_of_pictures(
    connection: Connection, collection: str, fingerprint: str, pictures: Sequence[str]
) -> dict[int, str]:
    """Each view's number, with its picture."""
    query = select(views.c.number, views.c.picture).where(
        views.c.collection == collection, views.c.fingerprint == fingerprint
    )
    queries = (query.where(views.c.picture.in_(batch)) for batch in batches(pictures))
    return {number: picture for each in queries for number, picture in connection.execute(each)}


def member_of(photo: int, row: Record, rank: int = NO_RANK, cluster: int | None = None, overlap: float = 1) -> Member:
    return Member(photo, rank, cluster, overlap, row.picture, owner_of(row), row.credit is not None, position_of(row))


def _facts() -> Select[Any]:
    columns: list[Any] = [photos.c.number, photos.c.landmark, photos.c.owner, *_FACTS]
    return select(*columns).where(~photos.c.private)


def _present(build: str, *columns: Any) -> Select[Any]:
    return (
        select(*columns)
        .select_from(members.join(photos, SAME_PHOTO))
        .where(members.c.build == build, ~photos.c.private)
    )


def _labels(collection: str, rows: Iterable[Record]) -> dict[str, Label]:
    """A label's id comes from its text, in any letter case, so it is the same in every build."""
    by_text: dict[str, list[Record]] = defaultdict(list)
    for row in rows:
        by_text[row.landmark.casefold()].append(row)
    digests = {text: hashlib.sha256(f"{collection}/{text}".encode()).hexdigest()[:16] for text in by_text}
    return {f"lm_{digests[text]}": Label(own[0].landmark, [row.number for row in own]) for text, own in by_text.items()}
