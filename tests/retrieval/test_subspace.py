import numpy as np
import pytest

from benchmarks.subspace import METHODS, judge, papers_set, plant
from iconoid.retrieval.subspace.findit import OUTLIER, findit, sample_size
from iconoid.retrieval.subspace.mssc import RANGE, mssc
from iconoid.retrieval.subspace.options import FinditOptions, MsscOptions


@pytest.fixture(scope="module")
def planted():
    return papers_set(0)


@pytest.mark.parametrize(("name", "wrong"), [("FINDIT", 0.002), ("MSSC", 0.0005)])
def test_the_papers_clusters_and_their_dimensions_are_recovered_and_survive_saving(planted, tmp_path, name, wrong):
    method, options = METHODS[name]
    found = method(planted.points, options())
    np.savez(tmp_path / "found.npz", **vars(found))
    labels = type(found)(**np.load(tmp_path / "found.npz")).assign(planted.points)
    share, recovered = judge(planted, labels, found.dimensions)
    assert recovered and share <= wrong
    assert np.bincount(labels[labels >= 0]).argmax() == 0
    assert found.assign(planted.points[:0]).shape == (0,)


def test_mssc_finds_one_cluster_at_a_beta_of_zero(planted):
    points = planted.points[:1000]
    np.testing.assert_allclose(mssc(points, MsscOptions(beta=0)).centres, [points.mean(axis=0)], rtol=1e-4)


def test_mssc_ends_where_its_equations_hold(planted):
    points, options = planted.points[:2000].astype(float), MsscOptions(clusters=5)
    points *= RANGE / np.ptp(points)
    found = mssc(points.astype(np.float32), options)
    squares = (points[:, None] - found.centres) ** 2
    shares = np.exp(-options.beta * (found.weights**options.alpha * squares).sum(axis=2))
    shares /= shares.sum(axis=1, keepdims=True)
    weights = np.einsum("ij,ijh->jh", shares, squares) ** (-1 / (options.alpha - 1))
    np.testing.assert_allclose(found.centres, shares.T @ points / shares.sum(axis=0)[:, None], atol=0.01)
    np.testing.assert_allclose(found.weights, weights / weights.sum(axis=1, keepdims=True), atol=1e-4)


def test_findit_leaves_out_what_lies_in_no_cluster():
    planted = plant([3000, 3000], np.arange(20) // 10 == [[0], [1]], 0)
    noise = np.random.default_rng(0).random((1000, 20), np.float32) * 100
    found = findit(np.vstack([planted.points, noise]), FinditOptions(min_size=1000))
    assert judge(planted, found.assign(planted.points), found.dimensions) == (0, True)
    assert (found.assign(noise) == OUTLIER).mean() > 0.9


def test_findits_sample_holds_enough_of_the_smallest_cluster():
    assert (np.random.default_rng(0).binomial(sample_size(20, 30), 1 / 20, 10_000) < 30).mean() < 0.01


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize("count", [1, 3, 50])
def test_few_and_equal_points_do_no_harm(name, count):
    method, options = METHODS[name]
    points = np.ones((count, 8), np.float32)
    assert len(set(method(points, options()).assign(points).tolist())) == 1
