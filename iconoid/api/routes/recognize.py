from typing import Annotated

from fastapi import Query, Request

from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import CollectionId, Uploaded, on_a_core, picture_body
from iconoid.api.schemas import Recognized
from iconoid.geo import position_from

router = guarded_router("recognize")


@router.post("", openapi_extra=access("recognize", picture=True) | picture_body())
async def recognize(
    request: Request,
    collection: CollectionId,
    upload: Uploaded,
    latitude: Annotated[float | None, Query(description="Where the photo was taken. 0, 0 means nowhere.")] = None,
    longitude: float | None = None,
    accuracy: Annotated[float, Query(ge=0, allow_inf_nan=False, description="Of the position, in metres.")] = 0,
) -> Recognized:
    """Name the landmarks in a picture, which is not stored. A position favours the near and rules out the far."""
    recognition, position = request.app.state.recognition, position_from(latitude, longitude)
    return Recognized.of(
        await on_a_core(request, lambda: recognition.recognize(collection, upload.data, position, accuracy))
    )
