"""Which photos Commons has in an area or a category."""

import math
import zlib
from typing import NamedTuple

from iconoid.geo import Position, metres_between, moved
from iconoid.sources.wikimedia.client import Client, Page, Parameters
from iconoid.sources.wikimedia.pages import COORDINATES, file_info, is_photo, position_of

HITS = 500  # a geosearch gives no more, and cannot be continued
_FULL = 480  # the search's index still has files that were just deleted, and the reply drops those after the cap
WIDEST = 16_000  # metres a side; a box may have 400 km², and is wider than reckoned on the equator's side
SPOT = 100  # metres a side: about one landmark

_BRIEFLY = {"prop": "imageinfo", "iiprop": "user|size|mime"}


class Offer(NamedTuple):
    """A photo that could be imported. Numbers are enough to tell uploaders and spots apart."""

    page: int
    uploader: int
    spot: int  # a square of the map, or a category


class Square(NamedTuple):
    """In metres; the first two lead from the centre of the search to its own."""

    east: float
    north: float
    side: float

    def quarters(self, radius: float) -> list["Square"]:
        """Those that touch the circle."""
        step = self.side / 4
        parts = (Square(self.east + x, self.north + y, 2 * step) for x in (-step, step) for y in (-step, step))
        return [p for p in parts if math.hypot(max(0, abs(p.east) - step), max(0, abs(p.north) - step)) < radius]


def first_squares(radius: float) -> list[Square]:
    squares = [Square(0, 0, 2 * radius)]
    while squares[0].side > WIDEST:
        squares = [quarter for square in squares for quarter in square.quarters(radius)]
    return squares


def list_square(client: Client, site: str, centre: Position, radius: float, square: Square) -> tuple[list[Offer], bool]:
    """The photos within both the square and the circle, and whether the square may hold more."""
    half = square.side / 2
    north, west = moved(centre, square.east - half, square.north + half)
    south, east = moved(centre, square.east + half, square.north - half)
    search = {"generator": "geosearch", "ggsnamespace": "6", "ggsprimary": "all", "ggslimit": str(HITS)}
    search["ggsbbox"] = f"{north:.6f}|{west:.6f}|{south:.6f}|{east:.6f}"
    pages = client.batch(site, {**search, **_BRIEFLY, **COORDINATES, "prop": "imageinfo|coordinates"}).pages
    offers = []
    for page in filter(is_photo, pages):
        if (position := position_of(page)) and metres_between(position, centre) <= radius:
            offers.append(_offer(page, _spot(position, centre)))
    # A page may have two points, the camera's and the object's. Wikimedia's cap counts pages, and others' points.
    hits = sum(max(1, len(page.get("coordinates", ()))) for page in pages)
    return offers, hits >= _FULL


def list_files(
    client: Client, site: str, category: str, rest: Parameters | None
) -> tuple[list[Offer], Parameters | None]:
    """One batch of the category's own photos, and what leads to the next."""
    batch = client.batch(site, {**_members(category, "file"), **_BRIEFLY}, rest)
    return [_offer(page, category) for page in filter(is_photo, batch.pages)], batch.rest


def list_subcategories(client: Client, site: str, category: str) -> dict[int, str]:
    """Titles by page."""
    pages, rest = client.batch(site, _members(category, "subcat"))
    while rest:
        more, rest = client.batch(site, _members(category, "subcat"), rest)
        pages += more
    return {page["pageid"]: page["title"] for page in pages}


def _members(category: str, kind: str) -> Parameters:
    return {"generator": "categorymembers", "gcmtitle": category, "gcmtype": kind, "gcmlimit": "max"}


def _offer(page: Page, spot: str) -> Offer:
    return Offer(page["pageid"], zlib.crc32(file_info(page).get("user", "").encode()), zlib.crc32(spot.encode()))


def _spot(position: Position, centre: Position) -> str:
    step = moved(Position(centre.latitude, 0), SPOT, SPOT)
    return f"{position.latitude // (step.latitude - centre.latitude)},{position.longitude // step.longitude}"
