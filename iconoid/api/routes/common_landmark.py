import asyncio
from collections import deque
from functools import partial

from fastapi import Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from iconoid.api.guard import access, count_requests, guarded_router
from iconoid.api.load import Load
from iconoid.api.parameters import FILE, Installed, fields_of, is_form, on_a_core, parsed
from iconoid.api.schemas.common_landmark import CommonLandmark
from iconoid.errors import InvalidInput
from iconoid.services.common_landmark import DEFAULT_METHOD, PICTURES, MethodName, Search, Step
from iconoid.vision.picture import check_file_size

SET_BYTES = 2 * 2**30  # files past 1 MiB wait on the disk, unnamed, until the reply is made

router = guarded_router("common-landmark")


class _Options(BaseModel):
    method: MethodName = Field(  # a plain default would be in the schema, and generated clients would send it twice
        default_factory=lambda: DEFAULT_METHOD, description=f"By default `{DEFAULT_METHOD}`, which is the better."
    )


_METHOD = _Options.model_json_schema()["properties"]["method"]
_FILES = {"type": "array", "items": FILE, "minItems": 2, "maxItems": PICTURES}
_FORM = {"type": "object", "required": ["images"], "properties": {"images": _FILES, "method": _METHOD}}
_BODY = {
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}},
    "parameters": [{"name": "method", "in": "query", "schema": _METHOD}],
}
_HOW = "send the pictures as files in the form field `images` (with curl: -F images=@a.jpg -F images=@b.jpg)"


@router.post("", openapi_extra=access("recognize", max_bytes=SET_BYTES, confines=True) | _BODY)
async def find_common_landmark(request: Request, installation: Installed) -> CommonLandmark:
    """Which pictures show the object that most of them share, and where. It needs no collection, and stores nothing.

    Each picture counts as one request towards the rate limit.
    """
    if not is_form(request):
        raise InvalidInput(_HOW)
    load: Load = request.app.state.load
    with load.sets.holding(request.state.client):
        async with request.form(max_files=PICTURES, max_fields=10) as form:
            files = [each for each in form.getlist("images") if isinstance(each, UploadFile)]
            fields = fields_of(request, form)
            if not files or "images" in fields:
                raise InvalidInput(_HOW)
            search = Search(installation, [partial(_read, file) for file in files], parsed(_Options, fields).method)
            await run_in_threadpool(count_requests, request, len(files) - 1)
            for steps in search.rounds():
                await _in_turns(request, deque(steps), installation.settings.cores)
    return CommonLandmark.of([file.filename or "" for file in files], search.finding)


def _read(upload: UploadFile) -> bytes:
    check_file_size(upload.size or 0)
    return upload.file.read()


async def _in_turns(request: Request, steps: deque[Step], cores: int) -> None:
    """One step a core at a time. All at once, they would fill the client's share of the queue."""

    async def work() -> None:
        try:
            while steps:
                await on_a_core(request, steps.popleft())
        finally:
            steps.clear()  # after a failure, the other cores stop too

    await asyncio.gather(*(work() for _ in range(cores)))
