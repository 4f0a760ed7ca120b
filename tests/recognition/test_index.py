import numpy as np
import pytest

from iconoid.recognition.index import MOVE, ORIGIN, REFERENCE, Index
from iconoid.retrieval.shortlist import Shortlist
from iconoid.vision.features import unit


@pytest.mark.parametrize("count", [0, 20])
def test_an_index_survives_its_bytes(count):
    rng = np.random.default_rng(0)
    embeddings = unit(rng.normal(size=(20, 16)))
    references = np.array([(2**40 + row, row // 3, rng.random(4)) for row in range(count)], REFERENCE)
    index = Index(references, Shortlist.of(embeddings[:count]))
    stored = Index.from_bytes(index.to_bytes())
    np.testing.assert_array_equal(stored.references, references, strict=True)
    np.testing.assert_equal(stored.shortlist.search(embeddings, 5), index.shortlist.search(embeddings, 5))


@pytest.fixture
def index():
    """Photo 11 has the same pixels as photo 10, and photo 12 shows both landmarks."""
    references = np.array(
        [(view, landmark, [0, 0, 1, 1]) for view, landmark in ((0, 0), (1, 0), (1, 1), (2, 1))], REFERENCE
    )
    origins = np.array([(0, 10), (0, 11), (1, 12), (2, 12), (3, 13)], ORIGIN)
    return Index(references, Shortlist.of(np.eye(8, dtype=np.float32)[:4]), origins)


def test_references_move_with_their_photo_and_only_from_the_landmark_named(index):
    moved, found = index.renumbered(np.array([9, 5]), np.array([(12, 0, 7), (99, 0, 7), (11, 0, 6)], MOVE))
    assert (moved.references["landmark"].tolist(), found.tolist()) == ([6, 7, 5, 5], [True, False, True])
    assert index.references["landmark"].tolist() == [0, 0, 1, 1]


def test_an_extended_index_is_searched_as_one(index):
    extended = index.extended(np.zeros(2, REFERENCE), Shortlist.of(np.eye(8, dtype=np.float32)[4:6]))
    query = np.array([[-1, 3, 1, 6, 5, 2, 0, 0]], np.float32)
    assert extended.shortlist.search(query, 3)[1].tolist() == [[3, 4, 1]]
    assert extended.shortlist.search(query, 4, np.array([1, 0, 0, 0, 0, 1], bool))[1].tolist() == [[5, 0, -1, -1]]


def test_a_reference_is_erased_with_the_last_photo_that_has_its_pixels(index):
    left = index.only(np.isin(index.origins["photo"], [11, 13]))
    assert left.shortlist.search(np.ones((1, 8), np.float32), 4)[0].tolist() == [[1, 1, 0, 0]]
    assert left.origins.tolist() == [(0, 11), (3, 13)]


def test_masks_and_counts_by_landmark_agree_with_a_pass_over_all_references():
    rng = np.random.default_rng(0)
    for count in 0, 1, 200:
        references = np.zeros(count, REFERENCE)
        landmarks = references["landmark"] = np.repeat(rng.integers(0, 30, count), 3)[:count]
        index, chosen, allowed = Index(references, None), rng.random(30) < 0.5, rng.random(count) < 0.2
        assert index.sizes.tolist() == np.bincount(landmarks).tolist()
        assert index.of_landmarks(chosen).tolist() == chosen[landmarks].tolist()
        assert set(np.flatnonzero(index.present(allowed))) == set(landmarks[allowed])
        assert index.present(None).tolist() == (index.sizes > 0).tolist()


def test_a_reference_lacks_its_photos_only_when_all_are_absent(index):
    assert index.lacking(np.array([10, 12])).tolist() == [False, True, True, False]
