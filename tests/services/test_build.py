import io
import shutil

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select, update

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.features import pairs
from iconoid.catalog.tables.jobs import tasks
from iconoid.errors import NotBuilt
from iconoid.services.build import discovery
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import options_to_refresh, start_build
from iconoid.services.editing import Editor
from iconoid.services.importing import add_photo
from iconoid.services.keys import Caller
from iconoid.services.landmark_fields import LandmarkFields
from iconoid.services.landmarks import Catalogs
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.services.tasks import MAX_ATTEMPTS
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import Metadata
from iconoid.storage import layout
from tests.installations import query_of, run_jobs, step, views_of


@pytest.fixture
def installation(site):
    return site.open()


@pytest.fixture
def halls(town):
    return [shot.jpeg for shot in views_of(town, "Turquoise Hall")]


@pytest.fixture
def query(town):
    return query_of(town, "Turquoise Hall").jpeg


def add(installation, picture, id=None, **fields):
    return add_photo(installation, DEFAULT, Entry("", id, Metadata(**fields), lambda: picture), Caller("", "admin"))[0]


def finish(installation, job):
    run_jobs(installation)
    return Records(installation, DEFAULT).job(job.id)


def build(installation, **options):
    job = finish(installation, start_build(installation, DEFAULT, BuildOptions(**options)))
    assert job.error is None
    return Records(installation, DEFAULT).build(job.subject).summary


def ask(installation, picture):
    return [each.landmark for each in Recognition(installation).recognize(DEFAULT, picture).found]


@pytest.mark.parametrize(("count", "landmarks"), [(1, 0), (2, 1)])
def test_a_landmark_needs_two_photos(installation, halls, count, landmarks):
    for picture in halls[:count]:
        add(installation, picture)
    assert build(installation)["landmarks"] == landmarks
    assert len(ask(installation, halls[0])) == landmarks


def test_private_photos_are_left_out_even_if_that_leaves_none(installation, halls, query):
    for picture in halls:
        add(installation, picture, private=True)
    assert not any(build(installation).values())
    assert ask(installation, query) == []


def test_many_copies_of_one_picture_make_no_landmark(installation, halls):
    for quality in range(60, 96, 3):
        Image.open(io.BytesIO(halls[0])).save(copy := io.BytesIO(), "JPEG", quality=quality)
        add(installation, copy.getvalue())
        add(installation, halls[0], id=str(quality))
    summary = build(installation)
    assert (summary["photos"], summary["landmarks"]) == (24, 0)


def test_a_landmark_that_one_build_lacks_comes_back_with_its_id_and_name(installation, halls, query):
    for picture in halls[:4]:
        add(installation, picture)
    build(installation)
    Editor(Catalogs(installation), DEFAULT, None).set(ask(installation, query)[0].id, LandmarkFields(name="Hall"))
    (named,) = ask(installation, query)
    assert build(installation, min_photos=5)["landmarks"] == 0
    build(installation)
    assert ask(installation, query) == [named]


def test_a_second_build_repeats_no_features_or_comparisons(town_copy):
    installation = town_copy.open()
    before = Catalogs(installation).current(DEFAULT).landmarks
    job = start_build(installation, DEFAULT, BuildOptions())
    while step(installation):
        with installation.database.read() as connection:
            assert set(connection.scalars(select(tasks.c.stage).where(tasks.c.size > 0))) <= {"compaction"}
    catalog = Catalogs(installation).current(DEFAULT)
    assert (catalog.build, catalog.landmarks) == (job.subject, before)


def test_a_new_photo_is_compared_with_its_neighbours_alone_and_every_id_stays(town_copy, query):
    installation = town_copy.open()

    def state():
        with installation.database.read() as connection:
            compared = set(connection.execute(select(pairs.c.first, pairs.c.second)))
        return compared, {each.id: each.photos for each in Catalogs(installation).current(DEFAULT).landmarks}

    (pairs_before, before), (hall,) = state(), ask(installation, query)
    add(installation, query)
    build(installation)
    pairs_after, after = state()
    assert 0 < len(pairs_after - pairs_before) < len(pairs_before) / 10
    assert after == before | {hall.id: hall.photos + 1}


def test_workers_that_share_out_discovery_find_the_same_landmarks(town_copy, monkeypatch):
    installation = town_copy.open()
    before = Catalogs(installation).current(DEFAULT)
    installation.storage.delete(layout.build_file(DEFAULT, before.build, "medoids.npz"))
    monkeypatch.setattr(discovery, "MATCHES_A_TASK", 100)
    build(installation)
    after = Catalogs(installation).current(DEFAULT)
    assert installation.storage.exists(layout.build_file(DEFAULT, after.build, "medoids1.npz"))
    assert after.landmarks == before.landmarks


def test_a_finished_build_keeps_no_second_copy_of_its_graph(town_copy):
    installation = town_copy.open()
    folder = layout.build_file(DEFAULT, Catalogs(installation).current(DEFAULT).build, "")
    files = {key.removeprefix(folder) for key, _ in installation.storage.keys(folder) if key.endswith(".npz")}
    held = {name: np.load(io.BytesIO(installation.storage.get(folder + name))).files for name in files}
    assert {name for name in files if "homographies" in held[name]} == {"graph.npz"}


def test_an_unfinished_build_is_taken_up_unless_its_photos_or_options_differ(installation, halls):
    add(installation, halls[0])
    first = start_build(installation, DEFAULT, BuildOptions()).id
    assert start_build(installation, DEFAULT, BuildOptions()).id == first
    second = start_build(installation, DEFAULT, BuildOptions(neighbours=3)).id
    add(installation, halls[1])
    assert len({first, second, start_build(installation, DEFAULT, BuildOptions(neighbours=3)).id}) == 3


def test_a_lost_original_is_counted_and_does_not_stop_a_build(installation, halls):
    photos = [add(installation, picture) for picture in halls[:4]]
    installation.storage.delete(layout.original(DEFAULT, photos[0].sha256))
    summary = build(installation)
    assert (summary["photos"], summary["photos_left_out"], summary["landmarks"]) == (3, 1, 1)


@pytest.mark.parametrize(("cache", "cause"), [("features", "lost its features"), ("builds", "is missing")])
def test_a_deleted_cache_is_reported_and_made_again(site, installation, halls, query, cache, cause):
    for picture in halls[:4]:
        add(installation, picture)
    build(installation, neighbours=7)
    (before,) = ask(installation, query)
    assert options_to_refresh(installation, DEFAULT) is None
    shutil.rmtree(site.data / "collections" / DEFAULT / cache)
    with pytest.raises(NotBuilt, match=cause):
        ask(installation, query)
    assert options_to_refresh(installation, DEFAULT) == BuildOptions(neighbours=7)
    build(installation)
    assert ask(installation, query) == [before]


def test_a_task_that_keeps_killing_workers_fails_its_job_and_the_last_build_answers(town_copy, query):
    installation = town_copy.open()
    job = start_build(installation, DEFAULT, BuildOptions())
    with installation.database.write() as connection:
        connection.execute(update(tasks).values(attempts=MAX_ATTEMPTS))
    job = finish(installation, job)
    assert job.status == "failed"
    assert job.error.startswith("in the features stage: its worker died")
    assert [landmark.name for landmark in ask(installation, query)] == ["Turquoise Hall"]
