"""Which photos make up which landmark, once the edits are played over a build's findings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from iconoid.catalog.edits import Change
from iconoid.catalog.findings import Basis
from iconoid.catalog.portraits import Member

CLAIM = 0.3  # the overlap from which a declared photo speaks for its cluster; a close-up of one part has less


@dataclass(eq=False)
class Group:
    ids: list[str]  # its own, then those that now lead to it; none if it is no landmark
    rank: int | None = None  # of the finding that it began as
    members: Sequence[Member] = ()  # empty too if nothing touches that finding, so that they were not read
    pinned: set[int] = field(default_factory=set)  # photos that an admin put there
    changed: bool = False  # its members are no longer just that finding's
    declared: bool = False
    hidden: bool = False
    approved: bool = False


def touched_by(changes: Iterable[Change]) -> tuple[set[str], set[int], set[int]]:
    """The landmarks, the anchors and the declared photos that `arrange` must find in its basis."""
    ids: set[str] = set()
    anchors: set[int] = set()
    declared: set[int] = set()
    for change in changes:
        if change.do in ("merge", "split", "remove", "add") or change.fields.get("cover"):
            ids |= {change.landmark, change.other or change.landmark}
        anchors.update(change.anchors, change.kept)
        declared.update(change.photos if change.do in ("add", "declare") else ())
    return ids, anchors, declared


def arrange(basis: Basis, changes: Sequence[Change]) -> list[Group]:
    """The groups that a change names or that were read, those without ids too. The other findings stay as they are.

    A change whose landmark this build lacks does nothing, and waits for one that has it.
    """
    named = {landmark for change in changes for landmark in (change.landmark, change.other)}
    arrangement, labels = _Arrangement(basis, named), dict(basis.labels)
    # A label has no place in the log. It comes as late as it can, so that it meets landmarks as admins have left them.
    for change in changes:
        for landmark in (change.landmark, change.other):
            if landmark in labels:
                arrangement.label(landmark, labels.pop(landmark).photos)
        arrangement.apply(change)
    for landmark, label in labels.items():
        arrangement.label(landmark, label.photos)
    return arrangement.groups


class _Arrangement:
    def __init__(self, basis: Basis, named: Iterable[str | None]) -> None:
        ranks = {basis.ranks[each] for each in named if each in basis.ranks}.union(basis.holdings)
        found = {rank: Group(list(basis.findings[rank].ids), rank) for rank in sorted(ranks)}
        for rank, holding in basis.holdings.items():
            found[rank].members = holding.members
        self._basis, self.groups = basis, list(found.values())
        self._by_id = {landmark: group for group in self.groups for landmark in group.ids}
        self._homes = {photo: found[rank] for photo, rank in basis.holders.items() if rank is not None}

    def apply(self, change: Change) -> None:
        group, photos = self._by_id.get(change.landmark), set(change.photos)
        if change.do == "set":
            self._flag(group if group and group.ids[0] == change.landmark else None, change)
        elif change.do == "declare":
            self._pin(self._begin(Group([change.landmark], declared=True)), change.photos)
        elif change.do == "merge" and change.other:
            self._merge(change.landmark, change.other)
        elif change.do == "split" and change.other:
            self._split(group or Group([]), change.other, change)
        elif change.do == "add" and group:
            self._pin(group, change.photos)
        elif change.do == "remove" and group:
            self._move(group, Group([]), lambda member: member.photo in photos)

    def label(self, landmark: str, photos: Sequence[int]) -> None:
        free = [photo for photo in photos if photo not in self._homes or photo not in self._homes[photo].pinned]
        self._pin(self._begin(Group([landmark], declared=True)), free)

    def _flag(self, group: Group | None, change: Change) -> None:
        """These go with photos, not with ids: a scrap that was hidden must not hide the landmark that absorbs it."""
        if group:
            group.approved = change.fields.get("approved", group.approved)
        if "hidden" in change.fields:
            for each in filter(None, [group, *self._made_of(change.anchors, change.newest)]):
                each.hidden = change.fields["hidden"]

    def _merge(self, landmark: str, other: str) -> None:
        first, second = (self._by_id.get(each) or self._begin(Group([each])) for each in (landmark, other))
        if first is second:
            if first.ids[0] == other:  # the build has joined them too, the other way round
                first.ids.sort(key=lambda each: each != landmark)
        elif first.declared and second.declared and [first.ids[0], second.ids[0]] != [landmark, other]:
            return  # nobody asked for these two to be one
        elif second.declared and second.ids[0] != other:
            self._absorb(second, first)
        else:
            first.hidden = first.hidden if first.members else second.hidden
            self._absorb(first, second)

    def _split(self, group: Group, new: str, change: Change) -> None:
        part = self._begin(Group([new], declared=group.declared, hidden=group.hidden, approved=group.approved))
        for found in self._made_of(change.anchors, change.newest, besides=group):  # the build has split them too
            self._absorb(part, found)
        moved, kept = set(change.photos), set(change.kept)
        votes: Counter[tuple[int, int | None]] = Counter()
        for member in group.members:
            votes[_cluster(member)] += (member.photo in moved) - (member.photo in kept)

        def goes(member: Member) -> bool:
            """A photo that came later follows most of its cluster."""
            follows = member.cluster is not None and member.photo not in kept and votes[_cluster(member)] > 0
            return member.photo in moved or follows

        self._move(group, part, goes)
        # The build gives the id to the larger part, which may be the one that has just left.
        if group.ids and 2 * sum(member.photo in kept for member in group.members) < len(kept):
            for found in self._made_of(change.kept, change.newest, besides=group):
                self._absorb(group, found)

    def _pin(self, group: Group, photos: Sequence[int]) -> None:
        present = {photo: loose for photo in photos if (loose := self._basis.loose[photo])}
        by_holder: dict[Group, set[int]] = defaultdict(set)
        for photo in present:
            if (holder := self._homes.get(photo)) and holder is not group:
                by_holder[holder].add(photo)
        for holder, own in by_holder.items():
            self._take(group, holder, own)
        lacking = present.keys() - {member.photo for member in group.members if member.overlap}
        group.members = [*group.members, *(loose for photo, loose in present.items() if photo in lacking)]
        group.pinned |= present.keys()
        group.changed = True
        self._homes |= dict.fromkeys(present, group)

    def _take(self, group: Group, holder: Group, photos: set[int]) -> None:
        """A declared landmark also takes the clusters that its photos stand in, or it would have them as rivals."""
        claims = group.declared and bool(holder.ids)
        clustered = [member for member in holder.members if claims and member.cluster is not None]
        claimed = {_cluster(member) for member in clustered if member.photo in photos and member.overlap >= CLAIM}
        others = holder.pinned - photos
        contested = claimed & {_cluster(member) for member in clustered if member.photo in others}
        chief = {cluster for cluster, _ in Counter(map(_cluster, clustered)).most_common(1)}
        self._move(holder, group, lambda member: member.photo in photos or _cluster(member) in claimed - contested)
        # Between two declared landmarks, nothing tells which of them the cluster's other photos show.
        self._move(holder, Group([]), lambda member: _cluster(member) in contested and member.photo not in others)
        if claims and not holder.declared and (chief & claimed or len(holder.members) < 2):
            self._absorb(group, holder)

    def _made_of(self, anchors: Collection[int], newest: int, besides: Group | None = None) -> list[Group]:
        """The discovered landmarks that are mostly these photos, going by the photos that there were then."""
        shared = Counter(self._homes[photo] for photo in anchors if photo in self._homes)
        return [
            group
            for group, count in shared.items()
            if group.ids and group is not besides and not group.declared and count >= min(2, len(anchors))
            if 2 * count > sum(member.overlap > 0 and member.photo <= newest for member in group.members)
        ]

    def _begin(self, group: Group) -> Group:
        self.groups.append(group)
        self._by_id[group.ids[0]] = group
        return group

    def _absorb(self, group: Group, other: Group) -> None:
        self._move(other, group, lambda _: True)
        self._by_id |= dict.fromkeys(other.ids, group)
        group.ids, other.ids = group.ids + other.ids, []
        group.declared |= other.declared

    def _move(self, source: Group, target: Group, goes: Callable[[Member], bool]) -> None:
        if going := [member for member in source.members if goes(member)]:
            source.members = [member for member in source.members if not goes(member)]
            target.members = [*target.members, *going]
            source.changed = target.changed = True
            photos = {member.photo for member in going}
            target.pinned |= source.pinned & photos
            source.pinned -= photos
            self._homes |= {photo: target for photo in photos if self._homes.get(photo) is source}


def _cluster(member: Member) -> tuple[int, int | None]:
    return member.rank, member.cluster
