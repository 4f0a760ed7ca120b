import csv
from collections import Counter
from itertools import combinations

import cv2
import numpy as np

from iconoid.demo.buildings import NEIGHBOURS
from iconoid.demo.tags import BURST_OWNER, BURST_TAG
from iconoid.demo.town import draw_town, write_town
from iconoid.geo import metres_between


def grey(shot):
    return cv2.imdecode(np.frombuffer(shot.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


def facades_of(town):
    return {facade.key: facade for building in town.buildings for facade in building.facades}


def agreement(photo, facade, homography):
    """The correlation between a photo and the texture warped onto it."""
    warped = cv2.warpPerspective(cv2.blur(facade.texture, (3, 3)), homography, photo.shape[::-1])
    wall = warped[..., 3] == 255
    return np.corrcoef(photo[wall], cv2.cvtColor(warped, cv2.COLOR_RGBA2GRAY)[wall])[0, 1]


def test_a_seed_always_draws_the_same_town(town):
    again = draw_town(0)
    assert (again.photos, again.queries, again.strangers) == (town.photos, town.queries, town.strangers)


def test_another_seed_draws_other_walls_and_photos(town):
    other = draw_town(1)
    assert not {shot.jpeg for shot in other.photos} & {shot.jpeg for shot in town.photos}
    for key, facade in facades_of(other).items():
        assert not np.array_equal(facade.texture, facades_of(town)[key].texture)


def test_homographies_agree_with_the_pixels(town):
    facades = facades_of(town)
    for shot in town.photos[::3] + town.queries:
        photo = grey(shot)
        assert photo.shape[::-1] == shot.size
        for key, homography in shot.homographies.items():
            exact = agreement(photo, facades[key], homography)
            assert exact > 0.6, shot.file
            for x, y in ((2, 0), (-2, 0), (0, 2), (0, -2)):
                nudged = np.array([(1, 0, x), (0, 1, y), (0, 0, 1)]) @ homography
                assert agreement(photo, facades[key], nudged) < exact, shot.file


def test_boxes_lie_in_the_frame_largest_first(town):
    for shot in town.photos + town.queries + town.strangers:
        assert set(shot.shows) == {key.split("/")[0] for key in shot.homographies}
        for left, top, right, bottom in shot.shows.values():
            assert 0 <= left < right <= shot.size[0] and 0 <= top < bottom <= shot.size[1]
        areas = [(right - left) * (bottom - top) for left, top, right, bottom in shot.shows.values()]
        assert areas == sorted(areas, reverse=True)


def test_a_close_up_is_centred_on_its_detail(town):
    close_ups = [shot for shot in town.photos if shot.detail]
    assert len(close_ups) > 20
    for shot in close_ups:
        ((key, homography),) = shot.homographies.items()
        corners = np.array(facades_of(town)[key].details[shot.detail], float).reshape(1, 2, 2)
        centre = cv2.perspectiveTransform(corners, homography)[0].mean(axis=0)
        assert np.allclose(centre / shot.size, 0.5, atol=0.15)


def test_only_two_photos_show_both_neighbours(town):
    assert [set(shot.shows) for shot in town.photos if len(shot.shows) > 1] == [set(NEIGHBOURS)] * 2


def test_several_owners_see_the_cathedral_from_each_side_and_from_the_corner(town):
    front, side = "Rose Cathedral/front", "Rose Cathedral/side"
    for walls in ({front}, {side}, {front, side}):
        assert len({shot.owner for shot in town.photos if set(shot.homographies) == walls}) >= 5
        assert any(set(shot.homographies) == walls for shot in town.queries)


def test_strangers_show_nothing_from_the_collection(town):
    shown = {name for shot in town.strangers for name in shot.shows}
    assert len(shown) == 2
    assert not shown & {name for shot in town.photos for name in shot.shows}


def test_a_burst_is_one_owners_near_identical_shots_under_a_private_tag(town):
    burst = [shot for shot in town.photos if BURST_TAG in shot.tags]
    assert {shot.owner for shot in burst} == {BURST_OWNER}
    assert len({shot.jpeg for shot in burst}) == len(burst) > 3
    thumbnails = [cv2.resize(grey(shot), (16, 16), interpolation=cv2.INTER_AREA).ravel() for shot in burst]
    assert np.corrcoef(thumbnails).min() > 0.9


def test_the_towns_name_is_the_commonest_tag_and_each_landmarks_is_on_about_two_thirds(town):
    assert Counter(tag.lower() for shot in town.photos for tag in shot.tags).most_common(1)[0][0] == town.name.lower()
    for building in town.buildings:
        shots = [shot for shot in town.photos if building.name in shot.shows and shot.owner != BURST_OWNER]
        assert 0.5 < np.mean([building.name.lower() in map(str.lower, shot.tags) for shot in shots]) < 0.85


def test_positions_are_near_their_building_but_for_a_few(town):
    places = {building.name: building.position for building in town.buildings}
    located = [shot for shot in town.photos if shot.position and shot.shows]
    errors = np.array([metres_between(shot.position, places[next(iter(shot.shows))]) for shot in located])
    assert np.median(errors) < 70
    assert 0 < np.mean(errors > 500) < 0.15
    for a, b in combinations(places, 2):
        assert (100 < metres_between(places[a], places[b]) < 600) != ({a, b} == set(NEIGHBOURS))


def test_the_manifest_reads_back_as_the_collection(town, tmp_path):
    manifest = write_town(town, tmp_path / "town")
    with manifest.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row, shot in zip(rows, town.photos, strict=True):
        assert (manifest.parent / row["file"]).read_bytes() == shot.jpeg
        assert (row["title"], row["owner"]) == (shot.title, shot.owner)
        assert tuple(filter(None, row["tags"].split(";"))) == shot.tags
        assert ((float(row["latitude"]), float(row["longitude"])) if row["latitude"] else None) == shot.position
    assert len(list((manifest.parent / "queries").iterdir())) == len(town.queries) + len(town.strangers)
