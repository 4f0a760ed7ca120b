"""Each parser of ours, on mangled files: a short message or values that are fit to store, and never another error."""

import csv
import io
import json
import re
import zipfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pytest
from lxml import etree
from PIL.ExifTags import IFD, Base

import iconoid
from iconoid import limits
from iconoid.catalog.collections import DEFAULT
from iconoid.errors import IconoidError, InvalidInput
from iconoid.geo import Position, position_from
from iconoid.services.exports.geojson import geojson_lines
from iconoid.services.sheets import export_sheet, import_sheet
from iconoid.sources import label_lists
from iconoid.sources.embedded import read_embedded, read_labels
from iconoid.sources.entry import Refusal
from iconoid.sources.forwarding import entry_of, form_of
from iconoid.sources.labels import metadata_from
from iconoid.sources.sidecar_writing import Sidecar
from iconoid.sources.source import open_source
from iconoid.sources.spreadsheet import csv_lines, unguarded
from iconoid.sources.text import UNSTORABLE
from iconoid.sources.xmp import parse_xmp
from tests.curation.conftest import Curated
from tests.fuzzing.awkward import TEXTS, mangled, with_one_changed
from tests.sources.test_embedded import GPS, iptc, listing, packet, photo, windows, with_iptc

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.*")

ROW = {"file": "a.jpg", "id": 7, "title": "Gate", "tags": ["old", "gate"], "owner": "ann", "lat": 1.5, "lon": "2°3'W"}
ROW |= {"private": False, "public": "yes", "description": "At dusk", "language": "de", "credit_link": "https://a.test"}
CSV = """Photos\r\nfile;id;title;tags;latitude;longitude;private;url
a.jpg;7;"The ""Gate"" ";"['old', 'gate', 1]";51,5;1°15'14.4"W;no;\nb.jpg;8;Mill;a|b;;;WAHR;https://a.test/b.jpg\n"""
TAKEOUT = {"title": "a.jpg", "description": "Gate", "photoTakenTime": {}, "people": [{"name": "Ann"}], "archived": 0}
TAKEOUT |= {"geoData": {"latitude": 1.5, "longitude": 2.5}}
FLICKR = {"name": "Gate", "description": "<b>Old</b> &amp; &#103;rey", "tags": [{"tag": "gate"}], "privacy": "public"}
FLICKR |= {"photopage": "https://a.test/photos/ann/1", "geo": [{"latitude": "1500000", "longitude": "2500000"}]}
XMP = packet(
    listing("d:subject", "gate", "Ann") + listing("lr:hierarchicalSubject", "People|Ann", "Iconoid|Gate|Arch"),
    'd:title="Gate" e:GPSLatitude="50,6.5N" e:GPSLongitude="6,15,30W"',
)
SOURCES = {  # by the name of what is imported: its files, of which the first is mangled
    "m.csv": {"m.csv": CSV.encode()},
    "m.jsonl": {"m.jsonl": ROW},
    "xmp": {"xmp/a.jpg.xmp": XMP, "xmp/a.jpg": b""},
    "Takeout": {"Takeout/Rome/a.jpg.json": TAKEOUT, "Takeout/Rome/a.jpg": b""},
    "record": {"record/photo_123456.json": FLICKR, "record/gate_123456_o.jpg": b""},
    "albums": {
        "albums/albums.json": {"albums": [{"title": "Rome", "photos": ["123456"]}]},
        "albums/photo_123456.json": FLICKR,
        "albums/gate_123456_o.jpg": b"",
    },
}


def assert_printable(text, limit=30_000):
    assert not UNSTORABLE.search(text), ascii(text[:200])
    assert len(text) <= limit, text[:200]


@contextmanager
def may_be_refused():
    try:
        yield
    except IconoidError as error:
        assert_printable(str(error))


def assert_storable(metadata):
    for text in (metadata.title, metadata.owner, metadata.landmark, *metadata.tags, *(metadata.credit or ())):
        assert_printable(text or "", limits.TEXT_LENGTH)
    assert_printable(metadata.description or "")
    assert len(metadata.tags) <= limits.TAGS
    assert position_from(*metadata.position or (None, None)) == metadata.position


def spoilt(content, rng):
    if isinstance(content, bytes):
        return mangled(content, rng)
    if rng.random() < 0.5:
        return json.dumps(with_one_changed(content, rng.choice)).encode()
    return mangled(json.dumps(content).encode(), rng)


def count_read(source):
    """Nothing is downloaded: only a picture's sidecars are read."""
    read = 0
    with may_be_refused(), open_source(source) as items:
        for item in items:
            assert_printable(item.origin, 10**7)
            if isinstance(item, Refusal):
                assert_printable(item.reason)
                continue
            with may_be_refused():
                assert_storable(item.metadata)
                assert_storable(described := metadata_from(item.sidecars()))
                sent = entry_of(form_of(item), b"")  # as `import --url` does
                assert (sent.id, sent.metadata.tags, metadata_from(sent.sidecars())) == (
                    item.id,
                    item.metadata.tags,
                    described,
                )
                read += 1
    return read


@pytest.mark.parametrize("source", SOURCES)
def test_manifests_sidecars_and_exports(source, tmp_path, tries):
    for name, content in SOURCES[source].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert count_read(tmp_path / source)
    name, content = next(iter(SOURCES[source].items()))
    for rng in tries(300):
        (tmp_path / name).write_bytes(spoilt(content, rng))
        count_read(tmp_path / source)


