import numpy as np
import pytest

from iconoid.vision.features import PixelView
from iconoid.vision.tiles import Tile
from iconoid.vision.windows import SEARCHED, WINDOWS, attention_bias
from tests.vision.views import pixels_of, wall_shots


@pytest.fixture(scope="module")
def pictures(town):
    return [pixels_of(wall_shots(town, key)[0]) for key in ("Rose Cathedral/front", "Salt Gate/front")]


@pytest.mark.parametrize(("rows", "columns"), [(12, 16), (16, 12), (7, 27), (13, 14)])
def test_a_window_sees_its_share_of_the_patches_and_nothing_sees_a_window(rows, columns):
    seen, usual = attention_bias(rows, columns, True) == 0, 1 + rows * columns
    assert seen[:usual, :usual].all() and not seen[:usual, usual:].any() and not seen[usual:, 0].any()
    areas = (WINDOWS[1:, 2:] - WINDOWS[1:, :2]).prod(axis=1)
    assert seen[usual:, 1:usual].mean(axis=1) == pytest.approx(areas, abs=0.08)


def test_windows_leave_the_rest_of_a_view_as_it_was(pictures, model):
    plain, windowed = PixelView(pictures[0], model), PixelView(pictures[0], model, windowed=True)
    assert (len(plain.windows), len(windowed.windows)) == (1, len(WINDOWS))
    assert plain.embedding @ windowed.windows[0] > 0.99
    assert (plain.patches().descriptors * windowed.patches().descriptors).sum(axis=1).mean() > 0.97


@pytest.mark.parametrize("corner", range(1, SEARCHED))
def test_a_picture_in_a_corner_shows_in_that_corners_window(pictures, model, corner):
    small, back = pictures[0][::2, ::2], np.full_like(pictures[0], 110)
    left, top = (WINDOWS[corner, :2] * 2 * (np.array(back.shape[1::-1]) - small.shape[1::-1])).astype(int)
    back[top : top + small.shape[0], left : left + small.shape[1]] = small
    cosines = PixelView(back, model, windowed=True).windows[1:SEARCHED] @ PixelView(pictures[0], model).embedding
    assert cosines[corner - 1] > np.delete(cosines, corner - 1).max() + 0.4


@pytest.mark.parametrize("turns", range(4))
def test_a_part_of_a_tile_is_that_window_of_its_pixels(turns):
    pixels, tile = np.arange(40 * 80 * 3, dtype=np.uint8).reshape(40, 80, 3), Tile((0.25, 0, 1, 0.5), turns)
    whole = tile.cut(pixels)
    assert np.array_equal(
        tile.part(np.array([0.5, 0, 1, 0.5])).cut(pixels), whole[: len(whole) // 2, whole.shape[1] // 2 :]
    )
