from collections.abc import Sequence

from pydantic import Field

from iconoid.api.schemas.base import Listing, listing
from iconoid.api.schemas.photos import Photo
from iconoid.services.similar import Evidence, Similar


class SimilarPhoto(Photo):
    evidence: Evidence = Field(
        description="`exact`: keypoints match. `coarse`: patches do. `none`: it only looks alike.", examples=["exact"]
    )
    inliers: int | None = Field(description="Of an exact match.", examples=[87])


def similar_photos(found: Sequence[Similar]) -> Listing[SimilarPhoto]:
    return listing(
        [
            SimilarPhoto.of(photo, evidence=evidence, inliers=round(strength) if evidence == "exact" else None)
            for photo, evidence, strength in found
        ]
    )
