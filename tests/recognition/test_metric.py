import numpy as np

from iconoid.recognition.metric import fit_metric, sample_weights
from iconoid.vision.features import unit
from iconoid.vision.model import WIDTH
from iconoid.vision.parameters import learned

PRIOR = learned("metric")


def around(centres, spread, rng):
    return unit(centres + spread * unit(rng.standard_normal(centres.shape)))


def test_what_all_photos_share_makes_no_two_alike():
    rng = np.random.default_rng(0)
    things = around(np.tile(unit(rng.standard_normal((1, WIDTH))), (1000, 1)), 0.6, rng)
    again = around(things, 0.3, rng)
    metric = fit_metric(things, np.ones(len(things), np.float32), PRIOR)
    assert (things[:500] * things[500:]).sum(axis=1).mean() > 0.7
    assert np.abs((metric(things[:500]) * metric(things[500:])).sum(axis=1)).max() < 0.3
    assert (metric(things) * metric(again)).sum(axis=1).min() > 0.75


def test_the_only_landmark_of_a_collection_stays_like_itself():
    rng = np.random.default_rng(0)
    photos = around(np.tile(unit(rng.standard_normal((1, WIDTH))), (400, 1)), 0.5, rng)
    metric = fit_metric(photos, sample_weights(np.full(len(photos), len(photos))), PRIOR)
    assert (metric(photos[:200]) * metric(photos[200:])).sum(axis=1).mean() > 0.5


def test_a_collection_whose_photos_are_all_deleted_still_has_a_metric():
    metric = fit_metric(np.empty((0, WIDTH), np.float32), np.empty(0, np.float32), PRIOR)
    assert np.allclose(np.linalg.norm(metric(unit(np.eye(3, WIDTH))), axis=1), 1)
