"""A drawn town, photographed by its visitors, with the exact geometry of every photo as ground truth."""

import copy
import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from iconoid.demo.buildings import LANDMARKS, NEIGHBOURS, TOWN_NAME, UNLISTED, Building, Facade, raise_building
from iconoid.demo.camera import Camera, frame_up
from iconoid.demo.canvas import Array, Box
from iconoid.demo.clutter import draw_clutter
from iconoid.demo.exposure import develop, expose
from iconoid.demo.tags import OWNERS, burst_caption, caption
from iconoid.geo import Position

__all__ = ["Building", "Shot", "Town", "draw_town", "write_town"]

WALL_VIEWS = 8
DETAIL_VIEWS = (3, 1)  # of a wall's first and second detail: only the first is popular enough to be discovered
CORNER_VIEWS = 6
NEIGHBOUR_VIEWS = 2
BURST_FRAMES = 6
CLUTTER_PHOTOS = 32
QUERY_VIEWS = 3
STRANGER_VIEWS = 2
STRANGER_CLUTTER = 6


@dataclass(frozen=True)
class Shot:
    file: str
    jpeg: bytes = field(repr=False)
    size: tuple[int, int]  # width, height
    shows: dict[str, Box]  # by building name, largest first; empty for clutter
    homographies: dict[str, Array] = field(compare=False, repr=False)  # by Facade.key: texture pixels -> photo pixels
    detail: str | None = None
    owner: str = ""
    title: str = ""
    tags: tuple[str, ...] = ()
    position: Position | None = None


@dataclass(frozen=True)
class Town:
    name: str
    buildings: list[Building]  # those in the collection
    photos: list[Shot]  # the collection
    queries: list[Shot]  # fresh views of its buildings
    strangers: list[Shot]  # queries with no right answer


def draw_town(seed: int = 0) -> Town:
    rng = np.random.default_rng(seed)
    buildings = [raise_building(plot, rng) for plot in LANDMARKS]
    neighbours = [building.facades[0] for building in buildings if building.name in NEIGHBOURS]
    clutter = draw_clutter(rng)
    photos = list(_collection(buildings, neighbours, clutter, rng))
    photos = [
        replace(photos[index], file=f"photos/{number:04}.jpg")
        for number, index in enumerate(rng.permutation(len(photos)), 1)
    ]

    queries = [query for building in buildings for query in _queries(building, neighbours, QUERY_VIEWS, rng)]
    both = _shoot(frame_up(neighbours, None, neighbours, rng), neighbours, rng)
    queries.append(_as_query(both, " and ".join(NEIGHBOURS), 1))
    strangers = [query for plot in UNLISTED for query in _queries(raise_building(plot, rng), [], STRANGER_VIEWS, rng)]
    for number, (_, picture) in enumerate(islice(clutter, STRANGER_CLUTTER), 1):
        strangers.append(_as_query(_snapshot(picture, rng), "clutter", number))
    return Town(TOWN_NAME, buildings, photos, queries, strangers)


def write_town(town: Town, folder: Path) -> Path:
    """Write every picture, and the collection's manifest, whose path this returns."""
    for shot in (*town.photos, *town.queries, *town.strangers):
        path = folder / shot.file
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(shot.jpeg)
    manifest = folder / "photos.csv"
    with manifest.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["file", "title", "tags", "owner", "latitude", "longitude"])
        for shot in town.photos:
            writer.writerow([shot.file, shot.title, ";".join(shot.tags), shot.owner, *(shot.position or ("", ""))])
    return manifest


def _collection(
    buildings: list[Building], neighbours: list[Facade], clutter: Iterator[tuple[str, Array]], rng: np.random.Generator
) -> Iterator[Shot]:
    # Both are dealt in turn, not drawn, so that on every seed each view has several owners who name it.
    owners, named = cycle(rng.permutation(OWNERS).tolist()), cycle((True, True, False))
    views: list[tuple[Sequence[Facade], str | None, Sequence[Facade]]] = []
    for building in buildings:
        site = _site(building, neighbours)
        for wall in building.facades:
            for detail, count in zip((None, *wall.details), (WALL_VIEWS, *DETAIL_VIEWS), strict=True):
                views += [([wall], detail, site)] * count
        if len(building.facades) > 1:
            views += [(building.facades, None, site)] * CORNER_VIEWS
    views += [(neighbours, None, neighbours)] * NEIGHBOUR_VIEWS

    for walls, detail, site in views:
        camera = frame_up(walls, detail, site, rng)
        words = caption(next(owners), walls[0].building, detail, camera.place, next(named), rng)
        yield replace(_shoot(camera, walls, rng), detail=detail, **vars(words))
    for subject, picture in islice(clutter, CLUTTER_PHOTOS):
        x, z = rng.uniform(-400, 400, 2)
        yield replace(_snapshot(picture, rng), **vars(caption(next(owners), subject, None, (x, z), next(named), rng)))

    walls = buildings[-1].facades
    camera = frame_up(walls, None, walls, rng)
    # Each frame replays the same random numbers, and so has the same sky and passers-by.
    (moment,) = rng.spawn(1)
    for frame in range(BURST_FRAMES):
        shot = _shoot(camera.shaken(rng), walls, copy.deepcopy(moment))
        yield replace(shot, **vars(burst_caption(frame, camera.place)))


def _queries(building: Building, neighbours: list[Facade], count: int, rng: np.random.Generator) -> Iterator[Shot]:
    """Each wall alone, then all of them together."""
    views = cycle([*((wall,) for wall in building.facades), building.facades])
    for number, walls in enumerate(islice(views, count), 1):
        camera = frame_up(walls, None, _site(building, neighbours), rng)
        yield _as_query(_shoot(camera, walls, rng), building.name, number)


def _site(building: Building, neighbours: list[Facade]) -> Sequence[Facade]:
    """The walls that could come into a photo of this building."""
    return neighbours if building.name in NEIGHBOURS else building.facades


def _shoot(camera: Camera, walls: Sequence[Facade], rng: np.random.Generator) -> Shot:
    picture, shows = expose(camera, walls, rng)
    homographies = {wall.key: camera.homography(wall) for wall in walls}
    return replace(_snapshot(picture, rng), shows=shows, homographies=homographies)


def _snapshot(picture: Array, rng: np.random.Generator) -> Shot:
    return Shot("", develop(picture, rng), (picture.shape[1], picture.shape[0]), {}, {})


def _as_query(shot: Shot, name: str, number: int) -> Shot:
    return replace(shot, file=f"queries/{name.lower().replace(' ', '-')}-{number}.jpg")
