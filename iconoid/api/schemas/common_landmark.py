from collections.abc import Sequence
from typing import Self

from pydantic import Field

from iconoid.api.schemas.base import Box, Schema
from iconoid.services.common_landmark import Finding
from iconoid.sources.text import printable


class BoxPair(Schema):
    """One part of the object, here and in another picture."""

    box: Box
    other: int = Field(description="That picture's place in `items`, from 0.", examples=[3])
    other_box: Box


class SetPicture(Schema):
    file: str = Field(description="As it was sent.", examples=["IMG-0042.jpg"])
    shows: bool = Field(description="Whether it shows the object that most of the pictures share.")
    score: float = Field(description="0, or from 0.5 to 1: how firmly it matches the others.", examples=[0.98])
    boxes: list[Box] = Field(description="Around the object. Empty unless it is shown.")
    pairs: list[BoxPair] = Field(description="The evidence: its strongest matches on the object, best first.")
    error: str | None = Field(description="Why the file could not be read.", examples=[None])

    @classmethod
    def of(cls, file: str, place: int, finding: Finding) -> Self:
        showing, sizes = finding.showings.get(place), finding.sizes
        return cls(
            file=printable(file),
            shows=showing is not None,
            score=round(showing.score, 4) if showing else 0,
            boxes=[Box.of(showing.box.tolist(), *sizes[place])] if showing else [],
            pairs=[
                BoxPair(
                    box=Box.of(pair.box.tolist(), *sizes[place]),
                    other=pair.other,
                    other_box=Box.of(pair.other_box.tolist(), *sizes[pair.other]),
                )
                for pair in (showing.bag if showing else [])
            ],
            error=finding.errors.get(place),
        )


class CommonLandmark(Schema):
    items: list[SetPicture] = Field(description="One for each file, in the order given.")

    @classmethod
    def of(cls, files: Sequence[str], finding: Finding) -> Self:
        return cls(items=[SetPicture.of(file, place, finding) for place, file in enumerate(files)])
