"""The catalog that every reader sees: one pure function of a build, the edits, and the photos that are left."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from iconoid.catalog.arrangement import Group, arrange, touched_by
from iconoid.catalog.database import Record
from iconoid.catalog.edits import Change, Edit, read_log, standing_changes
from iconoid.catalog.findings import Basis, Finding, Holding, read_basis, widen
from iconoid.catalog.portraits import NO_RANK, Member, MinedName, Portrait, portrait_of
from iconoid.errors import NotFound
from iconoid.geo import Position
from iconoid.naming.vocabulary import spelling_key

MANY_OWNERS = 20  # a collection with more holds strangers' photos,
FEW_OWNERS = 3  # and what fewer than this photographed may be somebody's home

Fields = dict[str, Any]


@dataclass(frozen=True)
class Landmark:
    id: str
    merged: list[str]  # ids that now lead to it
    name: str | None
    names: dict[str, str]  # by language
    mined: list[MinedName]  # best first, whether or not it goes by one of them
    doubtful: bool
    tags: list[str]
    position: Position | None
    radius: float  # metres within which most of its photos were taken
    photos: int
    owners: int
    iconoids: list[tuple[int, int]]  # a photo's number and the size of its cluster, most popular first
    cover: int
    external_id: str | None
    wikidata: str | None
    article: str | None
    declared: bool
    hidden: bool
    approved: bool
    held: bool
    edited: frozenset[str]  # the fields that an admin has set
    ranks: list[int] = field(compare=False)  # of the build's findings that it draws on
    members: tuple[Member, ...] | None = field(compare=False)  # None if it is one finding, less the absent photos
    pinned: frozenset[int] = field(compare=False)  # photos that an admin put in it

    @property
    def alternatives(self) -> list[MinedName]:
        return [each for each in self.mined if each.name != self.name]

    @property
    def faces(self) -> set[int]:
        """The photos that stand for it."""
        return {self.cover, *(centre for centre, _ in self.iconoids)}

    @property
    def answers(self) -> bool:
        return not (self.hidden or self.held)

    @cached_property
    def spelling(self) -> str:
        """Of its name, to sort and compare by."""
        return spelling_key(self.name or "")

    @cached_property
    def letters(self) -> str:
        """What a search looks through."""
        texts = self.name, *self.names.values(), *(each.name for each in self.mined), *self.tags
        return " ".join(map(spelling_key, filter(None, {*texts, self.external_id, self.wikidata})))


class _Source(NamedTuple):
    """A landmark's photos: one finding with its stored portrait, or members from any findings."""

    ranks: list[int]
    finding: Finding | None = None
    members: tuple[Member, ...] | None = None
    holdings: Sequence[Holding] = ()  # for each rank

    def portrait(self) -> Portrait:
        if self.finding and self.finding.portrait:
            return self.finding.portrait
        sources = {rank: held.sources for rank, held in zip(self.ranks, self.holdings, strict=True)}
        return portrait_of(self.members or (), sources)


class _Drawn(NamedTuple):
    order: int
    source: _Source
    portrait: Portrait
    said: object  # all else that the landmark was made from; None if no edit touches it
    landmark: Landmark | None  # None if it has no photos left


@dataclass(frozen=True, eq=False)
class Catalog:
    collection: str
    build: str
    revision: int
    log: list[Edit]
    landmarks: list[Landmark]  # by popularity, hidden and held ones too
    places: dict[str, int]  # in that list, by id, including the ids of landmarks that were merged
    detail_names: dict[str, dict[str | None, str | None]]  # by id, then by language or None
    basis: Basis
    drawn: dict[str, _Drawn]  # spares the next catalog the landmarks that have not changed

    def landmark(self, landmark: str) -> Landmark:
        if landmark not in self.places:
            raise NotFound(f"there is no landmark {landmark!r}")
        return self.landmarks[self.places[landmark]]

    def edit(self, edit: str) -> Edit:
        for each in self.log:
            if each.id == edit:
                return each
        raise NotFound(f"there is no edit {edit!r}")

    def finding(self, rank: int) -> str:
        """The id under which the build recorded it."""
        return self.basis.findings[rank].ids[0]


def read_catalog(connection: Connection, collection: Record, build: Record, earlier: Catalog | None = None) -> Catalog:
    """`earlier` is of the same build. If only edits have come since, only they are read."""
    earlier = earlier if earlier and earlier.revision <= collection.revision else None
    news = read_log(connection, collection.id, earlier.revision if earlier else 0)
    if earlier and earlier.revision + len(news) == collection.revision:
        basis = earlier.basis
    else:
        basis = read_basis(connection, build, earlier.basis if earlier else None)
    log = (earlier.log if earlier else []) + news
    widen(connection, build.id, basis, *touched_by(standing_changes(log)))
    return catalog_of(collection.id, build.id, collection.revision, basis, log, earlier.drawn if earlier else {})


