from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from iconoid.api.guard import guarded_router
from iconoid.api.languages import Languages
from iconoid.api.parameters import Paging, on_a_core
from iconoid.api.pictures import PictureReply
from iconoid.api.routes.landmarks import ChosenCatalog, Editing
from iconoid.api.schemas.base import CountedListing
from iconoid.api.schemas.details import Detail, DetailPhoto, EditedDetail, Summary
from iconoid.api.slices import slice_of
from iconoid.services.details import trees
from iconoid.services.details.editing import name_detail
from iconoid.services.details.summaries import draw_summary, summarize
from iconoid.services.landmark_fields import LANGUAGES

router = guarded_router("landmarks")


async def _trees(request: Request) -> Any:
    return request.app.state.recognition.trees


CurrentTrees = Annotated[trees.Trees, Depends(_trees)]


def _tree(id: str, current: CurrentTrees, catalog: ChosenCatalog) -> trees.Tree:
    return current.of(catalog, catalog.landmark(id))


LandmarkTree = Annotated[trees.Tree, Depends(_tree)]
View = Annotated[str | None, Query(description="A node to zoom in on. By default, the view with most details.")]


class DetailEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str | None = Field(None, description="Null leaves it without a name.", examples=["Dome"])
    names: dict[str, str | None] = Field(
        {}, max_length=LANGUAGES, description="By language. Null removes one.", examples=[{"de": "Kuppel"}]
    )


@router.get("/{id}/details")
def list_details(
    tree: LandmarkTree, current: CurrentTrees, languages: Languages, paging: Paging
) -> CountedListing[Detail]:
    """The landmark's tree of views and details, depth first. Of two children, the more popular comes first."""

    def show(page: Sequence[trees.Detail]) -> list[Detail]:
        photos = current.iconoids(page)
        return [Detail.of(tree, detail, photos, languages) for detail in page]

    return slice_of(list(tree.details.values()), paging, show)


@router.get("/{id}/details/{detail}")
def get_detail(detail: str, tree: LandmarkTree, current: CurrentTrees, languages: Languages) -> Detail:
    """The id of a detail that a rebuild joined to another gives that other."""
    found = tree.detail(detail)
    return Detail.of(tree, found, current.iconoids([found]), languages)


@router.patch("/{id}/details/{detail}")
def edit_detail(id: str, detail: str, body: DetailEdit, current: CurrentTrees, editor: Editing) -> EditedDetail:
    """Name a detail or a view. It takes effect at once, lasts through rebuilds, and can be undone."""
    names: dict[str | None, str | None] = {None: body.name} if "name" in body.model_fields_set else {}
    edit, tree = name_detail(current, editor, id, detail, names | body.names)
    found = tree.detail(detail)
    return EditedDetail.of(tree, found, current.iconoids([found]), (), edit=edit)


@router.get("/{id}/details/{detail}/photos")
def list_detail_photos(
    detail: str, tree: LandmarkTree, current: CurrentTrees, paging: Paging
) -> CountedListing[DetailPhoto]:
    """Those that frame it, the Iconoid first."""

    def show(page: Sequence[tuple[int, float]]) -> list[DetailPhoto]:
        rows = current.photos(photo for photo, _ in page)
        return [DetailPhoto.of(rows[photo], fit=round(fit, 3)) for photo, fit in page if photo in rows]

    return slice_of(tree.detail(detail).photos[["photo", "fit"]].tolist(), paging, show)


@router.get("/{id}/summary")
def get_summary(tree: LandmarkTree, current: CurrentTrees, languages: Languages, view: View = None) -> Summary:
    """The landmark's widest view, and the outlines of its details in it."""
    return Summary.of(summarize(current, tree, languages, view), languages)


@router.get("/{id}/summary.png", response_class=PictureReply)
async def get_summary_picture(
    request: Request, tree: LandmarkTree, current: CurrentTrees, languages: Languages, view: View = None
) -> Response:
    """The same, drawn and labelled, in about a megapixel."""

    def draw() -> bytes:
        return draw_summary(current.installation, summarize(current, tree, languages, view))

    return PictureReply(await on_a_core(request, draw), "image/png")
