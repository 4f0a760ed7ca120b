import shutil

import numpy as np
import pytest

from iconoid.services import duplicates
from iconoid.services.duplicates import likely_duplicates, set_distinct
from iconoid.services.feature_store import FeatureStore


@pytest.fixture
def four(world, monkeypatch):
    """Three mills and a bridge, which looks like the second mill."""
    world.build(*([world.shots(7 - n, title)] for n, title in enumerate(["Old Mill"] * 3 + ["Iron Bridge"])))
    for landmark, name in zip(world.ids, ["Old Mill", "old mill", "Öld Mill"], strict=False):
        world.set(landmark, name=name)
    looks = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, duplicates.ALIKE + 0.01, 0.1]], np.float32)
    monkeypatch.setattr(FeatureStore, "heads", lambda _, views: (None, looks[: len(views)]))  # simulated ones have none
    return world.ids


def pairs(world, ids):
    found = likely_duplicates(world.installation, world.catalog)
    return [(ids.index(first.id), ids.index(second.id), *reasons) for first, second, reasons in found]


def test_a_name_an_item_or_looks_make_a_pair_unless_something_tells_them_apart(world, four):
    assert pairs(world, four) == [(0, 1, "name"), (0, 2, "name"), (1, 3, "looks")]
    for landmark, item in zip(four, ["Q1", "Q2", "Q1"], strict=False):
        world.set(landmark, wikidata=item)
    assert pairs(world, four) == [(0, 2, "wikidata", "name"), (1, 3, "looks")]
    for landmark, latitude in (four[1], 50), (four[3], 50.1):
        world.set(landmark, location={"latitude": latitude, "longitude": 1})
    assert pairs(world, four) == [(0, 2, "wikidata", "name")]


def test_a_pair_that_is_called_distinct_stays_so_through_a_merge_until_that_is_taken_back(world, four):
    for _ in range(2):
        set_distinct(world.installation, world.catalog, (four[2], four[0]), True)
    assert (0, 2, "name") not in pairs(world, four)
    merge = world.editor.merge(four[1], [four[2]])
    assert (0, 1, "name") not in pairs(world, four)
    world.editor.undo(merge.edit)
    set_distinct(world.installation, world.catalog, (four[0], four[2]), False)
    assert pairs(world, four)[:2] == [(0, 1, "name"), (0, 2, "name")]


def test_a_verdict_from_before_a_merge_is_taken_back_through_the_merged_landmark(world, four):
    set_distinct(world.installation, world.catalog, (four[0], four[2]), True)
    world.editor.merge(four[1], [four[2]])
    set_distinct(world.installation, world.catalog, (four[0], four[1]), False)
    assert (0, 1, "name") in pairs(world, four)


def test_names_make_pairs_although_the_features_are_lost(site, world, two):
    world.set(two[1], name="Old Mill")
    shutil.rmtree(site.data / "collections" / "default" / "features")
    assert pairs(world, two) == [(0, 1, "name")]
