from datetime import datetime

from pydantic import Field

from iconoid.api.schemas.base import BuildId, CountedListing, JobId, LandmarkId, LandmarkName, Schema
from iconoid.catalog.jobs import Status
from iconoid.services.build.option_rules import Value
from iconoid.services.build.options import BuildOptions
from iconoid.services.comparing import Kind


class BuildSummary(Schema):
    photos: int = Field(examples=[894])
    photos_in_landmarks: int = Field(examples=[450])
    photos_indexed: int = Field(default=0, description="Those of them that queries search.", examples=[220])
    photos_left_out: int = Field(description="Unreadable in storage, or added while the build ran.", examples=[0])
    landmarks: int = Field(examples=[59])
    named: int = Field(examples=[45])
    held: int = Field(description="For approval, as too few owners photographed them.", examples=[0])


class Build(Schema):
    id: BuildId
    job: JobId
    status: Status
    published: bool = Field(description="Whether queries are answered from it.")
    draft: bool = Field(description="Whether it was told not to publish itself.", examples=[False])
    options: BuildOptions
    summary: BuildSummary | None = Field(description="Null until it has succeeded.")
    created: datetime


class BuildOption(Schema):
    name: str = Field(examples=["min_photos"])
    title: str = Field(examples=["Photos that a landmark needs"])
    description: str = Field(examples=["Copies and bursts count once."])
    type: str = Field(description="As in JSON Schema.", examples=["integer"])
    choices: list[str] | None = Field(examples=[None])
    range: str | None = Field(examples=["at least 2 and at most 1,000,000"])
    default: Value = Field(examples=[2])
    value: Value = Field(description="The collection's saved one, or else the default.", examples=[3])
    research: bool = Field(description="Whether it is only for comparing methods.", examples=[False])
    needs: dict[str, list[str]] = Field(
        description="Other options, each with the values under which this one may be set.", examples=[{}]
    )


class Side(Schema):
    id: LandmarkId
    name: LandmarkName
    photos: int = Field(examples=[38])


class Difference(Schema):
    kind: Kind
    before: Side | None = Field(description="Null if it is new. For a split, the landmark that it left.")
    after: Side | None = Field(description="Null if it is gone. For a merge, the landmark that it joined.")


class Differences(CountedListing[Difference]):
    against: BuildId | None = Field(description="Null if nothing is published.")
    counts: dict[str, int] = Field(description="By kind.", examples=[{"new": 1, "gone": 0}])


class Pruned(Schema):
    builds: list[BuildId] = Field(description="That were deleted.")
