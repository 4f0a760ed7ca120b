from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from iconoid.vision.features import aspect_of, frame_of
from iconoid.vision.tiles import MAX_TILES, TILE_ASPECT, Tile, tiles_of


@pytest.mark.parametrize("size", [(1, 1), (640, 480), (1080, 1920), (2100, 900)])
def test_an_ordinary_picture_is_one_tile(size):
    assert tiles_of(*size) == [Tile()]


@given(st.integers(240, 5000))
@example(600)
@example(2000)
def test_a_panoramas_tiles_cover_it_and_overlap_by_a_third(length):
    boxes = [tile.box for tile in tiles_of(length, 100)]
    assert 2 <= len(boxes) <= MAX_TILES
    assert (*boxes[0][:2], *boxes[-1][2:]) == pytest.approx((0, 0, 1, 1))
    for (left, _, right, _), (following, *_) in pairwise(boxes):
        assert (right - following) / (right - left) > 1 / 3 - 1e-9
        assert len(boxes) == MAX_TILES or (right - left) * length / 100 == pytest.approx(TILE_ASPECT)
    assert [tile.box for tile in tiles_of(100, length)] == [(b, a, d, c) for a, b, c, d in boxes]


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("box", [(0, 0, 1, 1), (0.25, 0.1, 0.75, 0.9), (0, 0.3, 1, 0.6)])
def test_a_mark_seen_in_a_turned_tile_maps_back_to_its_place(box, turns):
    pixels = np.zeros((100, 200, 3), np.uint8)
    pixels[35:45, 60:90] = 255
    tile = Tile(box, turns)
    cut = tile.cut(pixels)
    rows, columns = np.nonzero(cut[..., 0])
    seen = np.array([[columns.min(), rows.min()], [columns.max() + 1, rows.max() + 1]]) / cut.shape[1::-1]
    found = tile.to_picture((seen * frame_of(aspect_of(cut))).ravel(), aspect_of(cut))
    assert found == pytest.approx([0.3, 0.35, 0.45, 0.45])


@pytest.mark.parametrize("box", [(0, 0, 0, 0), (1, 1, 1, 1), (0.5, 0.5, 0.501, 0.501)])
def test_a_tile_always_holds_a_pixel(box):
    assert Tile(box).cut(np.zeros((4, 6, 3), np.uint8)).shape == (1, 1, 3)
