"""Flickr's and Google's exports, and XMP sidecars."""

import json
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from iconoid.errors import IconoidError
from iconoid.geo import Position
from iconoid.sources.entry import Refusal
from iconoid.sources.markup import plain_text
from iconoid.sources.metadata import Metadata
from iconoid.sources.source import open_source
from iconoid.sources.suggested import mark_of

ALBUM = "Takeout/Google Photos/Rome"
TAKEOUT = "takeout-20240501T101500Z-{:03}.zip"
FLICKR_DATA = "72157700000000001_ab12cd34ef56_part1.zip"
LONG = "00100lPORTRAIT_00100_BURST20190512105520444_COVER"


def described(*paths):
    """By file name, what the source says of each photo, or why it is refused."""
    found = {}
    with open_source(*paths) as items:
        for item in items:
            name = item.origin.rpartition("/")[2]
            try:
                sidecar = item.reason if isinstance(item, Refusal) else item.describe(b"").sidecar or Metadata()
                found[name] = sidecar if isinstance(sidecar, str) else sidecar.over(item.metadata)
            except IconoidError as error:
                found[name] = str(error)
    return found


@pytest.fixture
def pack(tmp_path):
    def pack(name, members):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return tmp_path / name

    return pack


def google(title="a.jpg", description="Gate", **more):
    nowhere = {"latitude": 0.0, "longitude": 0.0}
    record = {"title": title, "description": description, "photoTakenTime": {"timestamp": "1"}, "geoData": nowhere}
    return json.dumps(record | more)


def flickr(id, **more):
    record = {"id": id, "name": "Gate", "privacy": "public", "photopage": f"https://www.flickr.com/photos/1@N0/{id}/"}
    return {f"photo_{id}.json": json.dumps(record | more)}


def xmp(body, attributes=""):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dk="http://www.digikam.org/ns/1.0/"'
        f' xmlns:exif="http://ns.adobe.com/exif/1.0/" {attributes}>{body}</rdf:Description></rdf:RDF></x:xmpmeta>'
    )


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.JPG", "a.jpg.supplemental-metadata.json"),
        ("PXL_20240501_101500123.PORTRAIT.jpg", "PXL_20240501_101500123.PORTRAIT.jpg.supplement.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        ("a(1).jpg", "a.jpg(1).json"),
        ("a(2).jpg", "a.jpg.supplemental-metadata(2).json"),
        ("a(1).jpg", "a(1).jpg.json"),
        ("a-edited.jpg", "a.jpg.json"),
        ("a-modifie\u0301(1).jpg", "a.jpg(1).json"),
    ],
)
def test_takeout_names_its_sidecars_in_many_ways(write, photo, sidecar):
    write(sidecar, google(title="?"))
    write("b.jpg.json", google(description="Another"))
    assert described(write(photo).parent)[photo].title == "Gate"


def test_takeout_tells_duplicates_and_long_names_apart(tmp_path, write):
    one, other = f"{LONG[:46]}1.jpg", f"{LONG[:46]}2.jpg"
    sidecars = {"a.jpg": "a.jpg", "a(1).jpg": "a.jpg(1)", one: f"{LONG[:46]}(1)", other: LONG[:46], "b.jpg": "b"}
    for photo, sidecar in sidecars.items():
        write(f"{ALBUM}/{photo}")
        write(f"{ALBUM}/{sidecar}.json", google(photo.replace("(1)", ""), f"of {photo} at dusk"))
    assert {name: found.title for name, found in described(tmp_path).items()} == {
        photo: f"of {photo} at dusk" for photo in sidecars
    }


@pytest.mark.parametrize("given_as", ["zips", "one zip", "their folder", "unpacked"])
def test_takeouts_sidecars_may_be_in_another_part(tmp_path, write, pack, given_as):
    year = "Takeout/Google Fotos/Fotos von 2019"
    parts = [
        {f"{ALBUM}/a.jpg": "", f"{year}/b.jpg": "", f"{year}/c.jpg": "", f"{year}/d.jpg": "", f"{year}/e.jpg": ""},
        {
            f"{ALBUM}/metadata.json": '{"title": "Rome"}',
            f"{ALBUM}/a.jpg.json": google(geoDataExif={"latitude": 41.9, "longitude": 12.5}),
            f"{year}/b.jpg.json": google("b.jpg", "", archived=True),
            f"{year}/c.jpg.json": google("c.jpg", trashed=True),
            f"{year}/d.jpg.json": google("d.jpg")[:30],
        },
    ]
    if given_as == "unpacked":
        for number, members in enumerate(parts, 1):
            for name, content in members.items():
                write(name.replace("Takeout", f"Takeout {number}"), content)
    zips = [pack(TAKEOUT.format(number), members) for number, members in enumerate(parts) if given_as != "unpacked"]
    found = described(*{"zips": zips, "one zip": zips[:1]}.get(given_as, [tmp_path]))
    assert "d.jpg.json cannot be read" in found.pop("d.jpg")
    assert found == {
        "a.jpg": Metadata("Gate", ("Rome",), position=Position(41.9, 12.5)),
        "b.jpg": Metadata(private=True),
        "c.jpg": "it is in the trash of Google Photos",
        "e.jpg": Metadata(),
    }


