"""The catalog as a spreadsheet, and a changed spreadsheet as one edit."""

import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from iconoid.catalog.edits import Change, standing_changes
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.catalog.languages import language_tag
from iconoid.catalog.photos import ids_by_number
from iconoid.errors import Conflict, InvalidInput, NotFound, TooLarge
from iconoid.services.editing import Drafter, Editor
from iconoid.services.landmark_fields import parse_landmark_fields
from iconoid.services.landmarks import Catalogs
from iconoid.sources.columns import Row, find_columns
from iconoid.sources.delimited import lines_of, read_delimited
from iconoid.sources.metadata import parse_fields, parse_truth, usable_tags
from iconoid.sources.spreadsheet import FAILED_FORMULA, Cell, csv_lines, unguarded
from iconoid.sources.text import clean_text, printable

SHEET_BYTES = 64 * 2**20  # 100,000 landmarks take about 35 MB

_PROBLEMS = 20  # that an error lists
_TRUTHS = ("hidden", "approved")
_DEGREES = ("latitude", "longitude")
_EDITABLE = ("name", "external_id", *_DEGREES, "tags", *_TRUTHS, "merge_into", "cover", "wikidata")
_SPELLINGS = {column: (column.replace("_", ""),) for column in ("id", *_EDITABLE, "checksum")} | {
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "lng", "long"),
}
_NAME_IN = re.compile(r"name ?(?:[:@._ ] ?|\()(?P<language>[a-z]{2,3}(?:[-_][a-z0-9]{2,8})*)\)?", re.IGNORECASE)


class Imported(NamedTuple):
    edit: str | None  # None for a dry run, or if nothing was changed
    changes: list[Change]


def export_sheet(catalogs: Catalogs, collection: str) -> Iterator[str]:
    """With a column for each language that an admin has given a name in."""
    catalog = catalogs.current(collection)
    with catalogs.installation.database.read() as connection:
        covers, languages = _covers(connection, catalog), _edited_languages(catalog)
    header = ["id", "name", *(f"name:{language}" for language in languages), *_EDITABLE[1:]]

    def row(landmark: Landmark) -> list[Cell]:
        cells = _cells(landmark, covers.get(landmark.cover), languages)
        checksum = "c" + "".join(_digest(*each) for each in _values(cells).items())
        facts = landmark.photos, landmark.owners, _truth(landmark.doubtful), _truth(landmark.held)
        alternatives = "; ".join(each.name for each in landmark.alternatives)
        return [landmark.id, *(cells[column] for column in header[1:]), *facts, alternatives, checksum]

    read_only = ["photos", "owners", "doubtful", "held", "alternatives", "checksum"]
    return csv_lines(header + read_only, map(row, catalog.landmarks))


def import_sheet(editor: Editor, data: bytes, dry_run: bool = False) -> Imported:
    """All of it, or nothing if a row has a problem."""
    if len(data) > SHEET_BYTES:
        raise TooLarge(f"the spreadsheet is larger than the limit of {SHEET_BYTES / 2**20:g} MiB")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InvalidInput('the file is a workbook, not CSV: save it as CSV (in Excel, "CSV UTF-8")')
    rows = list(read_delimited(lines_of(data), _find_columns, ("id", "external_id")))
    if not any(row.problem or row.fields.keys() - {"id", "checksum"} for row in rows):
        raise InvalidInput(f"the spreadsheet has no rows, or none of the columns {', '.join(_EDITABLE)}")
    catalog = editor.catalogs.current(editor.collection)
    with editor.catalogs.installation.database.read() as connection:
        drafter = Drafter(connection, catalog)
        drafter.check_external_ids(changes := _changes(drafter, rows))
    # They name lasting ids and photos, so they hold even if another edit has come in between.
    return Imported(editor.edit("sheet", lambda _: changes).edit if changes and not dry_run else None, changes)


def _changes(drafter: Drafter, rows: Sequence[Row]) -> list[Change]:
    catalog = drafter.catalog
    by_external_id = {each.external_id: each.id for each in catalog.landmarks if each.external_id}
    covers, languages = _covers(drafter.connection, catalog), _edited_languages(catalog)
    stated: dict[tuple[str, str], tuple[Any, int]] = {}
    changes, problems = [], []
    for row in rows:
        try:
            if row.problem:
                raise InvalidInput(row.problem)
            if not (values := _touched(row, languages)):
                continue
            landmark = catalog.landmark(_landmark_of(row, by_external_id))
            present = _values(_cells(landmark, covers.get(landmark.cover), list(landmark.names)))
            values = {name: value for name, value in values.items() if value != present.get(name)}
            for name, value in values.items():
                first, line = stated.setdefault((landmark.id, name), (value, row.line))
                if first != value:
                    raise Conflict(f"line {line} gives the same landmark another {name}")
            target = values.pop("merge_into", None)
            if values:
                changes.append(drafter.set(landmark.id, parse_landmark_fields(_as_fields(values))))
            if target and catalog.landmark(target := by_external_id.get(target, target)).id != landmark.id:
                changes.append(drafter.merge(target, landmark.id))
        except (InvalidInput, NotFound, Conflict) as error:
            problems.append(f"line {row.line}: {error}")
    problems += _circles({each.other: each.landmark for each in changes if each.do == "merge" and each.other})
    if problems:
        more = [f"and {len(problems) - _PROBLEMS} more"] if len(problems) > _PROBLEMS else []
        raise InvalidInput(printable(f"nothing was changed: {'; '.join(problems[:_PROBLEMS] + more)}"))
    return sorted(changes, key=lambda change: change.do == "merge")


