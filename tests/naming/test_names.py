import re
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from iconoid.geo import Position, metres_between
from iconoid.naming.location import locate
from iconoid.naming.names import name_landmarks
from iconoid.naming.options import NameOptions
from iconoid.naming.photos import TaggedPhoto

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "naming.py"
_serial = count()


def photo(title=None, tags="", owner=None, position=None, **more):
    number = next(_serial)
    return TaggedPhoto(owner or number, number, title, tuple(filter(None, tags.split(";"))), position, **more)


def several(times, *args, **more):
    return [photo(*args, **more) for _ in range(times)]


def named(*landmarks, clutter=()):
    photos = [one for members in (*landmarks, clutter) for one in members]
    return name_landmarks(photos, [list(map(photos.index, members)) for members in landmarks], NameOptions())


def names(*landmarks, clutter=()):
    return [naming.name for naming in named(*landmarks, clutter=clutter)]


def test_the_drawn_town_gets_its_buildings_names(town):
    photos = [TaggedPhoto(shot.owner, shot.file, shot.title, shot.tags, shot.position) for shot in town.photos]
    truth = [building.name for building in town.buildings]
    landmarks = [[number for number, shot in enumerate(town.photos) if name in shot.shows] for name in truth]
    assert [naming.name for naming in name_landmarks(photos, landmarks, NameOptions())] == truth


@pytest.mark.parametrize(
    ("titles", "tags", "name"),
    [
        (["Salt Gate, Quillhaven", "Salt Gate in Quillhaven", "Quillhaven 12"], "quillhaven", "Salt Gate"),
        (["雪の金閣寺、京都", "金閣寺、京都", "金閣寺の紅葉"], "京都;日本", "金閣寺"),
        (["مسجد السلطان حسن في القاهرة", "مسجد السلطان حسن، القاهرة"], "القاهرة;مصر", "مسجد السلطان حسن"),
        (["IMG_1"], "trento;italy;duomo;duomoditrento;nikon", "Duomo di Trento"),
        (["IMG_1"], "trento;italy;duomoditrento;nikon", "Duomo di Trento"),
        (["Sunset in Quillhaven", "Me in Quillhaven"], "quillhaven;canon;2019", None),
    ],
)
def test_a_towns_only_landmark_is_told_from_the_town(titles, tags, name):
    assert names([photo(title, tags) for title in titles] + several(4, None, tags)) == [name]


def test_descriptions_name_a_landmark():
    texts = ["We walked up to the Salt Gate after lunch.", "<b>Salt Gate</b> was built of brick."]
    assert names([photo(description=text) for text in texts]) == ["Salt Gate"]


def test_a_contests_notice_in_descriptions_is_no_name():
    assert names(several(5, None, "Salt Gate", description="This is a photo of listed building number 1099.")) == [
        "Salt Gate"
    ]


def test_a_long_description_is_read_to_its_last_whole_clause():
    [naming] = named(several(3, description="The Salt Gate, " + "so " * 44 + "is Heron Inn Museum of old"))
    assert [one.name for one in naming.suggestions] == ["Salt Gate"]


def test_commons_categories_and_file_titles_name_a_landmark():
    everywhere = "Grade I listed buildings in Quillhaven;Self-published work;Images from Wiki Loves Monuments"
    by_category = [
        *several(3, "Quillhaven - panoramio (12)", f"Exterior of the Salt Gate, Quillhaven;{everywhere}"),
        *several(2, "Quillhaven - geograph.org.uk - 81234", f"Salt Gate at night;{everywhere}"),
    ]
    by_title = several(4, "Heron Inn, Quillhaven (40123456789)", everywhere)
    for landmarks, expected in (([by_category], ["Salt Gate"]), ([by_category, by_title], ["Salt Gate", "Heron Inn"])):
        found = named(*landmarks)
        assert [naming.name for naming in found] == expected
        assert {one.name for naming in found for one in naming.suggestions[1:] + naming.annotations} <= {"Quillhaven"}
    assert names(several(5, None, everywhere)) == [None]


def test_one_owners_bulk_tags_lose_to_two_visitors():
    bulk = several(200, "Berg Studio", "berg studio", owner="berg")
    assert names(bulk + several(2, None, "salt gate")) == ["Salt Gate"]


@pytest.mark.parametrize("owner", [None, "anna"])
def test_a_folder_names_its_one_landmark_but_not_several(owner):
    def folder(name, size=4):
        return several(size, None, name, owner, folders=(name,))

    found = named(folder("Rome, Italy"), folder("Rome, Italy"), folder("Salt Gate"), clutter=several(60))
    assert [(naming.name, naming.doubtful) for naming in found] == [(None, False), (None, False), ("Salt Gate", True)]


def test_a_folder_names_nothing_even_if_most_of_it_shows_one_landmark():
    most, few = (several(size, None, "Rome", "anna", folders=("Rome",)) for size in (40, 3))
    assert names(most, few) == [None, None]
    assert names(most, few + several(20, "Heron Inn")) == [None, "Heron Inn"]


def test_a_tag_beside_several_names_is_the_citys():
    gate, inn, other = (several(4, None, f"oxbridge;{tag}") for tag in ("salt gate", "heron inn", ""))
    assert names(gate, inn, other, clutter=several(90)) == ["Salt Gate", "Heron Inn", None]


def test_a_tag_spread_over_kilometres_is_the_citys():
    around = [photo(None, "oxbridge", position=Position(50 + step / 50, 1)) for step in range(9)]
    assert names(several(5, None, "oxbridge", position=Position(50, 1)), clutter=around + several(90)) == [None]


def test_two_towns_may_each_have_a_royal_palace():
    palaces = [several(5, "Royal Palace", position=Position(latitude, 1)) for latitude in (40, 50)]
    assert names(*palaces) == ["Royal Palace"] * 2


def test_alternatives_come_with_evidence_and_a_close_one_raises_doubt():
    gate = several(5, "Salt Gate", "brick")
    (sure,), (unsure,) = named(gate), named(gate + several(4, "Porta Salis"))
    assert (sure.name, sure.doubtful, sure.suggestions[0].sources) == ("Salt Gate", False, [0, 1, 2, 3, 4])
    assert [(tag.name, tag.sources) for tag in sure.annotations] == [("brick", [0, 1, 2, 3, 4])]
    rival = unsure.suggestions[1]
    assert (unsure.doubtful, rival.name, rival.owners, rival.sources) == (True, "Porta Salis", 4, [5, 6, 7, 8])


def test_no_words_give_no_name():
    assert names(several(3), []) == [None, None]


def test_one_camera_with_a_stale_fix_does_not_move_the_position():
    photos = several(50, owner="stale", position=Position(10, 10)) + several(3, position=Position(50, 1))
    assert metres_between(locate(photos).position, Position(50, 1)) < 1
    assert locate(several(2)) is None


def benchmark(*arguments):
    return subprocess.check_output([sys.executable, BENCHMARK, *arguments], encoding="utf-8")


def test_real_tags_give_the_places_titles_and_positions(evaluation_data):
    """Div400 (Ionescu et al. 2014)."""
    folder = evaluation_data / "tags"
    assert float(re.search(r"([\d.]+)% presentable", benchmark(folder, "--score"))[1]) >= 75
    assert int(re.search(r"(\d+) m", benchmark(folder, "--positions"))[1]) <= 70
