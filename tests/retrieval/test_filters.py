import io

import numpy as np
import pytest

from benchmarks.descriptor_filters import mean_rank
from iconoid.retrieval.filters import METHODS, DescriptorFilter, best_clusters


def test_the_mean_rank_leaves_misses_out_as_the_papers_first_table_does():
    assert mean_rank([10, 15, 16, 50, 21, 31, 138, 1, 0, 73]) == pytest.approx(39.44, abs=0.005)
    assert mean_rank([4, 32, 54, 50, 3, 163, 250, 173, 169, 172]) == 107


def test_clusters_are_kept_by_their_rate_of_inliers_up_to_the_share_and_a_tiny_lucky_one_does_not_lead():
    sizes, inliers = np.array([4000, 2000, 2000, 2000, 2]), [40, 200, 600, 400, 2]
    labels = np.repeat(np.arange(-1, 4), sizes)
    used = np.concatenate([np.arange(size) < count for size, count in zip(sizes, inliers, strict=True)])
    assert best_clusters(labels, used, 0).tolist() == [1]
    assert best_clusters(labels, used, 0.39).tolist() == [1, 2]
    assert len(best_clusters(labels, used, 1)) == 5


@pytest.mark.parametrize("method", METHODS)
def test_a_filter_keeps_the_kind_of_descriptor_that_matches_and_is_stored_without_pickle(method):
    rng = np.random.default_rng(0)
    points, useful = rng.random((6000, 64), np.float32), np.arange(6000) % 2 == 0
    for kind, dimensions in (useful, slice(0, 40)), (~useful, slice(24, 64)):
        points[kind, dimensions] = rng.random(40) + rng.normal(0, 0.02, (3000, 40))
    learned = DescriptorFilter.learn(method, points[:4000], (useful & (rng.random(6000) < 0.3))[:4000], 0.5)
    np.savez(file := io.BytesIO(), allow_pickle=False, **learned.to_arrays())
    stored = DescriptorFilter.from_arrays(np.load(io.BytesIO(file.getvalue())))
    assert (stored.keeps(points[4000:]) == useful[4000:]).mean() > 0.95
    assert not len(stored.keeps(points[:0]))