def _circles(targets: Mapping[str, str]) -> list[str]:
    try:
        TopologicalSorter({landmark: [target] for landmark, target in targets.items()}).prepare()
    except CycleError as error:
        return [f"merge_into goes in a circle, so none would be left: {', '.join(error.args[1][1:])}"]
    return []


def _touched(row: Row, languages: Sequence[str]) -> dict[str, Any]:
    """What the user changed. The rest must not undo edits and rebuilds that have come since the export."""
    checksum = str(row.fields.get("checksum") or "")[1:].lower()
    exported = set(re.findall(".{8}", checksum))
    if failed := [column for column, cell in row.fields.items() if FAILED_FORMULA.fullmatch(str(cell))]:
        raise InvalidInput(f"{failed[0]} holds {row.fields[failed[0]]}, which is a formula that failed")
    values = _values({column: unguarded(str(cell or "")) for column, cell in row.fields.items()})
    # In a column that the user has added for a language, a blank says nothing.
    unsaid = {name for name in values if name.startswith("name:") and not values[name] and name[5:] not in languages}
    unsaid |= {"external_id"} if not row.fields.get("id") else set()
    return {
        name: value for name, value in values.items() if _digest(name, value) not in exported and name not in unsaid
    }


def _landmark_of(row: Row, by_external_id: Mapping[str, str]) -> str:
    landmark, external_id = (
        clean_text(unguarded(str(row.fields.get(column) or ""))) for column in ("id", "external_id")
    )
    if landmark or external_id in by_external_id:
        return landmark.lower() or by_external_id[external_id]
    raise NotFound(f"no landmark has the external id {external_id!r}" if external_id else "the row has no id")


def _cells(landmark: Landmark, cover: str | None, languages: Sequence[str]) -> dict[str, Cell]:
    latitude, longitude = landmark.position or (None, None)
    return {
        "name": landmark.name,
        **{f"name:{language}": landmark.names.get(language) for language in languages},
        "external_id": landmark.external_id,
        "latitude": latitude,
        "longitude": longitude,
        "tags": "; ".join(landmark.tags) + (";" if len(landmark.tags) == 1 and "," in landmark.tags[0] else ""),
        "hidden": _truth(landmark.hidden),
        "approved": _truth(landmark.approved),
        "merge_into": None,
        "cover": cover,
        "wikidata": landmark.wikidata,
    }


def _values(cells: Mapping[str, Cell]) -> dict[str, Any]:
    """What the editable cells mean, however a spreadsheet has spelt them."""
    values: dict[str, Any] = {}
    for column, cell in cells.items():
        text = str(cell or "")
        if column in _TRUTHS:
            values[column] = bool(parse_truth(column, cell))
        elif column == "tags":
            values[column] = list(usable_tags(text.split(";" if ";" in text else ",")))
        elif column in _DEGREES and "location" not in values:
            position = parse_fields({name: cells.get(name) for name in _DEGREES})[1].position
            values["location"] = position and {name: round(degrees, 6) for name, degrees in position._asdict().items()}
        elif column not in ("id", "checksum", *_DEGREES):
            values[column] = clean_text(text) or None
    return values


def _as_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    names = {name.removeprefix("name:"): value for name, value in values.items() if name.startswith("name:")}
    return {name: value for name, value in values.items() if ":" not in name} | ({"names": names} if names else {})


def _find_columns(header: Sequence[str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for place, title in enumerate(header):
        if match := _NAME_IN.fullmatch(title):
            with suppress(InvalidInput):
                columns.setdefault(f"name:{language_tag(match['language'])}", []).append(place)
    return columns | find_columns(["" if _NAME_IN.fullmatch(title) else title for title in header], _SPELLINGS)


def _covers(connection: Connection, catalog: Catalog) -> dict[int, str]:
    return ids_by_number(connection, [each.cover for each in catalog.landmarks])


def _edited_languages(catalog: Catalog) -> list[str]:
    changes = standing_changes(catalog.log)
    return sorted({language for change in changes if change.do == "set" for language in change.fields.get("names", ())})


def _digest(name: str, value: object) -> str:
    return f"{zlib.crc32(f'{name}={value}'.encode()):08x}"


def _truth(value: bool) -> str:
    return "yes" if value else "no"
