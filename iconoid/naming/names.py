"""Names from the photos' own tags, by the per-owner tag score (Simon et al. 2007; Weyand 2016, §6.7)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from iconoid.geo import Position, median_position, metres_between
from iconoid.naming.vocabulary import could_be_name, spelling_key


@dataclass(frozen=True)
class NameOptions:
    min_coverage: float = 0.25  # of a landmark's taggers must use a tag for it to be the name
    many_owners: int = 4  # or this many, since among hundreds no spelling is that common
    town_radius: float = 1500  # metres; a tag whose photos spread further than this around their landmark is a town's
    site_radius: float = 300  # one whose photos stay within this is a site's, however many landmarks it holds
    common: float = 0.2  # of all photos; a tag on more must belong mostly to one landmark
    tags: int = 5  # kept beside the name


class TaggedPhoto(NamedTuple):
    owner: Hashable  # a photo without one is its own
    picture: Hashable  # equal for copies
    title: str | None
    tags: tuple[str, ...]
    position: Position | None

    @property
    def phrases(self) -> tuple[str, ...]:
        return (self.title, *self.tags) if self.title else self.tags


class Naming(NamedTuple):
    name: str | None
    tags: list[str]
    sources: list[int]  # the photos that carry the name


class _Candidate(NamedTuple):
    rank: float
    key: str
    photos: list[int]


def name_landmarks(
    photos: Sequence[TaggedPhoto], landmarks: Sequence[Sequence[int]], options: NameOptions
) -> list[Naming]:
    """`photos` is the whole collection, clutter too, and each landmark a list of places in it."""
    key_of = cache(lambda tag: spelling_key(tag) if could_be_name(tag) else "")
    keys = [set(map(key_of, photo.phrases)) - {""} for photo in photos]
    carriers: dict[str, list[int]] = defaultdict(list)
    for number, photo_keys in enumerate(keys):
        for key in photo_keys:
            carriers[key].append(number)
    uses = cache(lambda key: Counter(photos[number].owner for number in carriers[key]))

    def candidates(members: Sequence[int]) -> list[_Candidate]:
        tagged = Counter(photos[number].owner for number in members if keys[number])
        here: dict[str, list[int]] = defaultdict(list)
        for number in members:
            for key in keys[number]:
                here[key].append(number)
        found = []
        for key, numbers in here.items():
            counts = Counter(photos[number].owner for number in numbers)
            score = sum(count / uses(key)[owner] for owner, count in counts.items())  # the thesis's
            coverage = sum(count / tagged[owner] for owner, count in counts.items()) / len(tagged)
            agreed = len(counts) >= min(2, len(tagged)) and len({photos[number].picture for number in numbers}) >= 2
            if agreed and (coverage >= options.min_coverage or len(counts) >= options.many_owners):
                # The score alone is a head count, which the town wins; with one owner it is 1 for any stray tag.
                found.append(_Candidate(score * (score / len(uses(key)) * coverage) ** 0.5, key, numbers))
        return sorted(found, key=lambda candidate: (-candidate.rank, -len(candidate.key), candidate.key))

    ranked = [candidates(members) for members in landmarks]
    wide = _city_wide(photos, carriers, ranked, options)
    namings = []
    for found in ranked:
        best = [candidate for candidate in found if candidate.key not in wide][: 1 + options.tags]
        spellings = [
            _best_spelling([tag for number in numbers for tag in photos[number].phrases if key_of(tag) == key])
            for _, key, numbers in best
        ]
        namings.append(Naming(spellings[0], spellings[1:], best[0].photos) if best else Naming(None, [], []))
    return namings


def _city_wide(
    photos: Sequence[TaggedPhoto], carriers: dict[str, list[int]], ranked: list[list[_Candidate]], options: NameOptions
) -> set[str]:
    """Tags of an area rather than a thing in it."""
    appearances: dict[str, list[tuple[_Candidate, list[_Candidate]]]] = defaultdict(list)
    for found in ranked:
        for candidate in found:
            appearances[candidate.key].append((candidate, found))

    def radius(numbers: list[int]) -> float | None:
        """Within which two thirds of the owners took their photos."""
        positions = list({photos[n].owner: position for n in numbers if (position := photos[n].position)}.values())
        if len(positions) < 5:
            return None
        return float(np.quantile(metres_between(positions, median_position(positions)), 2 / 3))

    def is_wide(key: str) -> bool:
        main = max((candidate.photos for candidate, _ in appearances[key]), key=len)
        if (spread := radius(carriers[key])) is not None:
            # A mountain is photographed from far apart, but then so are its own photos.
            if spread > options.town_radius + 2 * (radius(main) or 0):
                return True
            if spread < options.site_radius and len(carriers[key]) < options.common * len(photos):
                return False
        prevalence = len(carriers[key]) / len(photos)
        if prevalence > options.common and len(main) / len(carriers[key]) < min(0.7, 1.5 * prevalence):
            return True
        # It comes with the narrower tags of several landmarks, each of which the others lack.
        names: list[set[str]] = []
        for _, found in appearances[key]:
            narrower = [other.key for other in found if len(carriers[other.key]) < 0.7 * len(carriers[key])]
            if narrower:
                if any(narrower[0] not in earlier for earlier in names):
                    return True
                names.append({other.key for other in found})
        return False

    return set(filter(is_wide, appearances))


def _best_spelling(spellings: list[str]) -> str:
    """With spaces and capitals if anyone wrote it so, then the most common."""
    counts = Counter(spelling.strip() for spelling in spellings)
    return max(sorted(counts), key=lambda text: (" " in text, not text.islower() and not text.isupper(), counts[text]))
