"""Against sets of the unit cells that a box covers."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.vision.boxes import agreement, area, beside, box_around, clipped, inside, moved, padded

boxes = st.tuples(*[st.integers(0, 8)] * 4).map(lambda values: box_around(np.reshape(values, (2, 2)).astype(float)))


def cells(box):
    left, top, right, bottom = box.astype(int)
    return set(product(range(left, right), range(top, bottom)))


@given(boxes, boxes)
def test_area_clipping_and_agreement_count_cells(a, b):
    shared = cells(a) & cells(b)
    assert area(a) == len(cells(a))
    assert cells(clipped(a, b)) == shared
    assert agreement(a, b) == pytest.approx(len(shared) / max(len(cells(a) | cells(b)), 1))


@given(boxes, boxes)
def test_beside_keeps_the_largest_part_that_is_clear_of_the_other(box, other):
    strips = [(-9, -9, other[0], 9), (-9, -9, 9, other[1]), (other[2], -9, 9, 9), (-9, other[3], 9, 9)]
    parts = [cells(box) & cells(np.array(strip)) for strip in strips] if cells(box) & cells(other) else [cells(box)]
    kept = cells(beside(box, other))
    assert kept in parts and len(kept) == max(map(len, parts))


def test_a_moved_box_encloses_all_four_corners():
    assert moved(np.array([0, 0, 2, 1]), np.array([[1, -1, 10], [1, 1, 20]])).tolist() == [9, 20, 12, 23]


def test_a_padded_box_holds_the_points_up_to_its_edge():
    points = np.array([[0, 1], [4, 5], [4.1, 3], [2, 0.9]])
    assert inside(points, padded(np.array([1.0, 2, 3, 4]), 1)).tolist() == [True, True, False, False]
