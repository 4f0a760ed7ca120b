"""Which phrases name an area or an outing rather than one thing. It needs no list of places."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from iconoid.geo import Position, median_position, metres_between
from iconoid.naming.candidates import Candidate
from iconoid.naming.options import NameOptions
from iconoid.naming.usage import Usage

_MIN_POSITIONS = 5  # the spread of fewer is chance
_STRAYS = 2  # photos of other landmarks make a folder an outing; one may be misfiled
_SAMPLE = 500  # photos are enough to measure a spread

_Appearance = tuple[Candidate, Sequence[Candidate]]  # with all the candidates of its landmark


def area_keys(usage: Usage, ranked: Sequence[Sequence[Candidate]], placed: set[int], options: NameOptions) -> set[str]:
    """`ranked` holds each landmark's candidates, and `placed` the photos of all landmarks."""
    appearances: dict[str, list[_Appearance]] = defaultdict(list)
    for found in ranked:
        for candidate in found:
            appearances[candidate.key].append((candidate, found))
    return {key for key, seen in appearances.items() if _is_area(usage, key, seen, placed, options)}


def _is_area(usage: Usage, key: str, seen: list[_Appearance], placed: set[int], options: NameOptions) -> bool:
    carriers = usage.carriers[key]
    main = max((candidate.photos for candidate, _ in seen), key=len)
    prevalence, share = len(carriers) / len(usage.photos), len(main) / len(carriers)
    if _are_namesakes(usage, seen, options):
        return False
    if all(candidate.in_folders for candidate, _ in seen) and len(placed.intersection(carriers)) >= len(main) + _STRAYS:
        return True  # a folder that spans several landmarks, however unevenly
    if share >= options.mostly:
        return False
    if (spread := _radius(usage, carriers)) is not None:
        # A mountain is photographed from far apart, but then so are its own photos.
        if spread > options.town_radius and spread > options.town_radius + 2 * (_radius(usage, main) or 0):
            return True
        if spread < options.site_radius and prevalence < options.common:
            return False
    if prevalence > options.common and share < options.lift * prevalence:
        return True
    is_bulk_tag = len(seen) > 1 and len(usage.owners(key)) == 1  # one owner's, on a whole upload
    return is_bulk_tag or _spans_named_landmarks(usage, key, seen, options)


def _spans_named_landmarks(usage: Usage, key: str, seen: list[_Appearance], options: NameOptions) -> bool:
    """It comes with the narrower phrases of several landmarks, each of which the others lack."""
    limit = options.mostly * len(usage.carriers[key])
    earlier: list[set[str]] = []
    for _, found in seen:
        if narrower := next((other.key for other in found if len(usage.carriers[other.key]) < limit), None):
            if any(narrower not in keys for keys in earlier):
                return True
            earlier.append({other.key for other in found})
    return False


def _are_namesakes(usage: Usage, seen: list[_Appearance], options: NameOptions) -> bool:
    """Two towns may each have a "Royal Palace": it is the title of both, and they lie far apart."""
    best = [candidate for candidate, found in seen if candidate is found[0] and candidate.titled >= 2]
    if not best or sum(len(candidate.photos) for candidate in best) < len(usage.carriers[best[0].key]) / 2:
        return False
    centres = [median_position(positions) for one in best if (positions := _positions(usage, one.photos))]
    points = np.array(centres)
    nearest = (metres_between(points[:place], points[place]).min() for place in range(1, len(points)))
    return len(points) >= 2 and all(metres > options.namesake_distance for metres in nearest)


def _positions(usage: Usage, numbers: list[int]) -> list[Position]:
    """One an owner, unless there are too few owners, as in one person's library."""
    sample = (usage.photos[number] for number in numbers[:: 1 + len(numbers) // _SAMPLE])
    placed = [(photo.owner, photo.position) for photo in sample if photo.position]
    by_owner = dict(placed)
    return list(by_owner.values()) if len(by_owner) >= _MIN_POSITIONS else [position for _, position in placed]


def _radius(usage: Usage, numbers: list[int]) -> float | None:
    """Metres within which two thirds of the photos were taken, around their middle."""
    if len(positions := _positions(usage, numbers)) < _MIN_POSITIONS:
        return None
    points = np.array(positions)
    distances = np.sort(metres_between(points, np.sort(points, axis=0)[len(points) // 2]))
    return float(distances[2 * len(distances) // 3])
