"""Google Cloud Vision's landmark detection, so that its clients work unchanged."""

import asyncio
import base64
from contextlib import nullcontext
from typing import Any

from fastapi import Request, Response
from fastapi.security.api_key import APIKeyHeader, APIKeyQuery
from starlette.concurrency import run_in_threadpool

from iconoid.api.answerers import Answerers
from iconoid.api.bodies import json_object
from iconoid.api.guard import access, count_requests, guarded_router
from iconoid.api.parameters import CollectionId, downloaded, on_a_core, parsed
from iconoid.api.problems import Envelope
from iconoid.api.schemas import google
from iconoid.api.schemas.recognition import Recognized
from iconoid.errors import InvalidInput
from iconoid.services.queries import Query

BODY_BYTES = 64 * 2**20  # it is in memory three times: as it came, parsed, and decoded

_STATUSES = {  # ours -> the HTTP status and the name that Google gives for it
    401: (401, "UNAUTHENTICATED"),
    403: (403, "PERMISSION_DENIED"),
    404: (404, "NOT_FOUND"),
    408: (504, "DEADLINE_EXCEEDED"),
    409: (400, "FAILED_PRECONDITION"),
    429: (429, "RESOURCE_EXHAUSTED"),
    500: (500, "INTERNAL"),
    503: (503, "UNAVAILABLE"),
}
_INVALID_ARGUMENT, _UNIMPLEMENTED = 3, 12  # in google.rpc.Code
_VALUES = 10_000  # 16 images with every feature have under 1,000
_URL_SAFE = str.maketrans("-_", "+/", "= \r\n")  # Android's encoder breaks lines


def _failure(status: int, detail: str) -> Response:
    code, name = _STATUSES.get(status, (400, "INVALID_ARGUMENT"))
    failure = google.GoogleFailure(error=google.GoogleError(code=code, message=detail, status=name))
    return Response(failure.model_dump_json(), code, media_type="application/json")


router = guarded_router(
    "images:annotate",
    key_in=[
        APIKeyHeader(name="x-goog-api-key", scheme_name="google_header", auto_error=False),
        APIKeyQuery(name="key", scheme_name="google_query", auto_error=False),
    ],
    errors=Envelope(_failure, dict.fromkeys(("4XX", 503), {"model": google.GoogleFailure})),  # noqa: RUF024
)


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, dict) and "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if isinstance(schema, dict):
        return {name: _inlined(part, definitions) for name, part in schema.items() if name != "$defs"}
    return schema


_SCHEMA = google.BatchAnnotateImagesRequest.model_json_schema()
_BODY = {"required": True, "content": {"application/json": {"schema": _inlined(_SCHEMA, _SCHEMA["$defs"])}}}


@router.post(
    "",
    response_model_exclude_none=True,
    openapi_extra=access("recognize", max_bytes=BODY_BYTES) | {"requestBody": _BODY},
)
async def annotate_images(request: Request, collection: CollectionId) -> google.BatchAnnotateImagesResponse:
    """`LANDMARK_DETECTION` as in Google Cloud Vision v1. Each image counts as one request towards the rate limit."""
    fields = await run_in_threadpool(json_object, await request.body(), _VALUES)
    batch = parsed(google.BatchAnnotateImagesRequest, fields)
    await run_in_threadpool(count_requests, request, len(batch.requests) - 1)
    work = [asyncio.create_task(_response(request, collection, each)) for each in batch.requests]
    try:
        return google.BatchAnnotateImagesResponse(responses=await asyncio.gather(*work))
    finally:
        for task in work:
            task.cancel()


async def _response(
    request: Request, collection: str, asked: google.AnnotateImageRequest
) -> google.AnnotateImageResponse:
    """As at Google, an error can stand beside the annotations that could be made."""
    response = google.AnnotateImageResponse()
    if others := [str(feature.type)[:40] for feature in asked.features if not feature.served]:
        message = f"Iconoid serves LANDMARK_DETECTION only, and not the feature {', '.join(others[:12])}"
        response.error = google.Status(code=_UNIMPLEMENTED, message=message)
    try:
        if not asked.features:
            raise InvalidInput('no feature was asked for: add "features": [{"type": "LANDMARK_DETECTION"}]')
        if limit := max((feature.limit for feature in asked.features if feature.served), default=0):
            found = (await _recognized(request, collection, asked)).landmarks
            # Google's clients count on a description, so a landmark without a name is left out.
            named = [google.EntityAnnotation.of(each, each.name) for each in found if each.name]
            response.landmark_annotations = named[:limit] or None
    except InvalidInput as error:
        response.error = google.Status(code=_INVALID_ARGUMENT, message=str(error))
    return response


async def _recognized(request: Request, collection: str, asked: google.AnnotateImageRequest) -> Recognized:
    content, url = asked.image.content, asked.image.source.image_uri or asked.image.source.gcs_image_uri
    if not (content or url):
        raise InvalidInput("the image needs `content` or `source.imageUri`")
    if not content and url.startswith("gs:"):
        raise InvalidInput("Iconoid cannot read Google Cloud Storage: send a signed https URL, or the content")
    answerers: Answerers = request.app.state.answerers
    languages = ",".join(asked.image_context.language_hints)
    async with nullcontext(b"") if content else downloaded(request, url) as data:
        return await on_a_core(
            request, lambda: answerers.recognize(collection, data or _decoded(content), Query(), languages)
        )


def _decoded(content: str) -> bytes:
    """Base64 in either alphabet, padded or not."""
    text = content.translate(_URL_SAFE)
    try:
        return base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise InvalidInput("`content` is not base64: send the encoded file alone, without `data:` before it") from None
