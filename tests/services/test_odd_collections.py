"""Collections that nobody planned for give sound results, or a message that says what is wrong."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from benchmarks.marks.scenes import page, screen
from iconoid.catalog.collections import DEFAULT
from iconoid.errors import InvalidInput, NotBuilt
from iconoid.geo import Position, metres_between
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.exports.geojson import geojson_lines
from iconoid.services.importing import import_entries
from iconoid.services.landmarks import Catalogs
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.services.sheets import export_sheet
from iconoid.sources.forwarding import entry_of
from tests.installations import query_of, run_jobs, views_of


class Heap:
    def __init__(self, site):
        self.installation, self._count = site.open(), 0
        self.catalogs = Catalogs(self.installation)
        self._recognition = Recognition(self.installation, self.catalogs)

    def build(self, pictures, *rows):
        """Adds them, and gives the landmarks. A row has one picture's fields, and the last is for the rest too."""
        entries = []
        for number, picture in enumerate(pictures):
            self._count += 1
            fields = {"id": self._count, "owner": f"owner {self._count}"} | rows[min(number, len(rows) - 1)]
            entries.append(entry_of(fields, picture))
        assert import_entries(self.installation, DEFAULT, entries).refusals == []
        job = start_build(self.installation, DEFAULT, BuildOptions())
        run_jobs(self.installation)
        records = Records(self.installation, DEFAULT)
        assert records.job(job.id).error is None
        assert records.build(job.subject).summary["photos"] == self._count
        return self.catalogs.current(DEFAULT).landmarks

    def ask(self, picture, position=None):
        return [each.landmark for each in self._recognition.recognize(DEFAULT, picture, position).found]


@pytest.fixture
def heap(site):
    return Heap(site)


@pytest.fixture
def halls(town):
    return [shot.jpeg for shot in views_of(town, "Turquoise Hall")[:4]]


@pytest.fixture
def query(town):
    return query_of(town, "Turquoise Hall").jpeg


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_no_photos_make_no_build_and_the_messages_say_what_to_do(heap, query):
    with pytest.raises(InvalidInput, match="has no photos: `iconoid import`"):
        start_build(heap.installation, DEFAULT, BuildOptions())
    with pytest.raises(NotBuilt, match="has no build yet: import photos"):
        heap.ask(query)


def test_one_photo_or_two_unrelated_ones_make_an_empty_catalog_that_exports(heap, halls, town):
    for picture in (halls[0], town.strangers[0].jpeg):
        assert heap.build([picture], {}) == heap.ask(halls[0]) == []
    assert json.loads("".join(geojson_lines(heap.catalogs, DEFAULT)))["features"] == []
    assert "".join(export_sheet(heap.catalogs, DEFAULT)).count("\n") == 1


def test_a_thousand_copies_make_no_landmark_and_do_not_outvote_other_photos(heap, halls, query):
    assert heap.build([halls[0]] * 1000, {"tags": "Spam", "owner": None}) == heap.ask(halls[0]) == []
    (hall,) = heap.build(halls[1:], {"tags": "Turquoise Hall"})
    assert (hall.name, hall.photos, heap.ask(query)) == ("Turquoise Hall", 1003, [hall])


def test_blank_tiny_and_thin_pictures_join_nothing_and_are_never_answered(heap, halls, query):
    hall = Image.open(io.BytesIO(halls[0]))
    blanks = [Image.new("RGB", (640 + n, 480), colour) for colour in ("white", "black", "skyblue") for n in (0, 9)]
    sizes = (1, 1), (2, 2), (3, 2), (1, 200), (1, 201), (5000, 1), (2, 70_000)
    odd = [png(each) for each in (*blanks, Image.new("RGBA", (50, 50)), *(hall.resize(size) for size in sizes))]
    (found,) = heap.build(halls + odd, {"tags": "Hall"})
    assert (found.photos, heap.ask(query)) == (len(halls), [found])
    assert [heap.ask(picture) for picture in odd] == [[]] * len(odd)


@pytest.mark.parametrize("draw", [screen, page])
def test_screenshots_of_one_app_and_pages_under_one_letterhead_make_no_landmark(heap, halls, draw):
    *stored, asked = (png(draw(None, *map(np.random.default_rng, (3, 10 + n)), None).picture) for n in range(7))
    assert [each.photos for each in heap.build(halls + stored, {"tags": "Hall"})] == [len(halls)]
    assert heap.ask(asked) == []


def test_one_owners_photos_make_a_named_landmark_that_answers(heap, halls, query):
    (hall,) = heap.build(halls, {"owner": "me", "tags": "Turquoise Hall"})
    assert (hall.name, hall.owners, heap.ask(query)) == ("Turquoise Hall", 1, [hall])


def test_without_tags_or_a_true_position_a_landmark_answers_with_neither(heap, halls, query):
    (hall,) = heap.build(halls, {"latitude": 0, "longitude": 0, "owner": None})
    assert (hall.name, hall.position, heap.ask(query, Position(50, 8))) == (None, None, [hall])


def test_a_landmark_on_the_date_line_lies_there_and_is_found_from_both_sides(heap, halls, query):
    (hall,) = heap.build(halls, *({"latitude": -16.8, "longitude": x} for x in (179.9998, -179.9998, 180, -179.9999)))
    assert metres_between(hall.position, (-16.8, 180)) < 25
    assert [heap.ask(query, Position(-16.8, x)) for x in (179.999, -179.999, 0.001)] == [[hall], [hall], []]


@pytest.mark.parametrize(
    ("typed", "stored", "name"),
    [
        ("Old\0 Hall\ud800", "Old Hall", "Old Hall"),
        ("❤️Ōtaki Hall 🏛️", "❤️Ōtaki Hall 🏛️", "Ōtaki Hall"),
        ("قصر الحمراء", "قصر الحمراء", "قصر الحمراء"),
    ],
    ids=["nul", "emoji", "right_to_left"],
)
def test_any_script_makes_a_name_and_emoji_and_nul_stay_out_of_it(each_site, halls, query, typed, stored, name):
    (heap := Heap(each_site)).build(halls[:3], {"title": typed, "tags": [typed], "description": typed})
    assert [each.name for each in heap.ask(query)] == [name]
    assert Records(heap.installation, DEFAULT).photo("1").title == stored
