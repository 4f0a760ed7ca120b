"""What routes ask for, and where it comes from."""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, NamedTuple, TypeVar

from anyio import open_file
from fastapi import Depends, Query, Request
from fastapi.dependencies.models import Dependant
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.datastructures import FormData, UploadFile

from iconoid import limits
from iconoid.api.load import PICTURES_A_CORE, Load
from iconoid.catalog.collections import DEFAULT, ID_PATTERN
from iconoid.errors import InvalidInput
from iconoid.services.installation import Installation
from iconoid.services.keys import Caller
from iconoid.services.landmarks import Catalogs
from iconoid.services.queries import download
from iconoid.services.records import Records

ZIP_BYTES = 8 * 2**30
FILE = {"type": "string", "format": "binary"}
RAW_BODY = {"required": True, "content": {"application/octet-stream": {"schema": FILE}}}

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
Fields = TypeVar("Fields", bound=Mapping[str, Any])

# Each is async only to spare it a trip to another thread.


async def _installation(request: Request) -> Any:
    return request.app.state.installation


async def _catalogs(request: Request) -> Any:
    return request.app.state.catalogs


async def _caller(request: Request) -> Any:
    return request.state.caller


_COLLECTION = Query(pattern=f"^{ID_PATTERN}$", description="By default the key's own, or else `default`.")


async def _collection(request: Request, collection: Annotated[str | None, _COLLECTION] = None) -> str:
    """The guard has checked it, and filled in the key's own."""
    return getattr(request.state, "collection", collection or DEFAULT)


def takes_collection(route: Dependant) -> bool:
    return any(each.call is _collection or takes_collection(each) for each in route.dependencies)


Installed = Annotated[Installation, Depends(_installation)]
CurrentCatalogs = Annotated[Catalogs, Depends(_catalogs)]
Calling = Annotated[Caller, Depends(_caller)]
CollectionId = Annotated[str, Depends(_collection)]


async def _records(installation: Installed, collection: CollectionId, caller: Calling) -> Records:
    return Records(installation, collection, added_by=None if caller.scope == "admin" else caller.key)


class _Paging(NamedTuple):
    after: int | None
    limit: int


async def _paging(
    cursor: Annotated[str | None, Query(pattern="^[0-9]{1,18}$", description="`next` of the last page.")] = None,
    limit: Annotated[int, Query(ge=1, le=limits.ITEMS)] = 100,
) -> _Paging:
    return _Paging(None if cursor is None else int(cursor), limit)


VisibleRecords = Annotated[Records, Depends(_records)]
Paging = Annotated[_Paging, Depends(_paging)]


class Upload(NamedTuple):
    data: bytes
    fields: dict[str, object]  # of the query and the form; a repeated one is a list


async def _upload(request: Request) -> Upload:
    return await _picture_and_fields(request, instead=None)


async def _upload_or_link(request: Request) -> Upload:
    """With a `url` there need be no picture, and the fields may then be a JSON body."""
    data, fields = await _picture_and_fields(request, instead="url")
    if len(data) > limits.JSON_BYTES or not data.lstrip().startswith(b"{"):  # as no picture does
        return Upload(data, fields)
    try:
        return Upload(b"", fields | _outside_query(from_json(data)))
    except ValueError as error:
        raise InvalidInput(f"the body is neither a picture nor JSON: {error}") from None


async def _picture_and_fields(request: Request, instead: str | None) -> Upload:
    """The picture is the raw body, whatever type that claims to have, or the multipart field `image`."""
    if not is_form(request):
        return Upload(await request.body(), fields_of(request, FormData()))
    async with request.form() as form:
        match form.getlist("image"), fields_of(request, form):
            case [UploadFile() as image], fields:
                return Upload(await image.read(), fields)
            case [], fields if instead in fields:
                return Upload(b"", fields)
    raise InvalidInput("the form must have one file, in the field `image` (with curl: -F image=@photo.jpg)")


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


def fields_of(request: Request, form: FormData) -> dict[str, object]:
    values: dict[str, list[str]] = {}
    for name, value in request.query_params.multi_items() + _outside_query(form).multi_items():
        if isinstance(value, str):
            values.setdefault(name, []).append(value)
    return {name: found if len(found) > 1 else found[0] for name, found in values.items()}


def _outside_query(fields: Fields) -> Fields:
    if "collection" in fields:  # passed over, it would put the photo in another collection
        raise InvalidInput("the collection goes in the query (?collection=NAME), not in the form")
    return fields


def parsed(model: type[Model], fields: Mapping[str, object]) -> Model:
    """An empty field counts as left out."""
    try:
        return model.model_validate({name: value for name, value in fields.items() if value != ""})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


Uploaded = Annotated[Upload, Depends(_upload)]
UploadedOrLinked = Annotated[Upload, Depends(_upload_or_link)]


def picture_body(**fields: dict[str, Any]) -> dict[str, Any]:
    """The OpenAPI description of what `Uploaded` reads, or with a `url` field, `UploadedOrLinked`."""
    needed = "url" not in fields
    form = {"type": "object", "required": ["image"] if needed else [], "properties": {"image": FILE, **fields}}
    content = {"multipart/form-data": {"schema": form}, "application/octet-stream": {"schema": FILE}}
    if not needed:
        content["application/json"] = {"schema": {"type": "object", "required": ["url"], "properties": fields}}
    query = [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
    return {"requestBody": {"required": needed, "content": content}, "parameters": query}


@asynccontextmanager
async def body_on_disk(request: Request, name: str) -> AsyncIterator[Path]:
    """Of a route that takes a RAW_BODY, as a file of this name."""
    load: Load = request.app.state.load
    with load.pictures.holding(request.state.client, PICTURES_A_CORE // 4), TemporaryDirectory() as folder:
        async with await open_file(path := Path(folder, name), "wb") as file:
            async for chunk in request.stream():
                await file.write(chunk)
        yield path


def downloaded(request: Request, url: str) -> AbstractAsyncContextManager[bytes]:
    load: Load = request.app.state.load
    return load.downloaded(request.state.client, lambda: download(request.app.state.installation.settings, url))


async def on_a_core(request: Request, work: Callable[[], T]) -> T:
    """Run picture work in its turn, or answer 503 at once if the queue is full."""
    load: Load = request.app.state.load
    return await load.run(request.state.client, work)
