import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from iconoid.retrieval.bags import SHAPE, Bag, Bags
from iconoid.retrieval.inverted_file import InvertedFile
from iconoid.retrieval.rankings import RANKINGS, Ranking, consistent_matches, ransac_inliers
from iconoid.retrieval.vocabulary import Vocabulary, VocabularyOptions
from iconoid.retrieval.word_index import WordIndex, by_words
from iconoid.vision.features import Keypoints, unit
from iconoid.vision.plain import PlainView
from tests.installations import query_of
from tests.vision.views import pixels_of, wall_shots

WORDS = 12
texts = st.lists(st.integers(0, WORDS - 1), max_size=15)


def bag_of(words):
    return Bag(np.array(words, np.int32), np.zeros(len(words), SHAPE))


def random_shapes(rng, count):
    points, sizes = rng.random((count, 2)), rng.uniform(0.005, 0.02, count)
    return Bag.of(np.zeros(count), Keypoints(points, sizes, rng.uniform(0, 2 * np.pi, count), None)).shapes


@given(st.lists(texts, min_size=1, max_size=8), texts)
def test_the_inverted_file_gives_the_cosines_of_the_dense_tf_idf_vectors(views, query):
    counts = np.array([np.bincount(words, minlength=WORDS) for words in (*views, query)])
    vectors = unit(counts * np.log(len(views) / np.maximum(np.count_nonzero(counts[:-1], axis=0), 1)))
    bags = Bags.of([bag_of(words) for words in views])
    scores, rows = InvertedFile.of(bags, bags.idf(WORDS)).search(bag_of(query), len(views), Ranking(True, 1))
    assert sorted(rows) == [row for row, words in enumerate(views) if set(words) & set(query)]
    assert scores == pytest.approx(vectors[rows] @ vectors[-1], abs=1e-4)
    assert (np.diff(scores) <= 0).all()
    assert (bags.tf_idf() @ bags.tf_idf().T).toarray() == pytest.approx(vectors[:-1] @ vectors[:-1].T, abs=1e-4)


@pytest.mark.parametrize("check", [consistent_matches, ransac_inliers])
@pytest.mark.parametrize("seed", range(5))
def test_a_check_counts_the_matches_that_move_together_and_few_others(check, seed):
    rng = np.random.default_rng(seed)
    ours, theirs = random_shapes(rng, 100), random_shapes(rng, 100)
    assert check(ours, theirs) < 20
    zoom, turn = rng.uniform(0.5, 2), rng.uniform(0, 2 * np.pi)
    moved = (ours["point"][:40] @ [1, 1j]) * zoom * np.exp(1j * turn)
    theirs["point"][:40] = np.column_stack([moved.real, moved.imag])
    theirs["size"][:40], theirs["angle"][:40] = ours["size"][:40] * zoom, ours["angle"][:40] + turn
    assert 37 <= check(ours, theirs) < 55


def test_a_vocabulary_is_sized_to_its_descriptors_and_gives_noisy_copies_their_word():
    rng, options = np.random.default_rng(0), VocabularyOptions()
    descriptors = unit(rng.normal(size=(500, 64)).repeat(8, axis=0) + rng.normal(0, 0.2, (4000, 64)))
    vocabulary = Vocabulary.from_arrays(Vocabulary.learn(descriptors, options.size(4000), options).to_arrays())
    assert vocabulary.size == pytest.approx(500, rel=0.05)
    noisy = unit(descriptors + rng.normal(0, 0.02, descriptors.shape))
    assert (vocabulary.words(noisy) == vocabulary.words(descriptors)).mean() > 0.8


@pytest.fixture(scope="module")
def walls(town):
    """Three photos each of the first walls of all buildings, and their words."""
    shots = [shot for building in town.buildings for shot in wall_shots(town, building.facades[0].key)[:3]]
    keypoints = [PlainView(pixels_of(shot)).keypoints() for shot in shots]
    sample, options = np.concatenate([each.descriptors for each in keypoints]), VocabularyOptions()
    vocabulary = Vocabulary.learn(sample, options.size(len(sample)), options)
    return shots, keypoints, vocabulary, Bags.of([Bag.of(vocabulary.words(k.descriptors), k) for k in keypoints])


@pytest.mark.parametrize("ranking", RANKINGS)
def test_each_ranking_puts_the_same_wall_first_and_an_erased_view_leaves_nothing(walls, ranking):
    shots, keypoints, vocabulary, bags = walls
    rows = np.arange(len(shots))
    made = WordIndex.of(rows, vocabulary, bags, lambda row: keypoints[row].descriptors, ranking)
    for row in rows[::6]:
        index = WordIndex.from_bytes(made.only(rows != row).to_bytes())
        found = index.search(index.query(keypoints[row]), len(shots))[1]
        assert row not in found and shots[found[0]].shows.keys() == shots[row].shows.keys()
        assert index.search(index.query(keypoints[row]), 3, rows == found[1])[1].tolist() == [found[1]]
        held = index.vocabulary.nearest(keypoints[row].descriptors, 1)
        assert row not in index.file.rows and np.diff(index.file.starts)[held[held >= 0]].all()


def test_a_builds_search_keeps_to_the_photos_that_it_is_given(walls):
    shots, _, vocabulary, bags = walls
    rows = by_words(bags, vocabulary.size)(np.array([0, 3]), np.array([1, 4, 7]), 5)[1]
    assert rows[:, 0].tolist() == [1, 4] and (rows[:, 3:] == -1).all()
    assert shots[0].shows.keys() == shots[1].shows.keys() != shots[4].shows.keys()


@pytest.mark.parametrize("ranking", RANKINGS)
def test_blank_pictures_make_an_index_that_finds_nothing(town, ranking):
    blank = PlainView(np.zeros((300, 400, 3), np.uint8)).keypoints()
    vocabulary = Vocabulary.learn(blank.descriptors, 0, VocabularyOptions())
    bags = Bags.of([Bag.of(vocabulary.words(blank.descriptors), blank)])
    index = WordIndex.from_bytes(WordIndex.of(np.arange(1), vocabulary, bags, lambda _: blank[3], ranking).to_bytes())
    for keypoints in blank, PlainView(pixels_of(query_of(town, "Turquoise Hall"))).keypoints():
        assert not len(index.search(index.query(keypoints), 5)[1])


def test_a_vocabulary_has_no_more_words_than_its_sample_has_descriptors():
    sample = unit(np.random.default_rng(0).normal(size=(50, 64)))
    assert Vocabulary.learn(sample, 500, VocabularyOptions()).size == 50
