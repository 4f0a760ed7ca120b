"""Sets aside the matches that rest on overlays, and saves the graph of the rest."""

from typing import Any

import numpy as np

from iconoid.catalog.overlays import PhotoPair, overruled_pairs, replace_rejections
from iconoid.discovery.graph import Array, GraphOptions, is_match, match_graph
from iconoid.discovery.overlays import Verdict, judge_overlays
from iconoid.recognition.scoring import probability
from iconoid.services.build.matching import compared_pairs
from iconoid.services.build.state import GRAPH, Nodes, discard, load_nodes, options_of, save_arrays
from iconoid.services.build.zooming import UNAIDED, zoom_links
from iconoid.services.stages import Assignment, Result
from iconoid.vision.overlays.screening import OverlayOptions


def filter_overlays(assignment: Assignment) -> Result:
    discard(assignment, UNAIDED)
    nodes = load_nodes(assignment)
    pairs, evidence = _every_round(assignment, nodes)
    verdicts, cleared = judge_overlays(pairs, evidence, _trusted(assignment, nodes, pairs), OverlayOptions())
    save_arrays(assignment, GRAPH, vars(match_graph(nodes.aspects, pairs, cleared, GraphOptions())))

    rows = np.flatnonzero((verdicts != Verdict.SCENE) & is_match(evidence, GraphOptions()))
    tiles = np.sort(nodes.photos, order=["node", "photo"])
    ends = tiles[np.searchsorted(tiles["node"], pairs[rows])]  # a node's oldest photo stands for its copies
    found: dict[PhotoPair, dict[str, Any]] = {}
    for row, end, kept in zip(rows, np.sort(ends, order="photo"), is_match(cleared[rows], GraphOptions()), strict=True):
        found[int(end["photo"][0]), int(end["photo"][1])] = {
            "tiles": end["box"].tolist(),
            "reason": Verdict(verdicts[row]).name.lower(),
            "score": round(probability(evidence["overlay"]["odds"][row].max()), 3),
            "scene_matches": bool(kept),
        }
    return Result(record=lambda connection: replace_rejections(connection, assignment.collection, found))


def _every_round(assignment: Assignment, nodes: Nodes) -> tuple[Array, Array]:
    """The rounds' own arrays are freed on return, which spares a third of the stage's memory."""
    (pairs, evidence), (links, of_links) = compared_pairs(assignment, nodes), zoom_links(assignment, nodes)
    return np.concatenate([pairs, links]), np.concatenate([evidence, of_links])


def _trusted(assignment: Assignment, nodes: Nodes, pairs: Array) -> Array:
    """The pairs that the filter must leave alone."""
    if not options_of(assignment).overlay_filter:
        return np.ones(len(pairs), bool)
    with assignment.installation.database.read() as connection:
        overruled = overruled_pairs(connection, assignment.collection)
    tiles = nodes.photos[np.isin(nodes.photos["photo"], overruled)]
    trusted = [
        sorted((a, b))
        for first, second in overruled
        for a in tiles["node"][tiles["photo"] == first]
        for b in tiles["node"][tiles["photo"] == second]
    ]
    code = [len(nodes.views), 1]
    return np.isin(np.sort(pairs, axis=1) @ code, np.array(trusted, np.int64).reshape(-1, 2) @ code)
