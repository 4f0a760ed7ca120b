import io

import numpy as np
import pytest
from PIL import Image
from sqlalchemy import select

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.builds import findings
from iconoid.geo import Position
from iconoid.services.build import history
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.importing import add_photo
from iconoid.services.keys import Caller
from iconoid.services.recognizing import Recognition
from iconoid.services.scrubbing import scrub_builds
from iconoid.services.searchable import LoadedIndex, open_index
from iconoid.sources.entry import Entry
from iconoid.sources.metadata import Credit, Metadata
from tests.installations import run_jobs, views_of


@pytest.fixture
def mill(world):
    """Only photos 1 to 3 name and place it."""
    told = world.shots(3, "Secret Mill", tags=("weir",), position=Position(12.5, 34.5))
    world.build([told + world.shots(3)], [world.shots(3, "Iron Bridge")], [world.shots(30)])
    landmark = world.catalog.landmarks[0]
    assert (landmark.name, landmark.tags, landmark.position) == ("Secret Mill", ["weir"], (12.5, 34.5))
    return landmark


def views_searched(loaded, catalog):
    searchable = loaded.searchable(catalog)[1]
    views = searchable.index.references["view"]
    return set((views if searchable.allowed is None else views[searchable.allowed]).tolist())


@pytest.mark.parametrize("how", ["delete", "private"])
def test_a_photo_leaves_every_build_at_once_with_all_that_was_mined_from_it(world, mill, how):
    world.set(mill.id, cover="2")
    world.build([[1, 2, 3, 4, 5, 6]])
    loaded = LoadedIndex(world.installation, DEFAULT, world.catalog.build)
    withdraw = world.delete if how == "delete" else lambda photos: world.change(photos, private=True)
    withdraw([1, 2])
    left = world[mill.id]
    assert (left.name, left.doubtful, left.mined[0].owners, left.cover) == ("Secret Mill", True, 1, 3)
    withdraw([3])
    assert views_searched(loaded, world.catalog) == {4, 5, 6}
    for _ in range(2):
        left = world[mill.id]
        assert (left.name, left.mined, left.tags, left.position) == (None, [], [], None)
        assert (left.photos, left.owners, left.iconoids, world.photos()[mill.id]) == (3, 3, [(4, 3)], [4, 5, 6])
        if world.catalog.build == loaded.build:
            history.roll_back(world.installation, DEFAULT)


def test_a_photo_that_is_public_again_comes_back_even_after_a_clean_up(world, mill):
    world.change([1, 2, 3], private=True)
    world.delete([6])
    scrub_builds(world.installation, DEFAULT)
    world.change([1, 2, 3], private=False)
    assert (world[mill.id].name, world[mill.id].photos) == ("Secret Mill", 5)


def test_photos_that_swap_their_privacy_between_two_readings_are_noticed(world, mill):
    world.change([1, 4], private=True)
    assert world.photos()[mill.id] == [2, 3, 5, 6]
    world.change([1, 4], private=False)
    world.change([2, 3], private=True)
    assert world.photos()[mill.id] == [1, 4, 5, 6]


def test_scrubbing_leaves_nothing_stored_and_changes_no_answer(each_site, world_on):
    world = world_on(each_site)
    told = world.shots(3, "Secret Mill", tags=("weir",), position=Position(12.5, 34.5))
    found = [told + world.shots(3)], [world.shots(30)]
    builds = [world.build(*found), world.build(*found, draft=True)]

    def traces():
        with world.installation.database.read() as connection:
            stored = str(connection.execute(select(findings)).all())
        indexes = [open_index(world.installation, DEFAULT, build)[0] for build in builds]
        kept = [np.count_nonzero(index.shortlist.search(np.ones((1, 384), np.float32), 99)[0]) for index in indexes]
        return [word in stored for word in ("Secret", "weir", "34.5")], kept

    world.delete(told)
    before = world.catalog.landmarks
    assert traces() == ([True, True, False], [36, 36])
    for _ in range(2):
        scrub_builds(world.installation, DEFAULT)
        assert traces() == ([False] * 3, [33, 33])
    assert world.catalog.landmarks == before


@pytest.mark.parametrize("stage", ["names", "index"])
def test_photos_may_go_in_the_middle_of_a_build(world, stage):
    told, untold, others = world.shots(3, "Secret Mill"), world.shots(3), world.shots(2)
    world.delete(others)
    build = world.build([told + untold], [others], meanwhile=lambda now: now == stage and world.delete(told))
    assert [(each.name, each.photos) for each in world.catalog.landmarks] == [(None, 3)]
    assert views_searched(LoadedIndex(world.installation, DEFAULT, build), world.catalog) == set(untold)


@pytest.mark.parametrize(("owners", "held"), [(20, False), (21, True)])
def test_what_under_three_of_many_owners_photographed_is_held(world, owners, held):
    home = world.shots(4, owner="Ann") + world.shots(4, owner="ann") + world.shots(2, owner="Bo")
    public = world.shots(3, owner="Ann", credit=Credit("CC0"))
    labelled = world.shots(1, owner="Ann", landmark="Vase")
    square = world.shots(owners - 2)
    world.build([home], [public], [square[:3]], [labelled])
    assert [each.held for each in world.catalog.landmarks] == [held, False, False, False]


def test_a_held_landmark_answers_once_approved_and_one_is_held_when_its_owners_leave(world):
    home, square = world.shots(3, owner="Ann"), world.shots(3)
    world.shots(20)
    loaded = LoadedIndex(world.installation, DEFAULT, world.build([home], [square]))
    assert views_searched(loaded, world.catalog) == set(square)
    world.set(world.ids[0], approved=True)
    world.delete(square[:1])
    assert views_searched(loaded, world.catalog) == set(home)


def test_no_query_meets_the_view_of_a_photo_that_was_deleted_or_replaced_though_copies_are_left(world, town):
    installation, (*halls, other) = world.installation, [shot.jpeg for shot in views_of(town, "Turquoise Hall")[:4]]
    Image.open(io.BytesIO(halls[0])).save(copy := io.BytesIO(), "JPEG", quality=70)

    def put(number, picture):
        add_photo(installation, DEFAULT, Entry("", str(number), Metadata(), lambda: picture), Caller("", "admin"))

    for number, picture in enumerate([copy.getvalue(), *halls], 1):
        put(number, picture)
    build = start_build(installation, DEFAULT, BuildOptions()).subject
    run_jobs(installation)
    loaded, (index, _) = LoadedIndex(installation, DEFAULT, build), open_index(installation, DEFAULT, build)
    views = {photo: index.references["view"][row] for row, photo in index.origins.tolist()}
    (original,) = views.keys() & {1, 2}
    world.delete([original])
    put(3, other)
    assert list(world.photos().values()) == [[3 - original, 4]]
    assert views_searched(loaded, world.catalog) == {views[4]}
    run_jobs(installation)
    assert open_index(installation, DEFAULT, build)[0].origins["photo"].tolist() == [4]
    assert Recognition(installation, world.catalogs).recognize(DEFAULT, halls[2]).found
