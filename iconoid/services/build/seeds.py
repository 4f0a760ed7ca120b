"""Which nodes discovery may start from."""

from collections.abc import Callable

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.parts import one_a_component
from iconoid.retrieval.min_hash import MinHashOptions, collisions
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.state import options_of
from iconoid.services.build.words import load_bags
from iconoid.services.stages import Assignment


def seeds_of(assignment: Assignment, graph: MatchGraph) -> Array:
    """A mark for each node."""
    options, seeds = options_of(assignment), np.zeros(len(graph.frames), bool)
    seeds[_SEEDS["min-hash" if options.uses_min_hash else options.seeds](assignment, graph, options)] = True
    return seeds


def _random(_: Assignment, graph: MatchGraph, options: BuildOptions) -> Array:
    return np.random.default_rng(0).permutation(len(graph.frames))[
        : int(np.ceil(options.seed_share * len(graph.frames)))
    ]


def _colliding(assignment: Assignment, graph: MatchGraph, options: BuildOptions) -> Array:
    return one_a_component(graph, np.unique(collisions(load_bags(assignment), MinHashOptions(options.sketches))))


_SEEDS: dict[str, Callable[[Assignment, MatchGraph, BuildOptions], Array]] = {
    "all": lambda _, graph, __: np.arange(len(graph.frames)),
    "random": _random,
    "min-hash": _colliding,
}
