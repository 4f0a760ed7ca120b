"""The JSON that the API returns. The command line's --json prints the same."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Annotated, Generic, Literal, Self, TypeVar
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, Field

from iconoid.catalog import landmarks
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import Page, Record
from iconoid.catalog.jobs import Status
from iconoid.catalog.photos import position_of
from iconoid.geo import Position
from iconoid.services.build.options import BuildOptions
from iconoid.services.keys import Scope
from iconoid.services.recognizing import Answers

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


class RecognizedLandmark(Schema):
    id: LandmarkId
    name: LandmarkName
    score: float = Field(description="Estimates the chance that this answer is right.", examples=[0.98])
    box: Box
    location: Location | None
    tags: Tags
    detail: None = Field(description="The part of the landmark that the photo frames. This version finds none.")


class Recognized(Schema):
    build: BuildId
    landmarks: list[RecognizedLandmark] = Field(description="Best first. Empty when nothing is recognised.")

    @classmethod
    def of(cls, answers: Answers) -> Self:
        found = [
            RecognizedLandmark(
                id=landmark.id,
                name=landmark.name,
                score=round(score, 4),
                box=Box.of(box.tolist(), *answers.size),
                location=Location.of(landmark.position),
                tags=landmark.tags,
                detail=None,
            )
            for landmark, score, box in answers.found
        ]
        return cls(build=answers.build, landmarks=found)


class Photo(Schema):
    id: PhotoId
    title: str | None = Field(examples=["The Camera at dusk"])
    tags: Tags
    owner: str | None = Field(examples=["visitor-07"])
    location: Location | None
    private: bool = Field(description="A private photo is left out of builds.", examples=[False])
    width: int = Field(description="Of the upright picture.", examples=[4032])
    height: int = Field(examples=[3024])
    media_type: str = Field(examples=["image/jpeg"])
    sha256: str = Field(description="Of the file.")
    thumbnail: Link
    created: datetime

    @classmethod
    def of(cls, row: Record, **more: object) -> Self:
        derived = {"location": Location.of(position_of(row)), "thumbnail": _thumbnail(row)}
        return cls.model_validate(row._asdict() | derived | more)


class UploadedPhoto(Photo):
    outcome: Literal["added", "updated", "unchanged"]


class LandmarkPhoto(Photo):
    overlap: float = Field(description="With the nearest Iconoid, from 0 to 1.", examples=[0.62])
    box: Box


class Iconoid(Schema):
    """The most central photo of one view."""

    photo: PhotoId
    photos: int = Field(description="In its cluster. Clusters overlap.", examples=[24])
    thumbnail: Link


class Landmark(Schema):
    id: LandmarkId
    name: LandmarkName
    location: Location | None
    tags: Tags
    photos: int = Field(examples=[38])
    iconoids: list[Iconoid] = Field(description="The most popular view first.")

    @classmethod
    def of(cls, landmark: landmarks.Landmark, photos: Mapping[int, Record]) -> Self:
        iconoids = [
            Iconoid(photo=photos[number].id, photos=size, thumbnail=_thumbnail(photos[number]))
            for number, size in landmark.iconoids
        ]
        return cls.model_validate(vars(landmark) | {"location": Location.of(landmark.position), "iconoids": iconoids})


class Progress(Schema):
    """Of the current stage, in photos or pairs. Both are 0 in a stage that is one step."""

    done: int = Field(examples=[320])
    total: int = Field(examples=[894])


class Job(Schema):
    id: JobId
    kind: Literal["build"]
    build: BuildId
    status: Status
    stage: str = Field(examples=["features"])
    progress: Progress
    error: str | None = Field(examples=[None])
    created: datetime
    finished: datetime | None

    @classmethod
    def of(cls, row: Record) -> Self:
        return cls.model_validate(row._asdict() | {"build": row.subject, "progress": Progress.model_validate(row)})


class BuildSummary(Schema):
    photos: int = Field(examples=[894])
    photos_in_landmarks: int = Field(examples=[450])
    photos_left_out: int = Field(description="Unreadable in storage, or added while the build ran.", examples=[0])
    landmarks: int = Field(examples=[59])
    named: int = Field(examples=[45])


class Build(Schema):
    id: BuildId
    job: JobId
    status: Status
    published: bool = Field(description="Whether queries are answered from it.")
    options: BuildOptions
    summary: BuildSummary | None = Field(description="Null until it has succeeded.")
    created: datetime


class Collection(Schema):
    id: str = Field(examples=[DEFAULT])
    published: BuildId | None
    created: datetime


class Key(Schema):
    id: str = Field(examples=["key_3b8f1d6c2e904a57"])
    scope: Scope
    name: str | None = Field(examples=["Android app"])
    created: datetime
    revoked: datetime | None


class NewKey(Key):
    key: str = Field(description="The secret. It is shown this once.")


def link(path: str, collection: str) -> str:
    return path if collection == DEFAULT else f"{path}?collection={collection}"


def _thumbnail(photo: Record) -> str:
    return link(f"/v1/photos/{quote(photo.id, safe='')}/thumbnail", photo.collection)
