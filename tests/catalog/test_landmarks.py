from types import SimpleNamespace

from iconoid.catalog.landmarks import catalog_of


def name_after(*edits):
    """Of the landmark "big", which has absorbed "small"."""
    found = {"landmark": "big", "absorbed": ["small"], "name": "Mined", "rank": 0, "photos": 2}
    finding = SimpleNamespace(**found, tags=[], iconoids=[], latitude=None, radius=None)
    log = [SimpleNamespace(landmark=landmark, change={"name": name}) for landmark, name in edits]
    catalog = catalog_of("build", 1, [finding], log)
    assert catalog.landmark("small") == catalog.landmark("big")
    return catalog.landmark("big").name


def test_the_last_edit_wins():
    assert name_after(("big", "First"), ("big", "Second")) == "Second"


def test_an_edit_follows_its_landmark_into_a_merge_but_yields_to_the_survivors_own():
    assert name_after(("small", "Porch")) == "Porch"
    assert name_after(("big", "Church"), ("small", "Porch")) == "Church"


def test_an_edit_of_a_landmark_that_is_gone_changes_nothing():
    assert name_after(("gone", "Ruin")) == "Mined"
