"""What keeps a large site quick. Work is counted, never timed."""

import threading
import weakref
from contextlib import contextmanager

import pytest
from sqlalchemy import event, select

from benchmarks.servers import wait_for
from iconoid.catalog import annotations
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import pages
from iconoid.catalog.jobs import insert_job
from iconoid.catalog.tables.builds import members
from iconoid.errors import NotBuilt
from iconoid.services import reading_ahead, recognizing
from iconoid.services.annotation.starting import Annotator
from iconoid.services.build import history
from iconoid.services.collections import delete_collection
from iconoid.services.comparing import compare_builds
from iconoid.services.duplicates import likely_duplicates
from iconoid.services.landmarks import Catalogs, landmarks_of
from iconoid.services.queries import AnswerOptions
from iconoid.services.recognizing import Recognition
from iconoid.services.records import Records
from iconoid.services.searchable import LoadedIndex
from tests.installations import run_jobs


@contextmanager
def sqlite_steps(installation):
    """A list with an item for each instruction that SQLite runs."""
    steps, engine = [], installation.database.dialect.reader

    def count(connection, *_):
        connection.set_progress_handler(lambda: steps.append(None), 1)

    event.listen(engine, "checkout", count)
    yield steps
    event.remove(engine, "checkout", count)
    installation.database.close()


def test_no_reader_or_deletion_goes_through_the_photos_of_other_landmarks(world):
    small, crowd = world.shots(6, "Old Mill", owner="Ann"), world.shots(2000, "Cathedral")
    build, installation = world.build([crowd], [small]), world.installation
    Recognition(installation, world.catalogs).prepare(DEFAULT)
    mill, records = world.catalog.landmarks[1], Records(installation, DEFAULT)
    actions = {
        "a start": lambda: LoadedIndex(installation, DEFAULT, build).searchable(
            Catalogs(installation).current(DEFAULT)
        ),
        "a deletion": lambda: (world.delete(small[:1]), world.catalogs.current(DEFAULT)),
        "a rename": lambda: (world.set(mill.id, name="Mill"), world.catalogs.current(DEFAULT)),
        "a landmark's photos": lambda: world.catalogs.photos(world.catalog, mill, small),
        "an annotation": lambda: Annotator(installation, DEFAULT, AnswerOptions()).photos(list(map(str, small))),
        "the last page": lambda: records.photos(crowd[-5], 10),
        "an owner's page": lambda: records.photos(None, 10, owner="ANN"),
        "a key's page": lambda: Records(installation, DEFAULT, "key_1").photos(None, 10),
    }
    for name, action in actions.items():
        with sqlite_steps(installation) as steps:
            action()
        assert 0 < len(steps) < 2 * len(crowd), name


def test_the_lists_of_a_large_catalog_are_read_ahead_and_an_edit_does_not_read_them_again(world, monkeypatch):
    mill, halls = world.shots(6, "Old Mill"), [[world.shots(20, "Hall")] for _ in range(40)]
    world.build([mill])
    draft = world.build([mill], *halls, draft=True)
    monkeypatch.setattr(reading_ahead, "LARGE_CATALOG", 0)

    def work(action):
        with sqlite_steps(world.installation) as steps:
            action(world.catalogs)
        return len(steps)

    def lists(catalogs):
        likely_duplicates(world.installation, catalogs.current(DEFAULT))
        assert len(compare_builds(catalogs, DEFAULT, draft).differences) == len(halls)

    ahead, first = work(reading_ahead.read_ahead), work(lists)
    world.set(world.ids[0], name="Mill")
    assert max(first, work(lists)) < ahead / 5


def test_the_members_of_a_deleted_build_wait_for_the_clean_up_and_are_in_no_deletions_way(world, two):
    def builds():
        with world.installation.database.read() as connection:
            return set(connection.scalars(select(members.c.build)))

    history.discard(world.installation, DEFAULT, draft := world.build([[1, 2, 3, 4]], draft=True))
    world.delete([1])
    assert draft in builds()
    run_jobs(world.installation)
    assert builds() == {world.catalog.build}


def test_the_landmarks_of_a_few_photos_are_found_through_edits_and_deletions(world, two):
    split = world.split(two[0], [1, 2]).landmark
    world.change([8], private=True)
    with world.installation.database.read() as connection:
        assert landmarks_of(connection, world.catalog, {1, 3, 7, 8, 99}) == {1: split, 3: two[0], 7: two[1]}


def test_a_change_remakes_only_the_landmarks_that_it_touches(world, two):
    before = world.catalog.landmarks
    world.set(two[0], name="Mill")
    renamed = world.catalog.landmarks
    world.delete([7])
    after = world.catalog.landmarks
    assert (renamed[1] is before[1], after[0] is renamed[0]) == (True, True)
    assert (after[0].name, after[1].photos, world.catalog.basis.holdings) == ("Mill", 3, {})


def test_the_last_build_answers_while_a_large_one_loads_and_deletions_count_meanwhile(world, two, monkeypatch):
    recognition, go = Recognition(world.installation, world.catalogs), threading.Event()
    old = recognition.prepare(DEFAULT)[0].build
    monkeypatch.setattr(recognizing, "LARGE_BUILD", 1)
    monkeypatch.setattr(recognizing, "LoadedIndex", lambda *arguments: go.wait() and LoadedIndex(*arguments))
    new = world.build([[1, 2, 3, 4]])
    world.delete([1])
    catalog, searchable = recognition.prepare(DEFAULT)
    go.set()
    assert (catalog.build, searchable.allowed.sum()) == (old, 9)
    wait_for(lambda: recognition.prepare(DEFAULT)[0].build == new)


def test_a_deleted_collection_leaves_memory(world, two):
    recognition = Recognition(world.installation, world.catalogs)
    held = [weakref.ref(each) for each in recognition.prepare(DEFAULT)]
    delete_collection(world.installation, DEFAULT)
    recognition.catch_up()
    assert [each() for each in held] == [None, None]
    with pytest.raises(NotBuilt):
        recognition.prepare(DEFAULT)


def test_a_page_of_changed_answers_looks_only_so_far_and_the_pages_miss_none(each_site, monkeypatch):
    monkeypatch.setattr(annotations, "_LOOKED_AT", 4)
    with each_site.open().database.write() as connection:
        old, new = (insert_job(connection, DEFAULT, "annotation", "", "") for _ in range(2))
        for job in old, new:
            annotations.add_sources(connection, DEFAULT, job, [(key, key) for key in "abcdefghijk"])
        annotations.record_outcomes(connection, {n: {"digest": str(n in (12, 20, 21, 22))} for n in range(1, 23)})
        found = pages(lambda after: annotations.page_of_outcomes(connection, new, old, after, 2))
        assert [[row.source for row in page.rows] for page in found] == [["a"], [], ["i", "j"], ["k"]]
