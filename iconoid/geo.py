"""Positions on the Earth."""

import math
from typing import NamedTuple

from iconoid.errors import InvalidInput

EARTH_RADIUS = 6_371_000  # metres


class Position(NamedTuple):
    latitude: float
    longitude: float


def position_from(latitude: float | None, longitude: float | None) -> Position | None:
    """Check a pair of degrees. 0,0 is what cameras and apps write when they have no fix, so it means none."""
    if latitude is None and longitude is None:
        return None
    if latitude is None or longitude is None:
        raise InvalidInput("latitude and longitude must be given together")
    if not -90 <= latitude <= 90:
        raise InvalidInput(f"latitude {latitude} is not between -90 and 90")
    if not -180 <= longitude <= 180:
        raise InvalidInput(f"longitude {longitude} is not between -180 and 180")
    return Position(latitude, longitude) if latitude or longitude else None


def metres_between(a: Position, b: Position) -> float:
    """The great-circle distance, by the haversine formula."""
    north, east = math.radians(b.latitude - a.latitude), math.radians(b.longitude - a.longitude)
    narrowing = math.cos(math.radians(a.latitude)) * math.cos(math.radians(b.latitude))
    haversine = math.sin(north / 2) ** 2 + narrowing * math.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS * math.asin(min(1.0, math.sqrt(haversine)))
