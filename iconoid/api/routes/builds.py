from collections import Counter
from typing import Annotated, get_args

from fastapi import Body, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from iconoid.api.guard import guarded_router
from iconoid.api.parameters import CollectionId, CurrentCatalogs, Installed, Paging, VisibleRecords
from iconoid.api.schemas.base import Listing, listing
from iconoid.api.schemas.builds import Build, BuildOption, Difference, Differences, Pruned
from iconoid.api.schemas.jobs import Job
from iconoid.api.slices import slice_of
from iconoid.services import collections, comparing
from iconoid.services.build import history, pipeline
from iconoid.services.build.options import BuildOptions

router = guarded_router("builds")


class BuildRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    options: BuildOptions = BuildOptions()
    draft: bool = Field(default=False, description="Leave it unpublished, to be looked at first.")


@router.post("", status_code=202)
def start_build(
    response: Response,
    installation: Installed,
    collection: CollectionId,
    body: Annotated[BuildRequest | None, Body(examples=[{"options": {"min_photos": 3}}])] = None,
) -> Job:
    """Discover and name the landmarks anew, then publish them. Until then, the last build keeps answering."""
    body = body or BuildRequest()
    return Job.accepted(pipeline.start_build(installation, collection, body.options, body.draft), response)


@router.get("")
def list_builds(records: VisibleRecords, paging: Paging) -> Listing[Build]:
    """Newest first."""
    page = records.builds(*paging)
    return listing([Build.model_validate(row) for row in page.rows], page)


@router.get("/options")
def list_build_options(installation: Installed, collection: CollectionId) -> Listing[BuildOption]:
    """What a build can be told. The collection's setting `build_options` saves defaults."""
    return listing([BuildOption(**each) for each in collections.saved_options(installation, collection).described()])


@router.post("/rollback")
def roll_back_build(installation: Installed, collection: CollectionId) -> Build:
    """The build that answered before the published one answers again. Edits and deletions stand."""
    return Build.model_validate(history.roll_back(installation, collection))


@router.post("/prune")
def prune_builds(
    installation: Installed,
    collection: CollectionId,
    keep: Annotated[int | None, Query(ge=1, description="By default the collection's `keep_builds`.")] = None,
) -> Pruned:
    """Keep this many published builds, as many drafts and as many that failed, and delete the older ones."""
    return Pruned(builds=history.prune(installation, collection, keep))


@router.get("/{id}")
def get_build(id: str, records: VisibleRecords) -> Build:
    return Build.model_validate(records.build(id))


@router.delete("/{id}", status_code=204)
def delete_build(id: str, installation: Installed, collection: CollectionId) -> None:
    """One that is neither published nor running."""
    history.discard(installation, collection, id)


@router.get("/{id}/differences")
def compare_builds(
    id: str,
    catalogs: CurrentCatalogs,
    collection: CollectionId,
    paging: Paging,
    against: Annotated[str | None, Query(pattern=r"^\w+$", description="By default the published build.")] = None,
    kind: comparing.Kind | None = None,
) -> Differences:
    """What publishing it would change. Edits count on both sides."""
    against, differences = comparing.compare_builds(catalogs, collection, id, against)
    counts = dict.fromkeys(get_args(comparing.Kind), 0) | Counter(each.kind for each in differences)
    chosen = [each for each in differences if kind in (None, each.kind)]
    page = slice_of(chosen, paging, lambda page: [Difference.model_validate(each) for each in page])
    return Differences(**dict(page), against=against, counts=counts)


@router.post("/{id}/publish")
def publish_build(id: str, installation: Installed, collection: CollectionId) -> Build:
    """A draft, or any earlier build."""
    return Build.model_validate(history.publish(installation, collection, id))
