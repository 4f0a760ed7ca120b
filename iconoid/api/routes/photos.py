from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Query, Request, Response

from iconoid import limits
from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import (
    RAW_BODY,
    ZIP_BYTES,
    Calling,
    CollectionId,
    Installed,
    Paging,
    Uploaded,
    VisibleRecords,
    body_on_disk,
    on_a_core,
    picture_body,
)
from iconoid.api.pictures import PictureReply
from iconoid.api.schemas.base import Listing, listing
from iconoid.api.schemas.photos import Deletion, ImportSummary, Photo, PhotoChange, UploadedPhoto
from iconoid.api.schemas.similar import SimilarPhoto, similar_photos
from iconoid.services import importing, photos, similar
from iconoid.services.photo_files import preview_of
from iconoid.sources.forwarding import entry_of
from iconoid.sources.metadata import CREDIT_FIELDS, parse_truth

router = guarded_router("photos")

_RESTORE = "Take in a photo even if it was deleted."
_FIELDS = picture_body(
    id={"type": "string", "description": "Your own id for the photo.", "example": "IMG-0042"},
    title={"type": "string", "example": "The Camera at dusk"},
    description={"type": "string", "example": "From the tower of St Mary's."},
    tags={"type": "string", "description": "Split by `;`, or repeated.", "example": "radcliffe camera;library"},
    owner={"type": "string", "example": "visitor-07"},
    latitude={"type": "number", "example": 51.7534},
    longitude={"type": "number", "example": -1.254},
    private={"type": "boolean", "example": False},
    landmark={"type": "string", "description": "Declares the landmark that it shows. For admin keys."},
    **{field: {"type": "string", "description": "For a public source. For admin keys."} for field in CREDIT_FIELDS},
    restore={"type": "boolean", "description": _RESTORE, "example": False},
)


async def _choice(
    id: Annotated[list[str] | None, Query(max_length=limits.ITEMS, description="May be repeated.")] = None,
    owner: Annotated[str | None, Query(description="In any letter case.")] = None,
) -> photos.Choice:
    return photos.Choice(id or (), owner)


_Chosen = Annotated[photos.Choice, Depends(_choice)]
_Likest = Annotated[int, Query(ge=1, le=similar.MOST)]


@router.post(
    "",
    status_code=201,
    responses={200: {"model": UploadedPhoto, "description": "The photo was known."}},
    openapi_extra=access("upload", picture=True) | _FIELDS,
)
async def upload_photo(
    request: Request,
    response: Response,
    installation: Installed,
    collection: CollectionId,
    caller: Calling,
    upload: Uploaded,
) -> UploadedPhoto:
    """Add a photo for the next build, or update a known one. A field that is left out keeps its value.

    A photo that was deleted gets 409, unless `restore` is true.
    """
    restore = bool(parse_truth("restore", upload.fields.get("restore")))
    entry = entry_of(upload.fields, upload.data)
    photo, outcome = await on_a_core(
        request, lambda: importing.add_photo(installation, collection, entry, caller, restore)
    )
    response.status_code = 201 if outcome == "added" else 200
    return UploadedPhoto.of(photo, outcome=outcome)


@router.post("/zip", openapi_extra=access(max_bytes=ZIP_BYTES) | {"requestBody": RAW_BODY})
async def upload_zip(
    request: Request,
    installation: Installed,
    collection: CollectionId,
    caller: Calling,
    name: Annotated[
        str, Query(pattern=r"^[^/\\\x00]{1,60}\.(?i:zip)$", description="The file's name, by which exports are known.")
    ] = "photos.zip",
    restore: Annotated[bool, Query(description=_RESTORE)] = False,
) -> ImportSummary:
    """Import a zip, sent as the raw body, as `iconoid import` does. The reply comes when its photos are in."""
    async with body_on_disk(request, name) as path:
        report = await to_thread.run_sync(
            importing.import_uploaded_zip, installation, collection, path, caller, restore
        )
    return ImportSummary.of(report)


@router.delete("", status_code=202, openapi_extra=access("upload"))
def delete_photos(
    installation: Installed, collection: CollectionId, caller: Calling, choice: _Chosen, response: Response
) -> Deletion:
    """By `id` or by `owner`. They leave every answer at once, and storage when the job has finished."""
    return Deletion.of(photos.delete_photos(installation, collection, choice, caller), response)


@router.get("", openapi_extra=access("upload"))
def list_photos(records: VisibleRecords, paging: Paging, choice: _Chosen) -> Listing[Photo]:
    """Oldest first. An upload key sees only the photos that it added."""
    page = records.photos(*paging, *choice)
    return listing([Photo.of(row) for row in page.rows], page)


@router.post("/similar", openapi_extra=access(picture=True) | picture_body())
async def search_photos(
    request: Request, installation: Installed, collection: CollectionId, upload: Uploaded, limit: _Likest = 20
) -> Listing[SimilarPhoto]:
    """The photos that are most like a picture, which is not stored. Those that match it come first."""
    return similar_photos(
        await on_a_core(request, lambda: similar.similar_to_picture(installation, collection, upload.data, limit))
    )


# Users' ids may hold slashes, so the longer paths come first.
@router.get("/{id:path}/similar")
async def list_similar_photos(
    id: str, request: Request, installation: Installed, collection: CollectionId, limit: _Likest = 20
) -> Listing[SimilarPhoto]:
    """Among all the photos of the published build, in a landmark or not. Those that match it come first."""
    found = await on_a_core(request, lambda: similar.similar_to_photo(installation, collection, id, limit))
    return similar_photos(found)


@router.get("/{id:path}/thumbnail", response_class=PictureReply, openapi_extra=access("upload"))
def get_thumbnail(id: str, records: VisibleRecords) -> Response:
    """An upright JPEG of about 360 × 270 pixels, without metadata."""
    return PictureReply(records.thumbnail(records.photo(id)), "image/jpeg")


@router.get("/{id:path}/preview", response_class=PictureReply, openapi_extra=access("upload"))
async def get_preview(id: str, request: Request, records: VisibleRecords) -> Response:
    """An upright JPEG of up to 1.5 megapixels, without metadata. Any browser can show it, unlike some originals."""
    return PictureReply(await on_a_core(request, lambda: preview_of(records.original(records.photo(id)))), "image/jpeg")


@router.get("/{id:path}/original", response_class=PictureReply, openapi_extra=access("upload"))
def get_original(id: str, records: VisibleRecords) -> Response:
    """The file, byte for byte, or its copy if the collection keeps only downsized ones."""
    photo = records.photo(id)
    return PictureReply(records.original(photo), photo.media_type)


@router.get("/{id:path}", openapi_extra=access("upload"))
def get_photo(id: str, records: VisibleRecords) -> Photo:
    return Photo.of(records.photo(id))


@router.patch("/{id:path}", openapi_extra=access("upload"))
def change_photo(
    id: str, body: PhotoChange, installation: Installed, collection: CollectionId, caller: Calling
) -> Photo:
    """A field that is left out keeps its value, and null goes back to what the file says."""
    (photo,) = photos.change_photos(installation, collection, photos.Choice([id]), body.as_fields(), caller)
    return Photo.of(photo)


@router.delete("/{id:path}", status_code=202, openapi_extra=access("upload"))
def delete_photo(
    id: str, installation: Installed, collection: CollectionId, caller: Calling, response: Response
) -> Deletion:
    """It leaves every answer at once, and storage when the job has finished."""
    return Deletion.of(photos.delete_photos(installation, collection, photos.Choice([id]), caller), response)
