"""Shows admins the matches that were rejected as overlays, and lets them overrule one."""

import numpy as np

from iconoid.catalog import overlays
from iconoid.catalog.builds import newest_build
from iconoid.catalog.collections import get_collection
from iconoid.catalog.database import Page, Record, page_of
from iconoid.catalog.photos import photos_by_number
from iconoid.services.engines import engine_in
from iconoid.services.installation import Installation
from iconoid.services.records import Records
from iconoid.vision import drawing
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import OverlayOptions, Screen
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA, Tile


def list_rejections(
    installation: Installation, collection: str, overruled: bool | None, after: int | None, limit: int
) -> Page:
    with installation.database.read() as connection:
        get_collection(connection, collection)
        return page_of(connection, overlays.rejections_of(collection, overruled), after, limit)


def overrule(installation: Installation, collection: str, rejection: str, overruled: bool, key: str | None) -> Record:
    """It counts from the next build on."""
    with installation.database.write() as connection:
        overlays.set_overruled(connection, collection, rejection, overruled, key)
        return overlays.get_rejection(connection, collection, rejection)


def draw_evidence(installation: Installation, collection: str, rejection: str) -> bytes:
    """Made when asked for, so that nothing of a deleted photo is left behind in it."""
    with installation.database.read() as connection:
        row = overlays.get_rejection(connection, collection, rejection)
        photos = photos_by_number(connection, [row.first, row.second])
        build = newest_build(connection, collection)
    engine = engine_in(build.options if build else {})
    records, tiles = Records(installation, collection), [Tile(tuple(box)) for box in row.tiles]
    pictures = [decode(records.original(photos[number]), WORKING_AREA).pixels for number in (row.first, row.second)]
    views = [engine.view(installation, tile.cut(pixels)) for tile, pixels in zip(tiles, pictures, strict=True)]
    screen = Screen(Side(views[0]), Side(views[1]), MatchOptions(), OverlayOptions())
    coarse, exact = screen.both()
    found = (exact if exact.marks is not None else coarse).found
    points = (found.first, found.second) if found else (np.empty((0, 2), np.float32),) * 2
    sides = zip(pictures, tiles, points, views, strict=True)
    return drawing.draw_correspondences(
        *(drawing.Side(pixels, tile.points_to_picture(inliers, view.aspect)) for pixels, tile, inliers, view in sides)
    )