@pytest.mark.parametrize("tags", [f"['a', 0x{'f' * 5000}]", "['a', {1}]", "['a', b'b']", "['a', ...]"], ids=len)
def test_a_list_of_tags_with_more_than_json_has_is_refused(tags):
    with pytest.raises(InvalidInput, match="starts like a JSON list"):
        entry_of({"tags": tags}, b"")


def test_lists_of_labels(tries):
    listed = b"Labels\nfile;landmark;also allowed;kind\na.jpg;Gate|Mill;Arch;\nb.jpg;none;;unseen\n"
    assert len(label_lists.read_labels(listed)[0]) == 2
    for rng in tries(300):
        with may_be_refused():
            labels, refusals = label_lists.read_labels(mangled(listed, rng))
            for text in [*(each.reason for each in refusals), *(t for each in labels for t in each.truth.allowed)]:
                assert_printable(text, limits.TEXT_LENGTH)


def test_zips(tmp_path, tries):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"Röm/a.jpg": b"photo", "Röm/a.jpg.xmp": XMP}.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    (path := tmp_path / "a.zip").write_bytes(file.getvalue())
    assert count_read(path)
    for rng in tries(300):
        data = bytearray(file.getvalue())
        for _ in range(rng.choice((1, 3))):
            data[rng.choice((rng.randrange(40), -rng.randrange(1, 140)))] = rng.choice((0, 255, rng.randrange(256)))
        path.write_bytes(data)
        count_read(path)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF"])
def test_embedded_metadata(format, tries):
    data = photo(format, {Base.Artist: "Ann", Base.XPKeywords: windows("gate"), IFD.GPSInfo: GPS}, XMP)
    data = with_iptc(data, iptc(((2, 25), b"rome"), ((2, 120), b"Gate"))) if format == "JPEG" else data
    assert read_embedded(data).title == "Gate"
    for rng in tries(100):
        start, patch = rng.randrange(len(data)), rng.choice((rng.randbytes(2), b"\0", b"\xff" * 4, b"\x7f"))
        with may_be_refused():  # a patch keeps every length right, so that damage gets past the container
            assert_storable(metadata_from(read_labels(data[:start] + patch + data[start + len(patch) :])))


def test_a_sidecar_is_left_as_it_was_or_gets_the_landmark(tmp_path, tries):
    sidecar = tmp_path / "a.jpg.xmp"
    for rng in tries(300):
        sidecar.write_bytes(before := mangled(XMP, rng))
        try:
            writer = Sidecar(tmp_path / "a.jpg", b"")
            writer.suggest(Position(1, 2))
            writer.tag([["Mill", "Wheel"]])
            writer.save()
        except IconoidError:
            assert sidecar.read_bytes() == before
        else:
            assert "Wheel" in etree.parse(sidecar).xpath("//text()")
            try:
                parse_xmp(before)
            except ParseError:  # expat takes fewer characters in names than libxml2 does
                continue
            assert ["Iconoid", "Mill", "Wheel"] in parse_xmp(sidecar.read_bytes()).paths


@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_of_an_export_is_a_formula_whatever_separator_the_spreadsheet_expects(separator, tries):
    for rng in tries(1000):
        row = ["".join(rng.choices("=+-@'\" \t\r\n,;a1#", k=rng.randrange(7))) for _ in range(2)]
        text = "".join(csv_lines(["a", "b"], [row]))[1:]
        cells = [cell for line in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in line]
        assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@"))], row
        assert list(map(unguarded, list(csv.reader(io.StringIO(text, newline="")))[1])) == row


def test_every_export_is_written_by_that_code():
    modules = Path(iconoid.__path__[0]).rglob("*.py")
    writing = [path.name for path in modules if re.search(r"csv\.\w*riter", path.read_text("utf-8"))]
    assert sorted(writing) == ["spreadsheet.py", "town.py"]  # the demo's manifest holds only our own words


@pytest.fixture
def world(site):
    world = Curated(site.open())
    world.build([world.shots(3, "Old Mill")], [world.shots(3, "Iron Bridge")])
    return world


def sheet_of(world):
    return "".join(export_sheet(world.catalogs, DEFAULT)).encode()


def test_sheets(world, tries):
    world.set(world.ids[0], names={"de": "Mühle"}, external_id="M-1", location={"latitude": 1.5, "longitude": 2})
    sheet = sheet_of(world)
    for rng in tries(300):
        with may_be_refused():
            for change in import_sheet(world.editor, mangled(sheet, rng), dry_run=True).changes:
                assert_printable(json.dumps(change.fields, ensure_ascii=False, allow_nan=False), 10**6)


def test_whatever_a_landmark_is_called_its_exports_can_be_read(world):
    for text in (*TEXTS, "#LOVE!", "-", "NULL", "a;b", "a,b", "'=1", "id"):
        with may_be_refused():
            world.set(world.ids[0], name=text, names={"de": text}, tags=[text], external_id=text)
        assert import_sheet(world.editor, sheet_of(world)) == (None, []), text
        assert json.loads("".join(geojson_lines(world.catalogs, DEFAULT)).encode())["features"]
