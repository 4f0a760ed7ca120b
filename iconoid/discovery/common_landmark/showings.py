"""What every method gives: for each picture, whether it shows the object, and where."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iconoid.discovery.grouping import group_regions
from iconoid.vision.boxes import Box

BAG = 5  # box pairs kept of a picture


class BoxPair(NamedTuple):
    """A part of the object in two pictures. Boxes are shares of their picture's sides."""

    picture: int
    other: int
    box: Box
    other_box: Box
    strength: float  # 1 is the least that joins two pictures

    def reversed(self) -> "BoxPair":
        return BoxPair(self.other, self.picture, self.other_box, self.box, self.strength)


class Showing(NamedTuple):
    score: float  # from 0.5 up, and the nearer to 1 the more pairs there are and the stronger
    box: Box
    bag: list[BoxPair]  # the strongest first


def showings(pairs: Sequence[BoxPair]) -> dict[int, Showing]:
    """For each picture that `pairs` hold."""
    if not pairs:
        return {}
    ends = np.array([(pair.picture, pair.other) for pair in pairs])
    regions = group_regions(ends, np.zeros_like(ends), np.array([(pair.box, pair.other_box) for pair in pairs]))
    bags: dict[int, list[BoxPair]] = {picture: [] for picture in regions}
    for pair in sorted(pairs, key=lambda pair: -pair.strength):
        bags[pair.picture].append(pair)
        bags[pair.other].append(pair.reversed())
    return {
        picture: Showing(1 - 1 / (1 + sum(pair.strength for pair in bag)), regions[picture][0], bag[:BAG])
        for picture, bag in bags.items()
    }