def test_takeouts_locked_folder_is_private_without_sidecars(tmp_path, write):
    write("Takeout/Google Photos/Locked Folder/a.jpg")
    write("Archive/b.jpg")
    assert described(tmp_path) == {"a.jpg": Metadata(private=True), "b.jpg": Metadata(tags=("Archive",))}


def test_another_programs_json_says_nothing(write):
    write("a.jpg.json", '{"title": "x", "description": "a dataset"}')
    assert described(write("a.jpg").parent) == {"a.jpg": Metadata()}


@pytest.mark.parametrize("given_as", ["one zip", "their folder"])
def test_a_flickr_export_is_matched_by_id(tmp_path, pack, given_as):
    geo = {"latitude": "50100000", "longitude": "-6200000", "accuracy": "15"}
    text = 'The <a href="x">gate</a> &amp; tower<br>at dusk'
    data = flickr("11111111", description=text, tags=[{"tag": "gate"}, {"tag": 1900}], geo=geo)
    data |= flickr("22222222", name="IMG_0042", geo=[geo], privacy="friend & family")
    data |= flickr("33333333", geo=[], privacy=None, tags=None)
    data["albums.json"] = json.dumps({"albums": [{"title": "Rome", "photos": ["11111111"]}]})
    pack(FLICKR_DATA, data)
    names = ["after_22222222_11111111_o.jpg", "22222222_0a1b2c3d4e_o.jpg", "gate_33333333.jpg", "x_44444444_o.jpg"]
    pictures = pack("data-download-1.zip", dict.fromkeys(names, ""))
    *known, lost = map(described(pictures if given_as == "one zip" else tmp_path).get, names)
    assert known == [
        Metadata("Gate", ("gate", "1900", "Rome"), "1@N0", Position(50.1, -6.2), None, "The gate & tower at dusk"),
        Metadata(None, (), "1@N0", Position(50.1, -6.2), True),
        Metadata("Gate", (), "1@N0", None, True),
    ]
    assert "says whether it is private" in lost


def test_flickrs_pictures_do_not_come_in_without_their_privacy(write):
    assert "says whether it is private" in described(write("data-download-2/a_11111111_o.jpg").parent).popitem()[1]
    assert described(write("saved/a_11111111_o.jpg").parent).popitem()[1] == Metadata()


def test_a_damaged_part_of_an_export_spares_the_others(tmp_path, write, pack):
    pack(TAKEOUT.format(1), {f"{ALBUM}/a.jpg": ""})
    write(TAKEOUT.format(2), "half a download")
    found = described(tmp_path)
    assert (found["a.jpg"].tags, "truncated" in found[TAKEOUT.format(2)]) == (("Rome",), True)


def test_an_xmp_sidecar_is_found_under_both_names_and_beside_a_lone_picture(tmp_path, write, town):
    for name in ("a.jpg.xmp", "a.xmp", "B.XMP", "other/c.jpg.xmp"):
        write(name, xmp(bag("dc:subject", name)))
    write("d.xmp", "<x:xmpmeta")
    photos = [write(f"{name}.jpg", town.photos[0].jpeg) for name in "abcd"]
    expected = {"a.jpg": ("a.jpg.xmp",), "b.jpg": ("B.XMP",), "c.jpg": (), "d.jpg": ()}
    for source in ([tmp_path], photos):
        assert {name: found.tags for name, found in described(*source).items()} == expected


@pytest.mark.parametrize(("marked", "position"), [(Position(50.5, 6.5), None), (Position(1, 1), Position(50.5, 6.5))])
def test_people_and_what_annotating_wrote_are_not_read_back(write, marked, position):
    paths = bag("dk:TagsList", "Personen/Ann", "Iconoid/Old Gate/Arch", "Places/Rome")
    gps = f'exif:GPSLatitude="50,30N" exif:GPSLongitude="6,30E" exif:GPSProcessingMethod="{mark_of(marked)}"'
    write("a.jpg.xmp", xmp(bag("dc:subject", "Ann", "Iconoid", "Old Gate", "Arch", "night") + paths, gps))
    assert described(write("a.jpg").parent) == {"a.jpg": Metadata(tags=("night", "Rome"), position=position)}


def test_html_becomes_the_words_that_a_browser_shows():
    assert plain_text("<p>A<b>b</b></p><p>c &lt; d<style>x{}</style> & e</p>") == "Ab c < d & e"


@given(st.lists(st.sampled_from(["<", ">", "![", "!--", "&#", "x", "/", "script", "9" * 5000, ";", "\0", "?"])))
@example(["&#", "9" * 5000, ";"])
@example(["<a "] * 200_000)
def test_any_html_gives_text(parts):
    assert "\0" not in plain_text("".join(parts))
