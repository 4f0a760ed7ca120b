"""Owners, titles, tags and positions, as careless as those on a photo-sharing site."""

from dataclasses import dataclass

import numpy as np

from iconoid.demo.buildings import LANDMARKS, TOWN_NAME, position_at
from iconoid.geo import Position

OWNERS = tuple(f"visitor-{number:02}" for number in range(1, 41))
BURST_OWNER, BURST_TAG = "visitor-41", "roll 12 keepers"
CAMERAS = ("nikon d90", "canon eos 400d", "iphone", "lumix", "35mm")
SMALL_TALK = ("holiday", "travel", "architecture", "summer", "weekend", "europe", "old town", "friends")


@dataclass(frozen=True)
class Caption:
    owner: str = ""
    title: str = ""
    tags: tuple[str, ...] = ()
    position: Position | None = None


def caption(
    owner: str, subject: str, detail: str | None, place: tuple[float, float], named: bool, rng: np.random.Generator
) -> Caption:
    """`place` is the camera's (x, z); `named` is whether the owner troubled to tag the subject."""
    year, month, day = rng.integers((2009, 1, 1), (2020, 13, 29))
    others = [plot.name for plot in LANDMARKS if plot.name != subject]
    chances = {
        _any_case(TOWN_NAME, rng): 0.85,
        _any_case(subject, rng): float(named),
        (detail or "").lower(): 0.7,
        others[rng.integers(len(others))].lower(): 0.06,
        CAMERAS[OWNERS.index(owner) % len(CAMERAS)]: 0.35,
        str(year): 0.3,
        f"{year}-{month:02}-{day:02}": 0.1,
        **dict.fromkeys(SMALL_TALK, 0.12),
    }
    tags = tuple(tag for tag, chance in chances.items() if tag and rng.random() < chance)
    titles = [f"IMG_{rng.integers(1000, 9999)}", f"DSC{rng.integers(9999):05}.JPG", "", f"{TOWN_NAME} {year}"]
    title = subject if named and rng.random() < 0.3 else titles[rng.choice(4, p=(0.5, 0.3, 0.1, 0.1))]
    return Caption(owner, title, tags, _fix(place, rng))


def burst_caption(frame: int, place: tuple[float, float]) -> Caption:
    """One owner's private tag, put on a whole upload: frequent, but no name."""
    return Caption(BURST_OWNER, f"IMG_{2041 + frame}", (BURST_TAG, TOWN_NAME.lower()), position_at(*place))


def _any_case(name: str, rng: np.random.Generator) -> str:
    return (name, name.lower(), name.upper())[rng.choice(3, p=(0.5, 0.42, 0.08))]


def _fix(place: tuple[float, float], rng: np.random.Generator) -> Position | None:
    if rng.random() > 0.7:
        return None
    error = 3000 if rng.random() < 0.05 else 10  # metres: placed on a map from memory, or by GPS
    return position_at(*rng.normal(place, error))
