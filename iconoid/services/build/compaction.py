"""Works out what each photo is worth to its landmark's recognition. The index then keeps those that are worth most."""

from collections.abc import Iterator
from dataclasses import fields

import numpy as np

from iconoid.catalog.details import dendrograms_of
from iconoid.discovery.dendrogram import NODE, PLACED_PHOTO
from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.subgraphs import Subgraphs
from iconoid.services.build.shares import Inputs, discard_shares, own_share, share_out
from iconoid.services.build.state import (
    key_of,
    load_arrays,
    load_discovered,
    load_graph,
    load_nodes,
    options_of,
    save_arrays,
)
from iconoid.services.feature_store import FeatureStore
from iconoid.services.stages import Assignment, Result

NODES_A_TASK = 2000  # a second or two; a larger landmark is one task
_SHARES, _TASKS, _APPRAISALS = "compaction", "compaction.npz", "appraisals-{}.npz"


def plan_compaction(assignment: Assignment) -> Result:
    options = options_of(assignment)
    if options.compaction == "none" and options.scoring != "center":
        return Result()
    if works := share_out(assignment, _SHARES, _inputs(assignment), NODES_A_TASK):
        save_arrays(assignment, _TASKS, {"ranks": [work.payload[0] for work in works]})
    return Result(works)


def appraise_photos(assignment: Assignment) -> Result:
    from iconoid.recognition.compaction.album import Album  # the API lists the stages, and has no use for SciPy
    from iconoid.recognition.compaction.methods import METHODS, only_iconoids
    from iconoid.recognition.compaction.selection import appraise

    options, share = options_of(assignment), own_share(assignment, _SHARES).values()
    method = only_iconoids if options.scoring == "center" else METHODS[options.compaction]
    store = FeatureStore(assignment.installation, np.unique(np.concatenate([own["views"] for own in share])).tolist())
    found = []
    for own in share:
        graph = MatchGraph(*(own.pop(field.name) for field in fields(MatchGraph)))
        album = Album(graph, store.heads(own.pop("views").tolist())[1], **own)
        found.append(appraise(album, method, options.compaction_inliers))
    save_arrays(assignment, _APPRAISALS.format(assignment.work[0]), {"appraisals": np.concatenate(found)})
    return Result()


def load_stand_ins(assignment: Assignment, pictures: Array) -> Array:
    """Takes the picture of each member of each landmark, in order. Gives the place of the one that stands for it."""
    from iconoid.recognition.compaction.selection import stand_ins

    if not assignment.installation.storage.exists(key_of(assignment, _TASKS)):  # there was nothing to compact
        return np.arange(len(pictures))
    discard_shares(assignment, _SHARES)
    ranks = load_arrays(assignment, _TASKS)["ranks"].tolist()
    appraisals = np.concatenate([load_arrays(assignment, _APPRAISALS.format(rank))["appraisals"] for rank in ranks])
    return stand_ins(appraisals, pictures, options_of(assignment).compaction_share)


def _inputs(assignment: Assignment) -> Iterator[tuple[int, Inputs]]:
    nodes, graphs = load_nodes(assignment), Subgraphs(load_graph(assignment))
    with assignment.installation.database.read() as connection:
        dendrograms = {row.rank: row for row in dendrograms_of(connection, assignment.subject) if row.details}
    for rank, landmark in enumerate(load_discovered(assignment)):
        own = landmark.members["node"]
        views, details, fits = nodes.views[own], np.full(len(own), -1), np.zeros(len(own), np.float32)
        if row := dendrograms.get(rank):
            placed = np.frombuffer(row.placements, PLACED_PHOTO)
            placed = placed[np.frombuffer(row.nodes, NODE)["within"][placed["node"]] & (placed["fit"] > 0)]
            _, here, there = np.intersect1d(views, placed["view"], return_indices=True)
            details[here], fits[here] = placed["node"][there], placed["fit"][there]
        iconoids = np.isin(own, [cluster[0] for cluster in landmark.clusters])
        inputs = {"views": views, "owners": nodes.owners[own], "iconoids": iconoids, "details": details, "fits": fits}
        yield rank, inputs | vars(graphs.among(own))
