from typing import Self

from pydantic import Field

from iconoid.api.schemas.base import BuildId, JobId, Link, Schema, link
from iconoid.services.build.options import BuildOptions
from iconoid.services.evaluation.results import Results
from iconoid.services.evaluation.tables import sections_of


class QueryFigures(Schema):
    """A share is null if the labels give nothing to take it of."""

    known: int = Field(description="Photos that show a landmark.", examples=[153])
    strangers: int = Field(description="Photos for which any name is false.", examples=[330])
    good_1: float | None = Field(description="The share of `known` whose first answer is named right.", examples=[0.9])
    ok_1: float | None = Field(description="Or is the right place, or one that is also in view.", examples=[0.92])
    good_3: float | None = Field(examples=[0.91])
    ok_3: float | None = Field(examples=[0.93])
    wrong_names: int = Field(description="Among `known`.", examples=[1])
    false_names: int = Field(description="Among `strangers`.", examples=[0])
    calibration_error: float | None = Field(description="The expected one, over ten bins.", examples=[0.03])
    mean_average_precision: float | None = Field(description="Of a search for similar photos.", examples=[0.85])
    query_ms: float = Field(description="Mean processor time, without decoding.", examples=[48.0])


class MeasuredBuild(Schema):
    build: BuildId
    title: str = Field(description="What tells it from the others.", examples=["compaction=none"])
    options: BuildOptions
    new_photos: QueryFigures | None
    own_photos: QueryFigures | None = Field(description="The collection's, each hidden from the index in turn.")
    purity: float | None = Field(examples=[0.99])
    recall: float | None = Field(examples=[0.85])
    landmarks: int = Field(examples=[54])
    indexed_views: int = Field(examples=[220])
    index_bytes: int = Field(description="With the features of those views.", examples=[10_400_000])
    build_seconds: float = Field(examples=[41.0])


class TableLine(Schema):
    measure: str = Field(examples=["good-1"])
    meaning: str = Field(examples=["The first answer has the right name."])
    values: list[str] = Field(description="By build.", examples=[["90.0%"]])


class TableSection(Schema):
    title: str = Field(examples=["New photos"])
    lines: list[TableLine]


class Evaluation(Schema):
    id: JobId
    builds: list[MeasuredBuild]
    table: list[TableSection] = Field(description="The same figures, in words.")
    report: Link = Field(examples=["/v1/evaluations/job_7c2e5a90d1b34f68/report"])

    @classmethod
    def of(cls, results: Results) -> Self:
        job, builds = results.job, results.builds
        report = link(f"/v1/evaluations/{job.id}/report", job.collection)
        return cls.model_validate({"id": job.id, "builds": builds, "table": sections_of(builds), "report": report})
