"""Priority sampling (Duffield et al. 2007): every heavy photo stays, and a few light ones speak for the rest."""

import numpy as np

from iconoid.discovery.graph import Array


def priority_sample(weights: Array, lots: Array, count: int) -> tuple[Array, Array]:
    """Up to `count` places, in order, and the weight that each then has. `lots` are spread evenly above 0, up to 1."""
    if len(weights) <= count:
        return np.arange(len(weights)), weights
    priorities = weights / lots
    order = np.argsort(-priorities, kind="stable")
    places = np.sort(order[: min(count, np.count_nonzero(weights))])
    return places, np.maximum(weights[places], priorities[order[count]])
