"""Which of a new build's landmarks are ones that were known before, going by their photos."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

MIN_SHARE = 0.5  # of the smaller; a photo or two that show a neighbour as well must not pass its id on


class Identity(NamedTuple):
    id: str | None  # None if the landmark is new
    absorbed: list[str]  # earlier landmarks that are now mostly inside it


def carry_ids(known: Mapping[str, set[int]], found: Sequence[set[int]]) -> list[Identity]:
    """After a split, the part with most of the photos keeps the id. After a merge, the largest landmark's id stays."""
    holders: dict[int, list[str]] = defaultdict(list)
    for landmark, photos in known.items():
        for photo in photos:
            holders[photo].append(landmark)
    shared = Counter((old, new) for new, photos in enumerate(found) for photo in photos for old in holders[photo])
    age = {landmark: number for number, landmark in enumerate(known)}
    ranked = sorted(shared, key=lambda pair: (-shared[pair], age[pair[0]], pair[1]))

    identities = [Identity(None, []) for _ in found]
    placed: set[str] = set()
    for old, new in ranked:
        enough = shared[old, new] > MIN_SHARE * min(len(known[old]), len(found[new]))
        if enough and old not in placed and identities[new].id is None:
            identities[new] = Identity(old, [])
            placed.add(old)
    for old, new in ranked:
        if old not in placed and shared[old, new] > MIN_SHARE * len(known[old]):
            identities[new].absorbed.append(old)
            placed.add(old)
    return identities
