from typing import Annotated

from anyio import to_thread
from fastapi import Query, Request, Response
from fastapi.responses import HTMLResponse

from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import (
    RAW_BODY,
    ZIP_BYTES,
    CollectionId,
    CurrentCatalogs,
    Installed,
    Paging,
    body_on_disk,
    is_form,
)
from iconoid.api.schemas.base import Listing, listing
from iconoid.api.schemas.evaluations import Evaluation
from iconoid.api.schemas.jobs import Job
from iconoid.errors import InvalidInput
from iconoid.services.evaluation import results
from iconoid.services.evaluation.report import POLICY, report_of
from iconoid.services.evaluation.starting import start_evaluation as start

router = guarded_router("evaluations")

_Builds = Annotated[
    list[Annotated[str, Query(pattern=r"^\w+$")]] | None,
    Query(description="An id, `published` (the default) or `drafts`. Repeat it to see several side by side."),
]


@router.post("", status_code=202, openapi_extra=access(max_bytes=ZIP_BYTES) | {"requestBody": RAW_BODY})
async def start_evaluation(
    request: Request, response: Response, installation: Installed, collection: CollectionId, build: _Builds = None
) -> Job:
    """Measure builds. The raw body is a zip of pictures with their list of labels, or a list that names photos by id.

    The pictures are held until the job ends. Only thumbnails of those that the report shows as mistakes are kept.
    """
    if is_form(request):
        raise InvalidInput("send the zip or the list as the raw body (with curl: --data-binary @labels.zip)")
    async with body_on_disk(request, "labels") as path:
        job = await to_thread.run_sync(lambda: start(installation, collection, path, build or [], beside=False))
    return Job.accepted(job, response)


@router.get("")
def list_evaluations(installation: Installed, collection: CollectionId, paging: Paging) -> Listing[Job]:
    """Their jobs, newest first."""
    page = results.list_evaluations(installation, collection, *paging)
    return listing([Job.of(row) for row in page.rows], page)


@router.get("/{id}")
def get_evaluation(id: str, installation: Installed, collection: CollectionId) -> Evaluation:
    """Once its job has succeeded. Photos that have since been deleted or made private do not count."""
    return Evaluation.of(results.read_results(installation, collection, id))


@router.get("/{id}/report", response_class=HTMLResponse)
def get_evaluation_report(id: str, catalogs: CurrentCatalogs, collection: CollectionId) -> Response:
    """One file that needs nothing else: the figures, the precision-recall curve, calibration, and the mistakes."""
    page = report_of(catalogs, results.read_results(catalogs.installation, collection, id))
    headers = {"Content-Disposition": 'attachment; filename="evaluation.html"', "Cache-Control": "private, no-store"}
    return HTMLResponse(page, headers=headers | {"Content-Security-Policy": POLICY})


@router.delete("/{id}", status_code=204)
def delete_evaluation(id: str, installation: Installed, collection: CollectionId) -> None:
    """Forget one that has ended, with its labels and thumbnails."""
    results.delete_evaluation(installation, collection, id)
