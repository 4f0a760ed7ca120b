"""iconoid edit"""

import json
from argparse import Namespace
from typing import Any

from iconoid.api.schemas.base import listing
from iconoid.api.schemas.edits import LISTED, Change, Edit
from iconoid.catalog.edits import undone_in
from iconoid.cli.jobs import follow_job
from iconoid.cli.landmarks import in_words
from iconoid.cli.names import id_of
from iconoid.cli.terminal import counted, print_table, remark
from iconoid.errors import InvalidInput
from iconoid.services import sheets
from iconoid.services.browsing import select_edits
from iconoid.services.editing import Edited, Editor
from iconoid.services.installation import Installation
from iconoid.services.landmark_fields import LandmarkFields, parse_landmark_fields
from iconoid.services.landmarks import Catalogs
from iconoid.services.records import Records
from iconoid.settings import Settings
from iconoid.sources.disk import read_file
from iconoid.sources.metadata import parse_fields


def set_fields(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.set(_id(editor, arguments.landmark), _fields(arguments)))


def merge(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.merge(_id(editor, arguments.landmark), [_id(editor, each) for each in arguments.others]))


def split(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.split(_id(editor, arguments.landmark), arguments.photos, _fields(arguments)))


def remove(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.remove(_id(editor, arguments.landmark), arguments.photos))


def add(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.add(_id(editor, arguments.landmark), arguments.photos))


def declare(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    _report(editor, editor.declare(arguments.photos, _fields(arguments)))


def import_sheet(settings: Settings, arguments: Namespace) -> None:
    editor = _editor(settings, arguments)
    edit, changes = sheets.import_sheet(editor, read_file(arguments.file), arguments.dry_run)
    for change in Change.all_of(editor.catalogs.installation, changes):
        print(_change_in_words(change))
    made = counted(len(changes), "change")
    remark(f"Made {made}. To undo this: iconoid edit undo {edit}" if edit else f"Found {made}, and made none.")


def undo(settings: Settings, arguments: Namespace) -> None:
    print(f"Undone. To redo it: iconoid edit undo {_editor(settings, arguments).undo(arguments.id)}")


def list_edits(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    catalog = Catalogs(installation).current(arguments.collection)
    undone, limit = undone_in(catalog.log), None if arguments.json else LISTED
    landmark = arguments.landmark and id_of(arguments.landmark, catalog.landmarks)
    edits = [Edit.of(installation, edit, undone, limit) for edit in select_edits(catalog, landmark)]
    if arguments.json:
        print(listing(edits).model_dump_json())
    else:
        rows = ((each.id, f"{each.created:%Y-%m-%d %H:%M}", each.key, _edit_in_words(each)) for each in edits)
        print_table(["id", "created (UTC)", "key", "edit"], rows)


def _editor(settings: Settings, arguments: Namespace) -> Editor:
    return Editor(Catalogs(Installation.open(settings)), arguments.collection, None)


def _id(editor: Editor, landmark: str) -> str:
    return id_of(landmark, editor.catalogs.current(editor.collection).landmarks)


def _fields(arguments: Namespace) -> LandmarkFields:
    given = vars(arguments)
    fields: dict[str, Any] = {name: given[name] for name in LandmarkFields.model_fields if name in given}
    fields |= {name: None for name, value in fields.items() if value == ""}
    if "tags" in given:
        fields["tags"] = parse_fields({"tags": given["tags"]})[1].tags
    if "position" in given:
        latitude, _, longitude = given["position"].partition(",")
        position = parse_fields({"latitude": latitude, "longitude": longitude})[1].position
        fields["location"] = position and position._asdict()
    if "language" in given:
        if "name" not in fields:
            raise InvalidInput("--language says which language --name is in: give both")
        fields["names"] = {given["language"]: fields.pop("name")}
    return parse_landmark_fields(fields)


def _report(editor: Editor, edited: Edited) -> None:
    installation = editor.catalogs.installation
    if edited.job:
        follow_job(installation, Records(installation, editor.collection).job(edited.job))
    print(in_words(editor.catalogs.current(editor.collection).landmark(edited.landmark)))
    remark(f"To undo this: iconoid edit undo {edited.edit}")


def _edit_in_words(edit: Edit) -> str:
    if edit.undoes:
        words = f"undo {edit.undoes}"
    elif edit.total_changes > 2:
        words = f"{edit.action}: {edit.total_changes} changes"
    else:
        words = "; ".join(map(_change_in_words, edit.changes))
    return f"(undone) {words}" if edit.undone else words


def _change_in_words(change: Change) -> str:
    fields = change.model_dump()["fields"]
    values = [f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in fields.items()]
    photos = change.total_photos and counted(change.total_photos, "photo")
    return " ".join(filter(None, [change.do, change.landmark, change.other, photos or None, *values]))
