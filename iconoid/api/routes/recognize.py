from contextlib import nullcontext
from typing import Any

from fastapi import Request
from pydantic import Field

from iconoid.api.answerers import Answerers
from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import (
    Calling,
    CollectionId,
    UploadedOrLinked,
    downloaded,
    on_a_core,
    parsed,
    picture_body,
)
from iconoid.api.schemas.recognition import Recognized
from iconoid.errors import Forbidden, InvalidInput
from iconoid.services.queries import Query

router = guarded_router("recognize")


class _Question(Query):
    url: str | None = Field(None, description="Of the picture, in place of sending it.")
    explain: bool = Field(False, description="Add each landmark's `matches`. It needs an admin key.")


def _without_default(field: dict[str, Any]) -> dict[str, Any]:
    """Generated clients would send it in the query, beside the value in the form."""
    return {name: value for name, value in field.items() if name != "default"}


_FIELDS = picture_body(
    **{name: _without_default(field) for name, field in _Question.model_json_schema()["properties"].items()}
)


@router.post("", openapi_extra=access("recognize", picture=True) | _FIELDS)
async def recognize(
    request: Request, collection: CollectionId, caller: Calling, upload: UploadedOrLinked
) -> Recognized:
    """Name the landmarks in a picture, which is not stored. A position favours the near and rules out the far."""
    question = parsed(_Question, upload.fields)
    if question.explain and caller.scope != "admin":
        raise Forbidden(f"the key has the scope {caller.scope}, and explain needs admin, since it shows stored photos")
    if question.url and upload.data:
        raise InvalidInput("send a picture or a url, not both")
    answerers: Answerers = request.app.state.answerers
    languages = request.headers.get("accept-language")
    async with downloaded(request, question.url) if question.url else nullcontext(upload.data) as data:
        return await on_a_core(
            request, lambda: answerers.recognize(collection, data, question, languages, question.explain)
        )
