from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict, Field

from iconoid.api.guard import guarded_router
from iconoid.api.languages import Languages
from iconoid.api.parameters import CollectionId, CurrentCatalogs, Paging
from iconoid.api.schemas.base import CountedListing, Schema
from iconoid.api.schemas.landmarks import Landmark
from iconoid.api.slices import slice_of
from iconoid.services.duplicates import Pair, Reason, likely_duplicates, set_distinct

router = guarded_router("duplicates")


class Duplicate(Schema):
    id: str = Field(description="Both landmarks' ids.", examples=["lm_5d1c0b7e9a3f4c21-lm_7b20e4d9c1a6f358"])
    landmarks: list[Landmark] = Field(description="The more popular of the two first.")
    reasons: list[Reason] = Field(description="What they have in common.")


class Verdict(BaseModel):
    model_config = ConfigDict(extra="forbid")

    distinct: bool


@router.get("")
def list_duplicates(
    catalogs: CurrentCatalogs, collection: CollectionId, languages: Languages, paging: Paging
) -> CountedListing[Duplicate]:
    """Pairs of landmarks that may be one, the likeliest first."""

    def show(page: Sequence[Pair]) -> list[Duplicate]:
        faces = catalogs.faces(each for pair in page for each in (pair.first, pair.second))
        return [
            Duplicate(
                id=f"{first.id}-{second.id}",
                landmarks=[Landmark.of(each, faces, languages) for each in (first, second)],
                reasons=reasons,
            )
            for first, second, reasons in page
        ]

    return slice_of(likely_duplicates(catalogs.installation, catalogs.current(collection)), paging, show)


@router.patch("/{id}", status_code=204)
def judge_duplicate(id: str, verdict: Verdict, catalogs: CurrentCatalogs, collection: CollectionId) -> None:
    """Say that the two are distinct, so that they leave the list, or take that back. It lasts through rebuilds."""
    first, _, second = id.partition("-")
    set_distinct(catalogs.installation, catalogs.current(collection), (first, second), verdict.distinct)
