"""Finds the landmarks in the match graph. Workers share a large one by its connected components."""

from contextlib import suppress
from itertools import count, takewhile
from typing import TYPE_CHECKING

import numpy as np

from iconoid.catalog.collections import get_collection
from iconoid.catalog.jobs import Work
from iconoid.discovery.graph import Array
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.parts import parts_of, standing, subgraph
from iconoid.services.build.seeds import seeds_of
from iconoid.services.build.state import (
    MEMBER,
    Discovered,
    discard,
    graph_in,
    key_of,
    load_arrays,
    load_discovered,
    load_graph,
    load_nodes,
    options_of,
    save_arrays,
    save_discovered,
)
from iconoid.services.outdated import answers_are_outdated
from iconoid.services.stages import Assignment, Result

if TYPE_CHECKING:  # numba takes 190 MB, so only the tasks that need it load it
    from iconoid.discovery.reuse import Medoids

MATCHES_A_TASK = 20_000
MAX_TASKS = 64  # each reads the published build's medoids
_PART, _FOUND, _MEDOIDS = "part{}.npz", "found{}.npz", "medoids{}.npz"


def plan_iconoids(assignment: Assignment) -> Result:
    """Each task gets a graph of its own. If there is only one, it is done here and now."""
    nodes, graph = load_nodes(assignment), load_graph(assignment)
    facts = {"nodes": np.arange(len(nodes.views)), "seeds": seeds_of(assignment, graph)}
    facts |= {"owners": nodes.owners, "views": nodes.views, "pictures": nodes.pictures}
    parts, works = parts_of(graph, max(MATCHES_A_TASK, len(graph.ends) // MAX_TASKS)), []
    for number, (own, matches) in enumerate(parts):
        part = vars(subgraph(graph, own, matches)) | {name: each[own] for name, each in facts.items()}
        if len(parts) == 1:
            _discover(assignment, number, part)
        else:
            save_arrays(assignment, _PART.format(number), part)
            works.append(Work(number, len(own)))
    return Result(works)


def find_iconoids(assignment: Assignment) -> Result:
    _discover(assignment, assignment.work, load_arrays(assignment, _PART.format(assignment.work)))
    return Result()


def discover(assignment: Assignment) -> Result:
    """Gathers what the tasks found."""
    storage, owners = assignment.installation.storage, load_nodes(assignment).owners
    landmarks, medoids = list[Discovered](), dict[int, int]()
    for number in takewhile(lambda number: storage.exists(key_of(assignment, _FOUND.format(number))), count()):
        landmarks += load_discovered(assignment, _FOUND.format(number))
        medoids |= _load_medoids(assignment, number)
        discard(assignment, _PART.format(number))
    landmarks.sort(key=lambda landmark: standing(landmark.members["node"], landmark.clusters[0], owners))
    _save_medoids(assignment, "", medoids)
    save_discovered(assignment, landmarks)
    return Result()


def _discover(assignment: Assignment, number: int, part: dict[str, Array]) -> None:
    from iconoid.discovery.landmarks import find_landmarks
    from iconoid.discovery.reuse import RememberingShift

    chosen, graph, owners, landmarks = options_of(assignment), graph_in(part), part["owners"], []
    options = DiscoveryOptions(chosen.discovery, chosen.bandwidth)
    shift = RememberingShift(graph, owners, options, part["views"], _published_medoids(assignment))
    for landmark in find_landmarks(graph, owners, options, shift, part["seeds"]):
        members = np.array(landmark.members, MEMBER)
        if len(set(part["pictures"][members["node"]].tolist())) >= chosen.min_photos:
            members["node"] = part["nodes"][members["node"]]
            landmarks.append(Discovered([part["nodes"][cluster.photos] for cluster in landmark.clusters], members))
    _save_medoids(assignment, number, shift.used)
    save_discovered(assignment, landmarks, _FOUND.format(number))


def _published_medoids(assignment: Assignment) -> "Medoids":
    with assignment.installation.database.read() as connection:
        published = get_collection(connection, assignment.collection).published
        readable = published and not answers_are_outdated(connection, assignment.collection)
    with suppress(FileNotFoundError):  # a cache, which users may delete
        if readable:
            return _load_medoids(assignment._replace(subject=published), "")
    return {}


def _save_medoids(assignment: Assignment, part: int | str, medoids: "Medoids") -> None:
    save_arrays(assignment, _MEDOIDS.format(part), {"windows": list(medoids), "places": list(medoids.values())})


def _load_medoids(assignment: Assignment, part: int | str) -> "Medoids":
    arrays = load_arrays(assignment, _MEDOIDS.format(part))
    return dict(zip(arrays["windows"].tolist(), arrays["places"].tolist(), strict=True))
