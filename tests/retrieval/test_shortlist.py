from functools import partial

import faiss
import numpy as np
import pytest

from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import unit

COUNT = 1501  # not a whole number of bytes, for the filter's bitmap


@pytest.fixture(scope="module")
def embeddings():
    rng = np.random.default_rng(0)
    return unit(rng.normal(size=(40, 32))[rng.integers(0, 40, COUNT)] + rng.normal(0, 0.5, (COUNT, 32)))


KINDS = {
    "flat": Shortlist.of,
    "scanned": partial(Shortlist.for_queries, exact_up_to=100),
}


@pytest.fixture(scope="module", params=KINDS)
def shortlist(request, embeddings):
    return KINDS[request.param](embeddings)


def test_a_small_collection_is_searched_exactly_and_a_large_one_is_compressed(embeddings):
    flat = Shortlist.for_queries(embeddings)
    cosines, _ = flat.search(embeddings[:50], 10)
    assert cosines == pytest.approx(-np.sort(-embeddings[:50] @ embeddings.T)[:, :10], abs=1e-5)
    assert Shortlist.for_queries(embeddings, exact_up_to=1000).to_array().size < 0.6 * flat.to_array().size


@pytest.mark.parametrize("share", [None, 0.5])
def test_the_nearest_allowed_rows_come_first_with_their_cosines(shortlist, embeddings, share):
    allowed = np.random.default_rng(1).random(COUNT) < (share or 1)
    cosines, rows = shortlist.search(embeddings[:50], 10, allowed if share else None)
    truth = np.where(allowed, embeddings[:50] @ embeddings.T, -1)
    assert cosines == pytest.approx(np.take_along_axis(truth, rows, axis=1), abs=0.01)
    assert cosines == pytest.approx(-np.sort(-truth)[:, :10], abs=0.01)


@pytest.mark.parametrize("kept", [[], [COUNT - 1]])
def test_a_filter_that_leaves_too_few_rows_pads_the_answer(shortlist, embeddings, kept):
    cosines, rows = shortlist.search(embeddings[-1:], 3, np.isin(np.arange(COUNT), kept))
    assert rows[0].tolist() == kept + [-1] * (3 - len(kept))
    assert not cosines[rows < 0].any()


@pytest.mark.parametrize("count", [0, 1])
def test_a_collection_with_too_few_rows_pads_the_answer(embeddings, count):
    for allowed in None, np.ones(count, bool):
        cosines, rows = Shortlist.of(embeddings[:count]).search(embeddings[:1], 2, allowed)
        assert rows[0].tolist() == [count - 1, -1]
        assert cosines[0] == pytest.approx([count, 0])


def test_a_stored_shortlist_gives_the_same_answers(shortlist, embeddings):
    stored = Shortlist.from_array(shortlist.to_array())
    for allowed in None, np.arange(COUNT) % 3 == 0:
        np.testing.assert_equal(*(each.search(embeddings[:50], 100, allowed) for each in (stored, shortlist)))


@pytest.mark.parametrize("kind", KINDS)
def test_erased_embeddings_are_gone_and_the_rest_keep_their_rows(kind):
    embeddings = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 200)))[0].astype(np.float32, order="C")
    whole = Shortlist.from_array(KINDS[kind](embeddings).to_array())
    cosines, rows = Shortlist.from_array(whole.without(np.arange(50)).to_array()).search(embeddings, 1)
    assert cosines[:50].max() < 0.5 < whole.search(embeddings, 1)[0].min()
    assert rows[50:, 0].tolist() == list(range(50, 200))


@pytest.mark.parametrize("kind", KINDS)
def test_no_byte_of_an_erased_embedding_is_left(embeddings, kind):
    rows, whole = np.array([0, 17, 33, 1500]), KINDS[kind](embeddings)
    expected = faiss.deserialize_index(whole.to_array())
    expected.reset()
    expected.add(np.where(np.isin(np.arange(COUNT), rows)[:, None], 0, embeddings))
    assert np.array_equal(whole.without(rows).to_array(), faiss.serialize_index(expected))


def test_queries_find_what_exact_search_finds_among_embeddings_without_clusters():
    embeddings = unit(np.random.default_rng(0).standard_normal((20_050, 64), np.float32))
    stored, queries = embeddings[50:], embeddings[:50]
    for allowed in None, np.arange(len(stored)) % 100 == 0:
        found, exact = (make(stored).search(queries, 48, allowed)[1] for make in (Shortlist.for_queries, Shortlist.of))
        assert np.mean([np.isin(*rows) for rows in zip(exact, found, strict=True)]) >= 0.99
