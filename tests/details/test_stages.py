import numpy as np

from benchmarks.details import Built, add_photos
from benchmarks.stages import build_here
from iconoid.discovery import hierarchy
from iconoid.discovery.graph import GraphOptions, is_exact
from iconoid.retrieval import pairs
from iconoid.services.build import matching
from iconoid.services.details.references import Caption, References
from iconoid.services.details.reports import outcome_of
from iconoid.services.recognizing import Recognition
from iconoid.vision import magnifier
from iconoid.vision.features import PixelView
from iconoid.vision.matching import MatchOptions
from iconoid.vision.picture import decode


def test_a_close_up_at_8x_is_found_in_a_wide_view_and_a_stranger_is_not(wall, town, model):
    pictures = wall.photos["Wall 0"], wall.photos["Badge 0"], town.strangers[0].jpeg
    wide, *others = (decode(jpeg, 10**6).pixels for jpeg in pictures)
    glass = magnifier.Magnifier(PixelView(wide, model), lambda: wide, magnifier.MagnifierOptions(), MatchOptions())
    evidence = np.array(list(glass.search(np.array([0, 0, 2, 2]), (PixelView(each, model) for each in others))))
    assert is_exact(evidence, GraphOptions()).tolist() == [True, False]


def test_details_that_the_shortlist_misses_join_their_landmark(site, wall, monkeypatch):
    """With three neighbours a photo and no further links, as if each detail had many photos of its own."""
    monkeypatch.setattr(matching, "neighbour_pairs", lambda e, _: pairs.neighbour_pairs(e, pairs.PairOptions(3)))
    monkeypatch.setattr(matching, "link_pairs", lambda *_: np.empty((0, 2), np.int64))
    subjects = {"Wall": "whole", "Clock": "Clock", "Badge": "Badge"}
    photos = [(subjects.get(name.rpartition(" ")[0]), jpeg) for name, jpeg in wall.photos.items()]
    add_photos(installation := site.open(), [photo for photo in photos if photo[0]])
    build_here(installation)
    built = Built(installation)
    assert built.linked(["Clock", "Badge"]) == {"unaided": 0, "linked": 2}
    parents = {built.subject(each): built.subject(each.parent) for each in built.details}
    assert parents == {"whole": None, "Clock": "whole", "Badge": "whole"}


def test_a_rebuild_works_nothing_out_again(built_wall, tmp_path, monkeypatch):
    installation = built_wall.copy(tmp_path).open()
    before = [each.id for each in Built(installation).details]
    monkeypatch.delattr(hierarchy, "find_dendrogram")
    monkeypatch.delattr(magnifier.Magnifier, "search")
    build_here(installation)
    assert [each.id for each in Built(installation).details] == before


def test_a_reference_from_before_the_first_build_finds_its_detail(site, wall):
    installation = site.open()
    recognition = Recognition(installation)
    reference = References(recognition, "default").add(wall.shoot("Clock"), Caption({"en": "Clock"}))
    assert outcome_of(recognition.trees, "default", reference).status == "no_match"
    add_photos(installation, [("Clock", wall.photos[f"Clock {number}"]) for number in range(3)])
    build_here(installation)
    assert outcome_of(recognition.trees, "default", reference).detail.name == "Clock"
