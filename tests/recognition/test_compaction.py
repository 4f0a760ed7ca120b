from itertools import combinations
from typing import get_args

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.optimize import linprog
from scipy.spatial.distance import squareform

from iconoid.discovery.subgraphs import Subgraphs
from iconoid.recognition.compaction.album import Album
from iconoid.recognition.compaction.greedy import greedy_gains
from iconoid.recognition.compaction.methods import METHODS, complete_link_groups, fractional_cover
from iconoid.recognition.compaction.selection import appraise, stand_ins
from iconoid.services.build.options import BuildOptions
from iconoid.vision.features import unit
from tests.discovery.scenes import SQUARE, graph_of, scene, visitors

INLIERS = 30


def album_of(graph, embeddings=None, details=None):
    """By default its photos look nothing alike."""
    count = len(graph.frames)
    embeddings = np.eye(count, dtype=np.float32) if embeddings is None else embeddings
    details = np.full(count, -1) if details is None else np.array(details)
    return Album(graph, embeddings, np.arange(count), np.arange(count) == 0, details, np.linspace(1, 0.5, count))


def matched(count, inliers, **fields):
    """`inliers` is by pair."""
    graph = graph_of([SQUARE] * count, [(a, b, SQUARE, np.eye(3), True) for a, b in inliers])
    graph.strengths[:] = list(inliers.values())
    return album_of(graph, **fields)


def alike(count, **fields):
    embeddings = unit(1 + 0.2 * np.random.default_rng(count).standard_normal((count, 32), np.float32))
    return matched(count, dict.fromkeys(combinations(range(count), 2), 200), embeddings=embeddings, **fields)


def drawn(seed, count=40):
    rng = np.random.default_rng(seed)
    spots = rng.random((count, 2))
    near = {pair: np.hypot(*np.subtract(*spots[list(pair)])) for pair in combinations(range(count), 2)}
    return matched(count, {pair: 80 - 200 * distance for pair, distance in near.items() if distance < 0.35})


def compact(albums, method="cover", share=0.5, inliers=INLIERS):
    appraisals = np.concatenate([appraise(album, METHODS[method], inliers) for album in albums])
    return stand_ins(appraisals, np.arange(len(appraisals)), share)


def kept(*arguments, **options):
    return np.unique(compact(*arguments, **options)).tolist()


def test_the_option_offers_every_method():
    assert set(get_args(BuildOptions.model_fields["compaction"].annotation)) == {"none", *METHODS}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("method", ["dominating-set", "kvq", "complete-link"])
def test_every_photo_is_kept_or_matches_a_kept_one_above_the_threshold(method, seed):
    album = drawn(seed)
    chosen, strong = kept([album], method), album.inliers.toarray() >= INLIERS
    assert len(chosen) < len(album)
    assert all(photo in chosen or strong[photo, chosen].any() for photo in range(len(album)))
    assert len(kept([album], method, inliers=65)) > len(chosen)


@pytest.mark.parametrize("seed", range(5))
def test_kvq_solves_the_linear_program_and_keeps_no_photo_that_it_could_drop(seed):
    covers = drawn(seed).covers(INLIERS)
    weights, ones = fractional_cover(covers), np.ones(covers.shape[0])
    assert weights.sum() == pytest.approx(linprog(ones, -covers, -ones).fun, rel=0.02)
    assert (covers @ weights).min() > 0.95
    own = covers.toarray()[kept([drawn(seed)], "kvq")]
    assert (own * (own.sum(axis=0) == 1)).any(axis=1).all()


@pytest.mark.parametrize("seed", range(5))
def test_complete_link_groups_are_scipys(seed):
    weights = drawn(seed).inliers
    theirs = fcluster(linkage(squareform(100 - weights.toarray(), checks=False), "complete"), 99, "distance")
    ours = complete_link_groups(weights)
    np.testing.assert_array_equal(ours[:, None] == ours, theirs[:, None] == theirs)


def test_complete_link_replaces_groups_of_three_by_their_best_connected_photo():
    album = matched(6, {(0, 1): 90, (0, 2): 80, (1, 2): 70, (1, 3): 40, (4, 5): 90})
    assert kept([album], "complete-link") == [1, 3, 4, 5]


def test_lazy_gains_are_those_of_the_plain_greedy_method():
    chances = drawn(0).likeness
    dense, missed, expected = chances.toarray(), np.ones(40), np.full(40, -1.0)
    for _ in range(40):
        photo = np.where(expected < 0, dense @ missed, -1).argmax()
        expected[photo], missed = dense[photo] @ missed, missed * (1 - dense[photo])
    np.testing.assert_allclose(greedy_gains(chances), expected, rtol=1e-5)


def test_fine_iconoids_keep_each_way_of_seeing_a_landmark():
    rng = np.random.default_rng(0)
    album = album_of(scene(visitors(rng, 8, spread=0.02) + visitors(rng, 8, width=0.4, spread=0.02)))
    assert [photo // 8 for photo in kept([album], "fine-iconoids")] == [0, 1]


@pytest.mark.parametrize("method", METHODS)
def test_every_photo_has_a_kept_stand_in_of_its_own_landmark(method):
    albums = [drawn(0), matched(2, {}), alike(12), matched(1, {})]
    found, landmarks = compact(albums, method, share=0.1), np.repeat(range(4), list(map(len, albums)))
    assert (found[found] == found).all() and (landmarks[found] == landmarks).all()


@pytest.mark.parametrize("method", ["cover", "random"])
def test_the_share_is_of_pictures_however_many_landmarks_show_them(method):
    assert len(kept([alike(30), alike(10)], method, share=0.25)) == 10
    twice = np.tile(appraise(alike(20), METHODS[method], INLIERS), 2)
    assert len(np.unique(stand_ins(twice, np.arange(40) % 20, 0.5) % 20)) == 10


def test_the_default_keeps_small_landmarks_rare_views_and_details_whatever_the_share():
    large = alike(30, details=[-1] * 25 + [4] * 5)
    rare = matched(10, dict.fromkeys(combinations(range(9), 2), 200) | {(0, 9): 8})
    found = compact([large, rare, alike(2)], share=0.01)
    assert {25, 26, 27, 39, 40, 41} <= set(found.tolist()) and len(set(found.tolist())) <= 9
    assert set(found[25:30].tolist()) == {25, 26, 27}


def test_a_landmark_of_varied_views_keeps_more_than_one_of_like_views():
    chosen = np.array(kept([alike(40), drawn(0)]))
    assert 2 <= (chosen < 40).sum() < (chosen >= 40).sum() / 2


def test_a_subgraph_has_just_the_matches_between_its_photos():
    graphs = Subgraphs(matched(5, {(0, 1): 10, (3, 1): 20, (1, 4): 30, (2, 3): 40}).graph)
    for photos, ends, strengths in ([3, 1, 0], [[2, 1], [0, 1]], [10, 20]), ([2, 4], [], []):
        part = graphs.among(np.array(photos))
        assert (part.ends.tolist(), part.strengths.tolist()) == (ends, strengths)
