"""Finds the landmarks in the match graph. Workers first share out the medoids of a large one."""

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from iconoid.catalog.collections import get_collection
from iconoid.catalog.jobs import Work
from iconoid.discovery.graph import MatchGraph
from iconoid.discovery.options import DiscoveryOptions
from iconoid.services.build.state import (
    MEMBER,
    Discovered,
    Nodes,
    load_arrays,
    load_graph,
    load_nodes,
    options_of,
    save_arrays,
    save_discovered,
)
from iconoid.services.stages import Assignment, Result

if TYPE_CHECKING:  # numba takes 190 MB, so only the tasks that need it load it
    from iconoid.discovery.reuse import Medoids, RememberingShift

MATCHES_A_TASK = 20_000
MAX_TASKS = 64  # each reads the whole graph
_MEDOIDS = "medoids{}.npz"


def plan_iconoids(assignment: Assignment) -> Result:
    count = _task_count(load_graph(assignment))
    return Result([Work(part, 1) for part in range(count)])


def find_iconoids(assignment: Assignment) -> Result:
    from iconoid.discovery.reuse import seed_parts

    graph = load_graph(assignment)
    shift = _shift(assignment, load_nodes(assignment), graph, {})
    shift.clusters(seed_parts(graph, _task_count(graph))[assignment.work])
    _save_medoids(assignment, assignment.work, shift.used)
    return Result()


def discover(assignment: Assignment) -> Result:
    """One pass over all seeds, so that the result does not depend on how they were shared out."""
    from iconoid.discovery.landmarks import find_landmarks

    nodes, graph, options = load_nodes(assignment), load_graph(assignment), options_of(assignment)
    known = {key: value for part in range(_task_count(graph)) for key, value in _load_medoids(assignment, part).items()}
    shift = _shift(assignment, nodes, graph, known)
    discovered = [
        Discovered([cluster.photos for cluster in landmark.clusters], np.array(landmark.members, MEMBER))
        for landmark in find_landmarks(graph, nodes.owners, _options(assignment), shift)
        if len({nodes.pictures[member.photo] for member in landmark.members}) >= options.min_photos
    ]
    _save_medoids(assignment, "", known | shift.used)
    save_discovered(assignment, discovered)
    return Result()


def _task_count(graph: MatchGraph) -> int:
    """None for a graph that one task does as quickly."""
    count = min(len(graph.ends) // MATCHES_A_TASK, MAX_TASKS)
    return count if count > 1 else 0


def _options(assignment: Assignment) -> DiscoveryOptions:
    return DiscoveryOptions(bandwidth=options_of(assignment).bandwidth)


def _shift(assignment: Assignment, nodes: Nodes, graph: MatchGraph, known: "Medoids") -> "RememberingShift":
    from iconoid.discovery.reuse import RememberingShift

    with assignment.installation.database.read() as connection:
        published = get_collection(connection, assignment.collection).published
    if published:
        with suppress(FileNotFoundError):  # a cache, which users may delete
            known = known | _load_medoids(assignment._replace(subject=published), "")
    return RememberingShift(graph, nodes.owners, _options(assignment), nodes.views, known)


def _save_medoids(assignment: Assignment, part: int | str, medoids: "Medoids") -> None:
    save_arrays(assignment, _MEDOIDS.format(part), {"windows": list(medoids), "places": list(medoids.values())})


def _load_medoids(assignment: Assignment, part: int | str) -> "Medoids":
    arrays = load_arrays(assignment, _MEDOIDS.format(part))
    return dict(zip(arrays["windows"].tolist(), arrays["places"].tolist(), strict=True))
