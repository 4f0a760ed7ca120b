"""What one stage of a build leaves for the next."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from iconoid.catalog.builds import get_build
from iconoid.discovery.graph import Array, MatchGraph
from iconoid.retrieval.arrays import npz_of
from iconoid.services.build.options import BuildOptions
from iconoid.services.stages import Assignment
from iconoid.storage import layout

NODES, GRAPH, DISCOVERED, INDEX = "nodes.npz", "graph.npz", "discovered.npz", "index.npz"
EMBEDDINGS = "embeddings.npz"  # of the nodes; only a running build needs them, and clean-up removes them


@dataclass(frozen=True)
class Nodes:
    """The views that a build works on, with copies collapsed, and the photos that each stands for."""

    views: NDArray[np.int64]  # (nodes,) view numbers
    aspects: NDArray[np.float32]
    pictures: NDArray[np.int64]  # equal for the tiles of one panorama
    owners: NDArray[np.int64]
    photos: NDArray[Any]  # one PHOTO_TILE for each tile of each photo
    takes: NDArray[np.int64]  # owners of the photos that each stands for; without one, a picture counts alone


PHOTO_TILE = np.dtype([("photo", "<i8"), ("node", "<i8"), ("box", "<f4", 4)])


MEMBER = np.dtype([("node", "<i8"), ("region", "<f4", 4), ("overlap", "<f8")])


class Discovered(NamedTuple):
    """A landmark, in node numbers."""

    clusters: list[Array]  # each with its Iconoid first
    members: Array  # of MEMBER


def options_of(assignment: Assignment) -> BuildOptions:
    with assignment.installation.database.read() as connection:
        return BuildOptions(**get_build(connection, assignment.collection, assignment.subject).options)


def save(assignment: Assignment, name: str, data: bytes) -> None:
    """The first result stands: a slow twin of a task must not change what later stages have read."""
    assignment.installation.storage.put_new(key_of(assignment, name), data)


def load(assignment: Assignment, name: str) -> bytes:
    return assignment.installation.storage.get(key_of(assignment, name))


def discard(assignment: Assignment, name: str) -> None:
    """Only in a later stage than the last that reads it, since a task may run twice."""
    assignment.installation.storage.delete(key_of(assignment, name))


def save_arrays(assignment: Assignment, name: str, arrays: Mapping[str, Any]) -> None:
    save(assignment, name, npz_of(**arrays))


def load_arrays(assignment: Assignment, name: str) -> dict[str, Any]:
    with np.load(io.BytesIO(load(assignment, name))) as arrays:
        return dict(arrays)


def load_nodes(assignment: Assignment) -> Nodes:
    return Nodes(**load_arrays(assignment, NODES))


def load_embeddings(assignment: Assignment) -> NDArray[np.float32]:
    return np.asarray(load_arrays(assignment, EMBEDDINGS)["embeddings"], np.float32)


def load_graph(assignment: Assignment, name: str = GRAPH) -> MatchGraph:
    return graph_in(load_arrays(assignment, name))


def graph_in(arrays: Mapping[str, Array]) -> MatchGraph:
    return MatchGraph(*(arrays[field.name] for field in fields(MatchGraph)))


def save_discovered(assignment: Assignment, landmarks: Sequence[Discovered], name: str = DISCOVERED) -> None:
    clusters = [cluster for landmark in landmarks for cluster in landmark.clusters]
    arrays = {
        "members": np.concatenate([np.empty(0, MEMBER), *(np.array(each.members, MEMBER) for each in landmarks)]),
        "member_ends": np.cumsum([len(each.members) for each in landmarks], dtype=np.int64),
        "nodes": np.concatenate([np.empty(0, np.int64), *clusters]),
        "node_ends": np.cumsum([len(cluster) for cluster in clusters], dtype=np.int64),
        "cluster_counts": np.array([len(each.clusters) for each in landmarks], np.int64),
    }
    save_arrays(assignment, name, arrays)


def load_discovered(assignment: Assignment, name: str = DISCOVERED) -> list[Discovered]:
    arrays = load_arrays(assignment, name)
    clusters = iter(np.split(arrays["nodes"], arrays["node_ends"]))
    members = np.split(arrays["members"], arrays["member_ends"])[:-1]
    counts = arrays["cluster_counts"].tolist()
    return [Discovered(list(islice(clusters, count)), own) for count, own in zip(counts, members, strict=True)]


def key_of(assignment: Assignment, name: str) -> str:
    return layout.build_file(assignment.collection, assignment.subject, name)
