from collections.abc import Sequence
from typing import Annotated

from fastapi import Depends, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from iconoid.api.guard import guarded_router
from iconoid.api.languages import Languages
from iconoid.api.parameters import Calling, CollectionId, CurrentCatalogs, Paging
from iconoid.api.schemas.base import Box, CountedListing, LandmarkId, PhotoId, link
from iconoid.api.schemas.landmarks import EditedLandmark, Landmark, LandmarkPhoto
from iconoid.api.slices import slice_of
from iconoid.catalog import landmarks
from iconoid.services.browsing import Selection, select_landmarks
from iconoid.services.editing import Edited, Editor
from iconoid.services.landmark_fields import LandmarkFields

router = guarded_router("landmarks")


def _catalog(
    catalogs: CurrentCatalogs,
    collection: CollectionId,
    build: Annotated[str | None, Query(pattern=r"^\w+$", description="A draft or an earlier build.")] = None,
) -> landmarks.Catalog:
    return catalogs.current(collection, build)


async def _editor(catalogs: CurrentCatalogs, collection: CollectionId, caller: Calling) -> Editor:
    return Editor(catalogs, collection, caller.key)


ChosenCatalog = Annotated[landmarks.Catalog, Depends(_catalog)]
Editing = Annotated[Editor, Depends(_editor)]


class PhotoChoice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    photos: list[PhotoId] = Field(min_length=1)


class NewLandmark(PhotoChoice, LandmarkFields):
    model_config = ConfigDict(json_schema_extra={"examples": [{"photos": ["IMG-0042"], "name": "Old Well"}]})


class Merger(BaseModel):
    model_config = ConfigDict(extra="forbid")

    landmarks: list[LandmarkId] = Field(min_length=1, description="To merge into this one.")


@router.get("")
def list_landmarks(
    catalogs: CurrentCatalogs,
    catalog: ChosenCatalog,
    selection: Annotated[Selection, Depends()],
    languages: Languages,
    paging: Paging,
) -> CountedListing[Landmark]:
    """Hidden and held ones too. By default the one with most visitors comes first.

    `q` is words to find in names, alternatives, tags and external ids, whatever their case and accents; or an id.
    `review` means unnamed, doubtful or held, and not hidden. A filter that is false leaves out those that it describes.
    """

    def show(page: Sequence[landmarks.Landmark]) -> list[Landmark]:
        faces = catalogs.faces(page)
        return [Landmark.of(landmark, faces, languages) for landmark in page]

    return slice_of(select_landmarks(catalog, selection), paging, show)


@router.post("", status_code=201)
def declare_landmark(body: NewLandmark, editor: Editing, response: Response) -> EditedLandmark:
    """Make a landmark of one or more stored photos. It answers as soon as they have features."""
    return _created(editor, editor.declare(body.photos, body), response)


@router.get("/{id}")
def get_landmark(id: str, catalogs: CurrentCatalogs, catalog: ChosenCatalog, languages: Languages) -> Landmark:
    """The id of a landmark that was merged into another gives that other."""
    landmark = catalog.landmark(id)
    return Landmark.of(landmark, catalogs.faces([landmark]), languages)


@router.patch("/{id}")
def edit_landmark(id: str, fields: LandmarkFields, editor: Editing) -> EditedLandmark:
    """Like every edit, it takes effect at once, lasts through rebuilds and rollbacks, and can be undone."""
    return _shown(editor, editor.set(id, fields))


@router.post("/{id}/merge")
def merge_landmarks(id: str, body: Merger, editor: Editing) -> EditedLandmark:
    """This landmark takes the others' photos, and their ids lead to it."""
    return _shown(editor, editor.merge(id, body.landmarks))


@router.post("/{id}/split", status_code=201)
def split_landmark(id: str, body: NewLandmark, editor: Editing, response: Response) -> EditedLandmark:
    """Some of its photos become a new landmark, which is the reply."""
    return _created(editor, editor.split(id, body.photos, body), response)


@router.get("/{id}/photos")
def list_landmark_photos(
    id: str, catalogs: CurrentCatalogs, catalog: ChosenCatalog, paging: Paging
) -> CountedListing[LandmarkPhoto]:
    """Best overlap first."""
    landmark = catalog.landmark(id)

    def show(page: Sequence[int]) -> list[LandmarkPhoto]:
        return [
            LandmarkPhoto.of(row, overlap=overlap, box=Box.of(box, row.width, row.height))
            for row, overlap, box in catalogs.photos(catalog, landmark, page)
        ]

    return slice_of(catalogs.photos_in(catalog, landmark), paging, show)


@router.post("/{id}/photos")
def add_landmark_photos(id: str, body: PhotoChoice, editor: Editing) -> EditedLandmark:
    """Stored photos join it, and leave the landmark that they were mainly of."""
    return _shown(editor, editor.add(id, body.photos))


@router.delete("/{id}/photos/{photo:path}")
def remove_landmark_photo(id: str, photo: str, editor: Editing) -> EditedLandmark:
    """The photo stays in the collection, and no longer counts for this landmark."""
    return _shown(editor, editor.remove(id, [photo]))


def _shown(editor: Editor, edited: Edited) -> EditedLandmark:
    landmark = editor.catalogs.current(editor.collection).landmark(edited.landmark)
    return EditedLandmark.of(landmark, editor.catalogs.faces([landmark]), edit=edited.edit, job=edited.job)


def _created(editor: Editor, edited: Edited, response: Response) -> EditedLandmark:
    response.headers["Location"] = link(f"/v1/landmarks/{edited.landmark}", editor.collection)
    return _shown(editor, edited)
