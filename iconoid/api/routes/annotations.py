from typing import Annotated, Any

from fastapi import Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from iconoid.api.bodies import json_object
from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import FILE, CollectionId, CurrentCatalogs, Installed, Paging, fields_of, is_form, parsed
from iconoid.api.routes.details import CurrentTrees
from iconoid.api.schemas.annotations import LISTED, Annotation, AnnotationRequest
from iconoid.api.schemas.base import Listing, listing
from iconoid.api.schemas.jobs import Job
from iconoid.catalog.database import Record
from iconoid.errors import InvalidInput
from iconoid.services.annotation.results import Results, delete_results
from iconoid.services.annotation.starting import Annotator
from iconoid.services.installation import Installation
from iconoid.services.queries import AnswerOptions

UPLOADS, UPLOAD_BYTES = 500, 4 * 2**30  # a job; each is an open file while the form is read
LIST_BYTES = 64 * 2**20

router = guarded_router("annotations")

_FILES = {"image": {"type": "array", "items": FILE}}
_FORM = {
    "type": "object",
    "required": ["image"],
    "properties": _FILES | AnswerOptions.model_json_schema()["properties"],
}
_BODIES = {
    "application/json": {"schema": AnnotationRequest.model_json_schema(), "example": {"photos": "all"}},
    "multipart/form-data": {"schema": _FORM},
}
_WHAT = 'name the pictures in one way: JSON with "photos" or with "urls", or a form with files in the field `image`'


def _results(
    id: str,
    trees: CurrentTrees,
    collection: CollectionId,
    changed_since: Annotated[
        str | None, Query(description="An earlier annotation job. Pictures that it named alike are left out.")
    ] = None,
) -> Results:
    return Results(trees, collection, id, changed_since)


_JobResults = Annotated[Results, Depends(_results)]


class _JsonLines(StreamingResponse):
    media_type = "application/jsonl"


@router.post(
    "",
    status_code=202,
    openapi_extra=access(max_bytes=UPLOAD_BYTES) | {"requestBody": {"required": True, "content": _BODIES}},
)
async def start_annotation(
    request: Request, response: Response, installation: Installed, catalogs: CurrentCatalogs, collection: CollectionId
) -> Job:
    """Recognise many pictures: the collection's own photos, URLs, or uploads, which are held until the job ends."""
    await run_in_threadpool(catalogs.current, collection)  # so that a collection with no build is refused at once
    if is_form(request):
        async with request.form(max_files=UPLOADS, max_fields=20) as form:
            job = await run_in_threadpool(_start_with_form, installation, collection, fields_of(request, form), form)
    else:
        with request.app.state.load.metered(request, LIST_BYTES) as listed:  # unlike uploads, it is held in memory
            query, body = fields_of(request, FormData()), await listed.body()
            job = await run_in_threadpool(_start_with_list, installation, collection, query, body)
    return Job.accepted(job, response)


@router.get("/{id}/results")
def list_annotation_results(results: _JobResults, paging: Paging) -> Listing[Annotation]:
    """One for each picture, once the job has ended. A failed or cancelled job has those that it reached."""
    page = results.page(*paging)
    return listing([Annotation.of(row, results) for row in page.rows], page)


@router.get("/{id}/results.jsonl", response_class=_JsonLines)
def download_annotation_results(results: _JobResults) -> Response:
    """All the results, one a line."""
    return _JsonLines(
        "".join(f"{Annotation.of(row, results).model_dump_json()}\n" for row in page.rows) for page in results.pages()
    )


@router.delete("/{id}", status_code=204)
def delete_annotation(id: str, installation: Installed, collection: CollectionId) -> None:
    """Forget a job that has ended, with its results."""
    delete_results(installation, collection, id)


def _start_with_form(installation: Installation, collection: str, fields: dict[str, Any], form: FormData) -> Record:
    files = [(each.filename or "", each.file) for each in form.getlist("image") if isinstance(each, UploadFile)]
    if not files or fields.keys() & {"image", "photos", "urls"}:
        raise InvalidInput(_WHAT)
    return Annotator(installation, collection, parsed(AnswerOptions, fields)).uploads(files)


def _start_with_list(installation: Installation, collection: str, query: dict[str, Any], body: bytes) -> Record:
    options = {name: query[name] for name in AnswerOptions.model_fields if name in query}
    asked = parsed(AnnotationRequest, options | json_object(body, 20 * LISTED))  # URLs hold commas too
    if asked.photos and not asked.urls:
        return Annotator(installation, collection, asked).photos(asked.photos)
    if asked.urls and not asked.photos:
        return Annotator(installation, collection, asked).urls(asked.urls)
    raise InvalidInput(_WHAT)
