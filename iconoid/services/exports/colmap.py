"""A landmark's or a detail's photos and matched pairs, laid out for COLMAP."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from iconoid.catalog.database import Record
from iconoid.catalog.landmarks import Catalog, Landmark
from iconoid.errors import Conflict, InvalidInput, NotFound
from iconoid.services.details.trees import Trees
from iconoid.services.exports.matches import read_matches
from iconoid.services.photo_files import as_jpeg
from iconoid.services.records import Records
from iconoid.sources.entry import Refusal
from iconoid.sources.metadata import CREDIT_FIELDS, Credit
from iconoid.sources.spreadsheet import csv_lines
from iconoid.vision.picture import decode

_SUFFIXES = {"image/jpeg": "jpg", "image/png": "png"}  # that every build of COLMAP reads
_CONVERTED_AREA = 12_000_000  # pixels; COLMAP itself works at 3,200 a side


class Exported(NamedTuple):
    photos: int
    pairs: int
    left_out: list[Refusal]


def export_colmap(
    trees: Trees,
    catalog: Catalog,
    landmark: Landmark,
    detail: str | None,
    folder: Path,
    progress: Callable[[int, int], None],
) -> Exported:
    """Of a set of copies only one is written: they add no viewpoint. Names have no spaces, as the pairs file needs."""
    if folder.exists() and any(folder.iterdir()):
        raise Conflict(f"{folder} is not empty: name a new folder")
    graph, photos = read_matches(trees.installation, catalog, _photos_of(trees, catalog, landmark, detail))
    wanted = sorted({copies[0].number: copies[0] for copies in photos.values()}.items())
    (folder / "images").mkdir(parents=True, exist_ok=True)
    names, left_out = dict[int, str](), []
    for done, (number, photo) in enumerate(wanted):
        progress(done, len(wanted))
        try:
            data, suffix = _readable(Records(trees.installation, catalog.collection).original(photo), photo)
        except (NotFound, InvalidInput) as error:
            left_out.append(Refusal(photo.id, str(error)))
            continue
        names[number] = f"{len(names) + 1:05}.{suffix}"
        (folder / "images" / names[number]).write_bytes(data)

    files = {node: names[copies[0].number] for node, copies in photos.items() if copies[0].number in names}
    matched = ((files[a], files[b]) for a, b in graph.ends.tolist() if a in files and b in files)
    pairs = sorted({(min(pair), max(pair)) for pair in matched if pair[0] != pair[1]})
    rows = [
        (names[number], photo.id, photo.owner, *Credit(**photo.credit or {}))
        for number, photo in wanted
        if number in names
    ]
    for name, lines in (
        ("image_list.txt", (f"{name}\n" for name in names.values())),
        ("pairs.txt", (f"{first} {second}\n" for first, second in pairs)),
        ("photos.csv", csv_lines(["file", "id", "owner", *CREDIT_FIELDS], rows)),
    ):
        (folder / name).write_text("".join(lines), encoding="utf-8", newline="")
    return Exported(len(names), len(pairs), left_out)


def _photos_of(trees: Trees, catalog: Catalog, landmark: Landmark, detail: str | None) -> set[int]:
    """A node's are those that frame it, or a detail within it."""
    if not detail:
        return set(trees.catalogs.photos_in(catalog, landmark))
    tree = trees.of(catalog, landmark)
    top = tree.detail(detail)
    return {photo for each in tree.details.values() if top in each.lineage() for photo in each.photos["photo"].tolist()}


def _readable(data: bytes, photo: Record) -> tuple[bytes, str]:
    """The original where possible, for the focal length in its EXIF."""
    if photo.media_type in _SUFFIXES:
        return data, _SUFFIXES[photo.media_type]
    return as_jpeg(decode(data, _CONVERTED_AREA).pixels, quality=95), "jpg"
