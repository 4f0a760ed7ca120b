"""What a set of photos says about its landmark. Builds store this, and readers work it out again when photos leave."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from iconoid.geo import Position
from iconoid.naming.location import locate
from iconoid.naming.names import Suggestion
from iconoid.naming.options import NameOptions
from iconoid.naming.photos import TaggedPhoto

NO_RANK = -1  # of a photo that was declared from outside every finding
_LOCATING = 500  # visitors, at most; more would not place a landmark better


class Member(NamedTuple):
    photo: int
    rank: int  # of the finding that it came from, whose region it keeps
    cluster: int | None  # of that finding
    overlap: float  # 0 if the photo is mainly of another landmark
    picture: str
    owner: str | None
    public: bool  # it came from a public source
    position: Position | None


class Sources(NamedTuple):
    """The photos, by number, behind each thing that a build said of one finding."""

    clusters: list[list[int]]  # each with its Iconoid first
    names: list[Suggestion]
    tags: list[Suggestion]
    doubtful: bool

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> Self:
        clusters, names, tags, doubtful = stored
        return cls(clusters, [Suggestion(*name) for name in names], [Suggestion(*tag) for tag in tags], doubtful)

    def among(self, photos: Collection[int], share: float = 0) -> "Sources":
        """With only these photos. A name or a tag stays if some of its own do, and at least this share."""

        def backed(suggestions: list[Suggestion]) -> list[Suggestion]:
            left = ((one, [photo for photo in one.sources if photo in photos]) for one in suggestions)
            return [one._replace(sources=own) for one, own in left if own and len(own) >= share * len(one.sources)]

        names = backed(self.names)
        doubtful = bool(names) and (self.doubtful or names[0].name != self.names[0].name)
        clusters = [[photo for photo in cluster if photo in photos] for cluster in self.clusters]
        return Sources(clusters, names, backed(self.tags), doubtful)


class MinedName(NamedTuple):
    """A Suggestion, with a count in place of its sources."""

    name: str
    score: float
    owners: int
    titled: int
    specificity: float
    photos: int


@dataclass(frozen=True)
class Portrait:
    names: list[MinedName]  # best first
    doubtful: bool
    tags: list[str]
    position: Position | None
    radius: float  # metres within which most of its photos were taken
    photos: int
    owners: int  # that are known
    iconoids: list[tuple[int, int]]  # a photo's number and the size of its cluster, most popular first
    public: int  # of its photos, those from a public source

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        typed = {
            "names": [MinedName(*name) for name in stored["names"]],
            "position": stored["position"] and Position(*stored["position"]),
            "iconoids": [(centre, size) for centre, size in stored["iconoids"]],
        }
        return cls(**{**stored, **typed})


def portrait_of(members: Sequence[Member], sources: Mapping[int, Sources]) -> Portrait:
    """`sources` are by rank, the landmark's own finding first. After a split, a name goes with most of its photos."""
    photos = {member.photo: member for member in members}
    visitors = {number: member.owner or member.picture for number, member in photos.items()}
    names: dict[str, MinedName] = {}
    tags: dict[str, str] = {}
    iconoids: dict[int, int] = {}
    doubtful = False
    for rank, whole in sources.items():
        own = [member for member in members if member.rank == rank]
        part = whole.among({member.photo for member in own}, share=0.5)
        doubtful = doubtful if names else part.doubtful
        for one in part.names:
            owners = min(one.owners, len({visitors[photo] for photo in one.sources}))
            mined = MinedName(one.name, one.score, owners, min(one.titled, owners), one.specificity, len(one.sources))
            names.setdefault(one.name.casefold(), mined)
        tags |= {one.name.casefold(): one.name for one in part.tags}
        homes = {member.cluster for member in own}
        iconoids |= {cluster[0]: len(cluster) for at, cluster in enumerate(part.clusters) if cluster and at in homes}
    ranked = list(names.values())
    placed = list(dict.fromkeys(visitors[number] for number, each in photos.items() if each.position))
    asked = set(placed[:: 1 + len(placed) // _LOCATING])
    location = locate(TaggedPhoto(by, n, None, (), photos[n].position) for n, by in visitors.items() if by in asked)
    return Portrait(
        ranked,
        doubtful or any(best.owners < NameOptions.sure_owners for best in ranked[:1]),
        list(tags.values()),
        location.position if location else None,
        location.radius if location else 0,
        len(photos),
        len({member.owner for member in members} - {None}),
        list(iconoids.items()) or [(photo, len(photos)) for photo in list(photos)[:1]],
        sum(member.public for member in photos.values()),
    )
