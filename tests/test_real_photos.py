"""Floors on real photos, just under what docs/benchmarks.md reports. They rise with it, and never fall."""

import pytest

from benchmarks.accuracy import false_names, guesses, miscalibration, queries_of, share, tally
from benchmarks.discovery import averages, recovery
from benchmarks.sites import Site

FLOORS = {"known": 0.92, "covered": 0.85, "detail": 0.84, "small": 0.84, "turned": 0.91}


@pytest.fixture(scope="module")
def folder(evaluation_data):
    return evaluation_data / "photos"


@pytest.fixture(scope="module")
def server(folder, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("real"))
    site.build(folder / "collection.csv")
    with site.serve() as server:
        yield server


@pytest.fixture(scope="module")
def found(server, folder):
    return guesses(server, queries_of(folder), min_score=0)


@pytest.fixture(scope="module")
def rows(found):
    return tally(found)


@pytest.mark.parametrize("row", FLOORS)
def test_known_landmarks_get_their_names(rows, row):
    assert share(rows[row], "right") >= FLOORS[row]
    assert share(rows[row], "wrong") <= 0.01


def test_strangers_get_no_name(rows):
    assert false_names(rows) <= 1


def test_a_score_is_the_chance_of_being_right(found):
    assert miscalibration(found) <= 0.05


def test_landmarks_are_whole_and_pure_and_neighbours_stay_apart(server, folder):
    found = recovery(server, folder)
    coverage, purity = averages(found)
    assert coverage >= 0.87
    assert purity >= 0.98
    assert found["all souls"].cluster != found["radcliffe camera"].cluster


def test_no_landmark_is_named_after_its_city(server):
    names = {(landmark["name"] or "").lower() for landmark in server.items("/v1/landmarks")}
    assert {"all souls", "radcliffe camera", "louvre"} <= names
    assert names.isdisjoint({"oxford", "paris"})


def test_one_real_watermark_makes_no_landmark_unless_the_filter_is_off(evaluation_data, site):
    site.run("import", evaluation_data / "overlays" / "marked")
    with site.serve() as server:
        assert server.build()["summary"]["photos_in_landmarks"] == 0
        assert server.build(overlay_filter=False)["summary"]["photos_in_landmarks"] >= 10
