from dataclasses import replace

import numpy as np

from iconoid.discovery.iconoid_shift import IconoidShift
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.reuse import RememberingShift
from tests.discovery.scenes import scene, visitors

OPTIONS = DiscoveryOptions()


class Counting(RememberingShift):
    def __init__(self, graph, known, names=None, owners=None):
        numbers = np.arange(len(graph.frames))
        super().__init__(
            graph, numbers if owners is None else owners, OPTIONS, numbers if names is None else names, known
        )
        self.worked = set()

    def distance_sums(self, photos):
        self.worked.update(photos.tolist())
        return super().distance_sums(photos)


def photos_of(shift):
    return [cluster.photos.tolist() for cluster in shift.clusters()]


def test_a_new_photo_costs_only_its_own_cluster():
    rng = np.random.default_rng(0)
    cameras = visitors(rng, 7) + visitors(rng, 6, x=10)
    (before := Counting(scene(cameras[1:]), {}, names=np.arange(1, 13))).clusters()
    after = Counting(scene(cameras), before.used)
    assert photos_of(after) == photos_of(IconoidShift(scene(cameras), np.arange(13), OPTIONS))
    assert after.worked == set(range(7))


def test_a_changed_match_or_owner_is_not_taken_for_the_old_one():
    graph = scene(visitors(np.random.default_rng(0), 6))
    (before := Counting(graph, {})).clusters()
    same, shrunk = Counting(graph, before.used), Counting(replace(graph, boxes=graph.boxes * 0.99), before.used)
    owned = Counting(graph, before.used, owners=np.array([0, 0, 1, 2, 3, 4]))
    assert [bool(shift.clusters() and shift.worked) for shift in (same, shrunk, owned)] == [False, True, True]
