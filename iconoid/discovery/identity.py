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

    def rank(pair: tuple[str, int]) -> tuple[int, int, int, int]:
        """A landmark can lie wholly in its neighbour's photos, so among equals the closer fit comes first."""
        old, new = pair
        return -shared[pair], len(known[old]) + len(found[new]), age[old], new

    ranked = sorted(shared, key=rank)
    # An id stays with the bulk of its photos, even if they are merged away: a scrap left behind must not take it.
    intact = {old for (old, _), count in shared.items() if count > MIN_SHARE * len(known[old])}

    identities = [Identity(None, []) for _ in found]
    placed: set[str] = set()
    for old, new in ranked:
        enough = shared[old, new] > MIN_SHARE * len(known[old] if old in intact else found[new])
        if enough and old not in placed and identities[new].id is None:
            identities[new] = Identity(old, [])
            placed.add(old)
    for old, new in ranked:
        if old not in placed and shared[old, new] > MIN_SHARE * len(known[old]):
            identities[new].absorbed.append(old)
            placed.add(old)
    return identities