def catalog_of(
    collection: str, build: str, revision: int, basis: Basis, log: list[Edit], earlier: Mapping[str, _Drawn]
) -> Catalog:
    changes = standing_changes(log)
    edited, links, detail_names = _values(basis, changes)
    groups, drawn = arrange(basis, changes), {}

    def draw(group: Group, said: object, layers: Sequence[Fields], link: Mapping[str, Any]) -> _Drawn:
        known, source = earlier.get(group.ids[0]), _source_of(group, basis)
        if known and known.source == source and known.said == said:
            return known
        portrait = known.portrait if known and known.source == source else source.portrait()
        made = _landmark(group, source, portrait, _overlaid(layers), link, basis.owners) if portrait.photos else None
        return _Drawn(min(source.ranks, default=len(basis.findings)), source, portrait, said, made)

    arranged = {group.rank for group in groups}
    for rank, finding in enumerate(basis.findings):
        if rank not in arranged:
            known = earlier.get(finding.ids[0])
            same = known and known.source.finding is finding and not known.said
            drawn[finding.ids[0]] = known if known and same else draw(Group(finding.ids, rank), None, [], {})
    for group in groups:
        if ids := group.ids:
            # What was said of a landmark follows it into a merge, but yields to what was said of the survivor.
            layers = [edited[each] for each in reversed(ids) if each in edited]
            link = next((links[each] for each in ids if each in links), {})
            said = ids, layers, link, group.pinned, group.declared, group.hidden, group.approved
            drawn[ids[0]] = draw(group, said, layers, link)
    landmarks = [each.landmark for each in sorted(drawn.values(), key=attrgetter("order")) if each.landmark]
    places = {each: place for place, landmark in enumerate(landmarks) for each in (landmark.id, *landmark.merged)}
    return Catalog(collection, build, revision, log, landmarks, places, detail_names, basis, drawn)


def _source_of(group: Group, basis: Basis) -> _Source:
    if group.rank is not None and not group.changed and basis.findings[group.rank].portrait:
        return _Source([group.rank], basis.findings[group.rank])
    ranks = sorted({each.rank for each in group.members} - {NO_RANK}, key=lambda rank: (rank != group.rank, rank))
    return _Source(ranks, None, tuple(group.members), [basis.holdings[rank] for rank in ranks])


def _values(
    basis: Basis, changes: Sequence[Change]
) -> tuple[dict[str, Fields], dict[str, Mapping[str, Any]], dict[str, dict[str | None, str | None]]]:
    """The last word on each field: admins' and Wikidata's by landmark id, and admins' by detail id."""
    said: dict[str, list[Mapping[str, Any]]] = defaultdict(list)
    for landmark, label in basis.labels.items():
        said[landmark].append({"name": label.name})
    links: dict[str, Mapping[str, Any]] = {}
    details: dict[str, dict[str | None, str | None]] = {}
    for change in changes:
        if change.do == "link":
            links[change.landmark] = change.fields
        elif change.do == "detail" and change.other:
            names = details.setdefault(change.other, {})
            names.update({language or None: name for language, name in change.fields.items()})
        elif change.fields:
            said[change.other or change.landmark].append(change.fields)
    return {landmark: _overlaid(layers) for landmark, layers in said.items()}, links, details


def _overlaid(layers: Sequence[Mapping[str, Any]]) -> Fields:
    """Later ones win, and names do so language by language."""
    fields: Fields = {}
    for layer in layers:
        names = {"names": {**fields.get("names", {}), **layer["names"]}} if "names" in layer else {}
        fields |= {**layer, **names}
    return fields


def _landmark(
    group: Group, source: _Source, portrait: Portrait, own: Fields, link: Mapping[str, Any], owners: int
) -> Landmark:
    homely = owners > MANY_OWNERS and portrait.owners < FEW_OWNERS and 2 * portrait.public < portrait.photos
    agreed = own.get("wikidata", link.get("wikidata")) == link.get("wikidata")
    said = _overlaid([{name: value for name, value in link.items() if value and agreed}, own])
    position, cover = said.get("position", portrait.position), said.get("cover")
    return Landmark(
        id=group.ids[0],
        merged=group.ids[1:],
        name=said.get("name", portrait.names[0].name if portrait.names else None),
        names={language: name for language, name in said.get("names", {}).items() if name},
        mined=portrait.names,
        doubtful=portrait.doubtful and "name" not in said,
        tags=said.get("tags", portrait.tags),
        position=Position(*position) if position else None,
        radius=portrait.radius,
        photos=portrait.photos,
        owners=portrait.owners,
        iconoids=portrait.iconoids,
        cover=cover if cover and any(each.photo == cover for each in group.members) else portrait.iconoids[0][0],
        external_id=said.get("external_id"),
        wikidata=said.get("wikidata"),
        article=said.get("article"),
        declared=group.declared,
        hidden=group.hidden,
        approved=group.approved,
        held=homely and not (group.approved or group.declared),
        edited=frozenset(own),
        ranks=source.ranks,
        members=source.members,
        pinned=frozenset(group.pinned),
    )
