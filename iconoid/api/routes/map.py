from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends
from pydantic import Field

from iconoid.api.guard import guarded_router
from iconoid.api.languages import Languages
from iconoid.api.parameters import CurrentCatalogs, Paging
from iconoid.api.routes.landmarks import ChosenCatalog
from iconoid.api.schemas.base import CountedListing, LandmarkId, LandmarkName, Link, Location, Schema
from iconoid.api.schemas.photos import thumbnail_link
from iconoid.api.slices import slice_of
from iconoid.catalog.landmarks import Landmark
from iconoid.catalog.languages import name_in
from iconoid.services.browsing import Selection, select_landmarks

router = guarded_router("map")


class Pin(Schema):
    id: LandmarkId
    name: LandmarkName
    location: Location
    thumbnail: Link | None


class Tiles(Schema):
    url: str = Field(examples=["https://tiles.example.org/{z}/{x}/{y}.png"])
    credit: str | None = Field(description="Show it on the map.", examples=["© OpenStreetMap contributors"])


class Map(CountedListing[Pin]):
    unplaced: int = Field(description="Landmarks that are left out, as they have no position.", examples=[0])
    tiles: Tiles | None = Field(description="From `ICONOID_TILE_URL`.")


@router.get("")
def get_map(
    catalogs: CurrentCatalogs,
    catalog: ChosenCatalog,
    selection: Annotated[Selection, Depends()],
    languages: Languages,
    paging: Paging,
) -> Map:
    """Where the landmarks are: a lighter list than `/v1/landmarks`, with the same filters."""

    def show(page: Sequence[Landmark]) -> list[Pin]:
        links = {number: thumbnail_link(row) for number, row in catalogs.faces(page).items()}
        return [
            Pin(
                id=each.id,
                name=name_in(languages, each.names, each.name).text,
                location=location,
                thumbnail=links.get(each.cover),
            )
            for each in page
            if (location := Location.of(each.position))
        ]

    chosen, settings = select_landmarks(catalog, selection), catalogs.installation.settings
    page = slice_of([each for each in chosen if each.position], paging, show)
    tiles = Tiles(url=settings.tile_url, credit=settings.tile_credit) if settings.tile_url else None
    return Map(**dict(page), unplaced=len(chosen) - page.total, tiles=tiles)
