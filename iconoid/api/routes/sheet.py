from typing import Annotated

from fastapi import Query, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import RAW_BODY, CollectionId, CurrentCatalogs, is_form
from iconoid.api.routes.landmarks import Editing
from iconoid.api.schemas.edits import Change, ImportedSheet
from iconoid.errors import InvalidInput
from iconoid.services import sheets

router = guarded_router("sheet")


class _Csv(Response):
    media_type = "text/csv"


@router.get("", response_class=_Csv)
def export_sheet(catalogs: CurrentCatalogs, collection: CollectionId) -> Response:
    """The catalog as CSV, to change in a spreadsheet and post back."""
    headers = {"Content-Disposition": f'attachment; filename="landmarks-{collection}.csv"'}
    return _Csv("".join(sheets.export_sheet(catalogs, collection)), headers=headers)


@router.post("", openapi_extra=access(max_bytes=sheets.SHEET_BYTES) | {"requestBody": RAW_BODY})
async def import_sheet(
    request: Request, editor: Editing, dry_run: Annotated[bool, Query(description="Only show the changes.")] = False
) -> ImportedSheet:
    """The cells that were changed become one edit. If any row has a problem, nothing is changed."""
    data = await _file(request)

    def run() -> ImportedSheet:
        edit, changes = sheets.import_sheet(editor, data, dry_run)
        return ImportedSheet(edit=edit, changes=Change.all_of(editor.catalogs.installation, changes))

    return await run_in_threadpool(run)


async def _file(request: Request) -> bytes:
    """The raw body, or a form's one file."""
    if not is_form(request):
        return await request.body()
    async with request.form() as form:
        match [value for _, value in form.multi_items()]:
            case [UploadFile() as file]:
                return await file.read()
    raise InvalidInput("the form must have one field, which is the file (with curl: -F file=@landmarks.csv)")
