import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.retrieval.neighbours import by_embedding
from iconoid.retrieval.pairs import PairOptions, link_pairs, neighbour_pairs
from iconoid.vision.features import unit

NO_PAIRS = np.empty((0, 2), np.int64)


def nearest(embeddings, min_cosine=PairOptions.min_cosine):
    photos = np.arange(len(embeddings))
    return by_embedding(embeddings.astype(np.float32), min_cosine)(photos, photos, PairOptions().depth)[1]


def at_angles(*degrees):
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=1)


@given(st.integers(0, 10**6), st.integers(0, 20), st.integers(1, 6), st.sampled_from([-1, 0, 0.3, 0.8]))
def test_each_photo_is_paired_once_with_its_nearest_if_they_are_alike_enough(seed, count, neighbours, min_cosine):
    embeddings = unit(np.random.default_rng(seed).normal(size=(count, 4)))
    expected = {
        (min(a, b), max(a, b))
        for a, cosines in enumerate(embeddings @ embeddings.T)
        for b in np.argsort(-cosines)[1 : neighbours + 1]
        if cosines[b] >= min_cosine
    }
    found = neighbour_pairs(nearest(embeddings, min_cosine), PairOptions(neighbours=neighbours))
    assert list(map(tuple, found.tolist())) == sorted(expected)


def test_links_join_popular_views_whose_neighbours_are_all_their_own():
    rows, options = nearest(at_angles(0, 1, 3, 30, 32, 33)), PairOptions(neighbours=2, links=1)
    tried = neighbour_pairs(rows, options)
    assert (tried[:, 0] // 3 == tried[:, 1] // 3).all()
    assert link_pairs(rows, tried, tried, options).tolist() == [[0, 3], [1, 3], [2, 3], [2, 4], [2, 5]]


@pytest.mark.parametrize(("min_cosine", "far"), [(0.3, []), (-1, [[0, 5], [1, 5], [2, 5]])])
def test_links_pass_over_tried_pairs_matches_of_matches_and_unmatched_photos(min_cosine, far):
    embeddings, matched = at_angles(0, 1, 2, 10, 11, 120), np.array([[0, 1], [1, 2]])
    found = link_pairs(nearest(embeddings, min_cosine), np.array([*matched, [1, 3]]), matched, PairOptions())
    assert found.tolist() == sorted([[0, 3], [0, 4], [1, 4], [2, 3], [2, 4], *far])


@pytest.mark.parametrize("degrees", [(), (0,), (0, 1, 2)])
def test_without_matches_there_are_no_links(degrees):
    assert link_pairs(nearest(at_angles(*degrees)), NO_PAIRS, NO_PAIRS, PairOptions()).shape == (0, 2)
