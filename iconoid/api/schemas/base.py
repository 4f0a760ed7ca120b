"""What several resources share."""

from collections.abc import Sequence
from typing import Annotated, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import Page
from iconoid.geo import Position

Item = TypeVar("Item")
LandmarkId = Annotated[str, Field(description="Lasts through rebuilds.", examples=["lm_5d1c0b7e9a3f4c21"])]
LandmarkName = Annotated[str | None, Field(description="Null if it has none.", examples=["Radcliffe Camera"])]
PhotoId = Annotated[str, Field(description="Your own id, or one made from the picture.", examples=["IMG-0042"])]
BuildId = Annotated[str, Field(examples=["build_0f3a9c1e7b2d4a65"])]
JobId = Annotated[str, Field(examples=["job_7c2e5a90d1b34f68"])]
Tags = Annotated[list[str], Field(examples=[["library"]])]
Link = Annotated[str, Field(description="A path on this server.", examples=["/v1/photos/IMG-0042/thumbnail"])]


class Schema(BaseModel):
    model_config = ConfigDict(from_attributes=True)


class Listing(Schema, Generic[Item]):
    items: list[Item]
    next: str | None = Field(description="Pass it as `cursor` for the next page. Null on the last.", examples=[None])


class CountedListing(Listing[Item], Generic[Item]):
    total: int = Field(description="On all pages.", examples=[1])


def listing(items: Sequence[Item], page: Page | None = None) -> Listing[Item]:
    return Listing(items=list(items), next=None if page is None or page.next is None else str(page.next))


class Problem(Schema):
    """An error, as in RFC 9457."""

    type: str = "about:blank"
    title: str = Field(examples=["Bad Request"])
    status: int = Field(examples=[400])
    detail: str = Field(examples=["the picture is truncated or damaged"])


class Location(Schema):
    latitude: float = Field(examples=[51.7534])
    longitude: float = Field(examples=[-1.254])

    @classmethod
    def of(cls, position: Position | None) -> Self | None:
        return cls(**position._asdict()) if position else None


class Box(Schema):
    """In pixels of the upright picture."""

    x: int = Field(examples=[120])
    y: int = Field(examples=[40])
    width: int = Field(examples=[410])
    height: int = Field(examples=[520])

    @classmethod
    def of(cls, shares: Sequence[float], width: int, height: int) -> Self:
        left, top, right, bottom = (round(s * side) for s, side in zip(shares, (width, height) * 2, strict=True))
        return cls(x=left, y=top, width=right - left, height=bottom - top)


def link(path: str, collection: str) -> str:
    return path if collection == DEFAULT else f"{path}?collection={collection}"
