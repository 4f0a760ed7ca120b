"""Compaction and the thesis's scorings, on two landmarks of the drawn town."""

import numpy as np
import pytest

from benchmarks.sites import Site
from iconoid.catalog.collections import DEFAULT
from iconoid.recognition.compaction.methods import METHODS
from iconoid.recognition.object_scoring import SCORINGS
from iconoid.services.build import compaction
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.build.state import load_discovered, load_nodes
from iconoid.services.editing import Editor
from iconoid.services.importing import add_photo
from iconoid.services.keys import Caller
from iconoid.services.landmark_fields import LandmarkFields
from iconoid.services.landmarks import Catalogs
from iconoid.services.photos import Choice, delete_photos
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.services.scrubbing import scrub_builds
from iconoid.services.stages import Assignment
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import Metadata
from tests.installations import query_of, run_jobs, views_of

NAMES = "Turquoise Hall", "Maritime Museum"


def build(installation, **options):
    job = start_build(installation, DEFAULT, BuildOptions(**options))
    run_jobs(installation)
    return Records(installation, DEFAULT).build(job.subject).summary


@pytest.fixture(scope="module")
def built(town, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("compacted"))
    installation = site.open()
    shots = [(name, shot) for name in NAMES for shot in views_of(town, name)]
    for number, (name, shot) in enumerate(shots):
        entry = Entry("", str(number + 1), Metadata(name, owner=f"visitor {number}"), lambda shot=shot: shot.jpeg)
        add_photo(installation, DEFAULT, entry, Caller("", "admin"))
    build(installation)
    return site


@pytest.fixture
def installation(built, tmp_path):
    return built.copy(tmp_path).open()


@pytest.fixture
def recognition(installation):
    return Recognition(installation)


def names(recognition, picture):
    return [each.name for each in recognition.recognize(DEFAULT, picture).found]


def kept_and_spare(recognition, name):
    """The ids of a landmark's photos."""
    catalog, searchable = recognition.prepare(DEFAULT)
    index, place = searchable.index, [each.name for each in catalog.landmarks].index(name)
    origins = index.origins[index.references["landmark"][index.origins["row"]] == place]
    kept = origins["row"] < index.searched
    return catalog.landmarks[place].id, *(list(map(str, origins["photo"][each])) for each in (kept, ~kept))


@pytest.mark.parametrize("method", ["none", *METHODS])
def test_every_method_builds_and_recognises(installation, recognition, town, method):
    summary = build(installation, compaction=method)
    assert (summary["photos_indexed"] < summary["photos_in_landmarks"]) == (method != "none")
    assert [names(recognition, query_of(town, name).jpeg) for name in NAMES] == [[name] for name in NAMES]
    assert len(recognition.prepare(DEFAULT)[1].index.references) == summary["photos_in_landmarks"]


def test_the_result_does_not_depend_on_how_tasks_share_the_landmarks(installation, recognition, monkeypatch):
    before = recognition.prepare(DEFAULT)[1].index
    monkeypatch.setattr(compaction, "NODES_A_TASK", 1)
    build(installation)
    after = recognition.prepare(DEFAULT)[1].index
    assert after is not before and len(after.spares)
    np.testing.assert_equal((after.references, after.spares), (before.references, before.spares))


def test_a_landmark_outlives_the_photos_that_were_kept(installation, recognition, town):
    _, kept, spare = kept_and_spare(recognition, NAMES[0])
    assert len(spare) >= 2
    delete_photos(installation, DEFAULT, Choice(kept))
    assert names(recognition, query_of(town, NAMES[0]).jpeg) == [NAMES[0]]
    scrub_builds(installation, DEFAULT)
    assert names(Recognition(installation), query_of(town, NAMES[0]).jpeg) == [NAMES[0]]


def test_photos_that_were_left_out_answer_once_they_are_split_off(installation, recognition, town):
    landmark, kept, spare = kept_and_spare(recognition, NAMES[0])
    Editor(Catalogs(installation), DEFAULT, "key_1").split(landmark, spare, LandmarkFields(name="Annexe"))
    shots = views_of(town, NAMES[0])
    assert [names(recognition, shots[int(ids[0]) - 1].jpeg) for ids in (kept, spare)] == [[NAMES[0]], ["Annexe"]]


@pytest.mark.parametrize("scoring", [*SCORINGS, "overlap"])
def test_every_scoring_recognises_by_verified_matches_and_is_silent_for_a_stranger(
    installation, recognition, town, scoring
):
    build(installation, scoring=scoring)
    for name in NAMES:
        [answer] = recognition.recognize(DEFAULT, query_of(town, name).jpeg).found
        assert (answer.name, answer.sighting.candidate.verified) == (name, True)
        assert recognition.prepare(DEFAULT)[1].recognizer.options.merit(answer.sighting.candidate, 1) > (0.1,)
    assert names(recognition, town.strangers[0].jpeg) == []


def test_scoring_by_centres_searches_only_the_iconoids(installation, recognition):
    build(installation, scoring="center", compaction="none")
    catalog, searchable = recognition.prepare(DEFAULT)
    built = Assignment(installation, DEFAULT, "", catalog.build, {}, None)
    iconoids = [cluster[0] for landmark in load_discovered(built) for cluster in landmark.clusters]
    searched = searchable.index.references["view"][: searchable.index.searched]
    assert sorted(searched) == sorted(load_nodes(built).views[iconoids])


def test_the_other_engine_is_compacted_scored_and_woken_alike(installation, recognition, town):
    summary = build(installation, engine="words", scoring="overlap")
    assert summary["photos_indexed"] < summary["photos_in_landmarks"]
    assert names(recognition, query_of(town, NAMES[0]).jpeg) == [NAMES[0]]
    delete_photos(installation, DEFAULT, Choice(kept_and_spare(recognition, NAMES[0])[1]))
    assert names(recognition, query_of(town, NAMES[0]).jpeg) == [NAMES[0]]
