"""Works out each landmark's dendrogram, unless an earlier build had the same photos and matches."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.database import insert_new
from iconoid.catalog.details import known_dendrograms
from iconoid.catalog.tables.details import dendrograms
from iconoid.discovery.dendrogram import PLACED_PHOTO, PLACEMENT, HierarchyOptions
from iconoid.discovery.lookalikes import is_trusted
from iconoid.discovery.parts import subgraph
from iconoid.retrieval.neighbours import grouped
from iconoid.services.build.shares import Inputs, own_share, share_out
from iconoid.services.build.state import graph_in, load_discovered, load_graph, load_nodes
from iconoid.services.stages import Assignment, Result

VERSION = 2  # raise it when the code changes its results or its bytes
NODES_A_TASK = 500  # a few seconds; a larger landmark is one task
SHARES = "hierarchy"


def plan_hierarchies(assignment: Assignment) -> Result:
    inputs = dict(_inputs(assignment))
    digests = {rank: _digest(arrays) for rank, arrays in inputs.items()}
    with assignment.installation.database.read() as connection:
        known = known_dendrograms(connection, assignment.collection, list(digests.values()))
    wanted = ((rank, arrays) for rank, arrays in inputs.items() if digests[rank] not in known)
    works = share_out(assignment, SHARES, wanted, NODES_A_TASK)
    kept = {rank: known[digest] for rank, digest in digests.items() if digest in known}
    return Result(works, lambda connection: _record(connection, assignment, kept))


def find_hierarchies(assignment: Assignment) -> Result:
    inputs = own_share(assignment, SHARES)
    found = {rank: _dendrogram(arrays) | {"digest": _digest(arrays)} for rank, arrays in inputs.items()}
    return Result(record=lambda connection: _record(connection, assignment, found))


def _inputs(assignment: Assignment) -> Iterator[tuple[int, Inputs]]:
    """A node belongs to the landmark that it is mainly of. Coarse matches misjudge zoom, so they are left out."""
    nodes, graph, discovered = load_nodes(assignment), load_graph(assignment), load_discovered(assignment)
    homes = np.full(len(nodes.views), -1)
    for rank, landmark in enumerate(discovered):
        homes[landmark.members["node"][landmark.members["overlap"] > 0]] = rank
    sides = homes[graph.ends]
    labels = (
        homes,
        np.where(is_trusted(graph) & (sides[:, 0] == sides[:, 1]), sides[:, 0], -1),
        homes[nodes.photos["node"]],
    )
    parts = (grouped(each, len(discovered)) for each in labels)
    for rank, (own, matches, tiles) in enumerate(zip(*parts, strict=True)):
        if not len(own):
            continue
        tiles = nodes.photos[tiles]
        photos = np.zeros(len(tiles), PLACED_PHOTO)
        photos["photo"], photos["tile"], photos["node"] = tiles["photo"], tiles["box"], own.searchsorted(tiles["node"])
        photos["view"], photos["aspect"] = nodes.views[tiles["node"]], nodes.aspects[tiles["node"]]
        inputs = vars(subgraph(graph, own, matches)) | {"photos": photos}
        owners = np.unique(nodes.owners[own], return_inverse=True)[1]
        yield rank, inputs | {"owners": owners, "takes": nodes.takes[own]}


def _dendrogram(inputs: Inputs) -> dict[str, Any]:
    from iconoid.discovery.hierarchy import find_dendrogram  # numba takes 190 MB, so only this task loads it

    graph = graph_in(inputs)
    nodes, placements = find_dendrogram(graph, inputs["owners"], inputs["takes"], HierarchyOptions())
    photos = inputs["photos"].copy()
    photos[list(PLACEMENT.names or ())] = placements[photos["node"]]
    photos = photos[photos["node"] >= 0]
    photos = photos[np.argsort(-photos["fit"], kind="stable")]
    return {"details": int(nodes["within"].sum()), "nodes": nodes.tobytes(), "placements": photos.tobytes()}


def _digest(inputs: Inputs) -> str:
    digest = hashlib.sha256(repr((VERSION, HierarchyOptions())).encode())
    for name in sorted(inputs):
        digest.update(inputs[name].tobytes())
    return digest.hexdigest()[:32]


def _record(connection: Connection, assignment: Assignment, found: dict[int, dict[str, Any]]) -> None:
    common = {"collection": assignment.collection, "build": assignment.subject}
    insert_new(connection, dendrograms, [common | {"rank": rank} | row for rank, row in found.items()])
