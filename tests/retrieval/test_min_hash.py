from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.retrieval.bags import SHAPE, Bag, Bags
from iconoid.retrieval.min_hash import MinHashOptions, collisions, min_hashes, sketches_of

word_sets = st.sets(st.integers(0, 5), min_size=1)
OPTIONS = MinHashOptions(sketches=200)


def bag(words, points=None, sizes=0.02):
    """By default the words stand in a row, each within reach of the next."""
    shapes = np.zeros(len(words), SHAPE)
    shapes["point"][:, 0], shapes["size"] = np.arange(len(words)) * 0.05 if points is None else points, sizes
    return Bag(np.array(words, np.int32), shapes)


def sketched(bag):
    return {divmod(sketch, 2**32) for sketch in sketches_of(bag, OPTIONS).tolist() if sketch >= 0}


@given(word_sets, word_sets)
def test_agreement_over_all_permutations_equals_jaccard(a, b):
    ranks = np.array(list(permutations(range(6))))
    first, second = (min_hashes(ranks, np.isin(range(6), list(words))) for words in (a, b))
    assert (first == second).mean() == pytest.approx(len(a & b) / len(a | b))


def test_the_first_words_of_sketches_agree_about_as_often_as_jaccard_says():
    first, second = (sketches_of(bag(range(start, start + 60)), MinHashOptions(4000)) >> 32 for start in (0, 30))
    assert (first == second).mean() == pytest.approx(1 / 3, abs=0.03)


def test_a_sketch_starts_at_a_unique_word_and_goes_on_near_it_at_its_scale():
    assert sketched(bag([1, 2, 3, 2, 4], [0, 0.05, 0.5, 0.55, 0.03], [0.02] * 4 + [0.002])) == {(1, 2), (3, 2)}


@pytest.mark.parametrize("words", [[], [1], [1, 1]])
def test_too_few_words_make_no_sketch_and_no_collision(words):
    assert not sketched(bag(words))
    assert collisions(Bags.of([bag(words)] * 2), OPTIONS).shape == (0, 2)


def test_photos_that_share_a_region_collide_but_not_copies_nor_those_that_share_scattered_words():
    def photo(number, shared=()):
        return bag([*shared, *range(100 * number, 100 * number + 16)])

    scattered = photo(6)
    scattered.words[:12:3] = [10, 11, 12, 13]
    photos = [photo(1, range(4)), photo(2, range(4)), photo(3), photo(3), photo(5, range(10, 14)), scattered]
    assert collisions(Bags.of(photos), OPTIONS).tolist() == [[0, 1]]
