"""Compares pairs of nodes in two rounds: nearest neighbours, then links between groups."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.catalog.database import insert_new
from iconoid.catalog.jobs import Work
from iconoid.catalog.tables import features as tables
from iconoid.discovery.graph import GraphOptions, MatchGraph, is_match, match_graph
from iconoid.retrieval.bins import nearest_in_bins
from iconoid.retrieval.pairs import PairOptions, Pairs, link_pairs, neighbour_pairs
from iconoid.services.build.evidence import is_untried, promising_pairs
from iconoid.services.build.positions import bins_of_nodes
from iconoid.services.build.state import Nodes, load_arrays, load_nodes, options_of, save_arrays
from iconoid.services.engines import engine_of
from iconoid.services.feature_store import FeatureStore
from iconoid.services.stages import Assignment, Result
from iconoid.vision.evidence import compare, pack_evidence, without_overlay
from iconoid.vision.fingerprint import matching_fingerprint
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.cues import Side

PAIRS_A_TASK = 400  # about a second
NEAREST = "nearest.npz"  # the one search that both rounds draw on
_ROUNDS = ("neighbours.npz", "links.npz")
_OPTIONS = MatchOptions()


def plan_neighbours(assignment: Assignment) -> Result:
    nodes, options = load_nodes(assignment), PairOptions(neighbours=options_of(assignment).neighbours)
    search = engine_of(assignment).search(assignment)
    nearest = nearest_in_bins(search, bins_of_nodes(assignment, nodes), options.depth)
    save_arrays(assignment, NEAREST, {"nearest": nearest.astype(np.int32)})
    return _plan(assignment, nodes, neighbour_pairs(nearest, options), _ROUNDS[0])


def plan_links(assignment: Assignment) -> Result:
    nodes = load_nodes(assignment)
    pairs, evidence = compared_pairs(assignment, nodes, rounds=1)
    matched = pairs[is_match(_filtered(assignment, evidence), GraphOptions())]
    nearest, tried = load_arrays(assignment, NEAREST)["nearest"], load_arrays(assignment, _ROUNDS[0])["pairs"]
    return _plan(assignment, nodes, link_pairs(nearest, tried, matched, PairOptions()), _ROUNDS[1])


def compare_pairs(assignment: Assignment) -> Result:
    store = FeatureStore(assignment.installation, np.unique(assignment.work).tolist())
    common = {"collection": assignment.collection, "fingerprint": pairs_fingerprint()}
    view = lru_cache(16)(lambda number: Side(store.view(number)))  # the pairs come sorted by their first
    rows = [
        common | {"first": a, "second": b, "evidence": pack_evidence(compare(view(a), view(b), _OPTIONS))}
        for a, b in zip(*assignment.work, strict=True)
    ]
    return Result(record=lambda connection: insert_new(connection, tables.pairs, rows))


def build_graph(assignment: Assignment, nodes: Nodes) -> MatchGraph:
    """Of the two rounds alone. Stages after `overlays` read the whole graph with `load_graph`."""
    pairs, evidence = compared_pairs(assignment, nodes)
    return match_graph(nodes.aspects, pairs, _filtered(assignment, evidence), GraphOptions())


def compared_pairs(assignment: Assignment, nodes: Nodes, rounds: int = len(_ROUNDS)) -> tuple[Pairs, NDArray[Any]]:
    """This build's promising pairs and their evidence. Those of earlier builds stay out: history plays no part."""
    pairs = np.concatenate([load_arrays(assignment, name)["pairs"] for name in _ROUNDS[:rounds]])
    return promising_pairs(assignment, nodes, pairs, pairs_fingerprint())


def pairs_fingerprint() -> str:
    return matching_fingerprint(_OPTIONS)


def _filtered(assignment: Assignment, evidence: NDArray[Any]) -> NDArray[Any]:
    """Pair by pair, which is enough for choosing more pairs."""
    return without_overlay(evidence) if options_of(assignment).overlay_filter else evidence


def _plan(assignment: Assignment, nodes: Nodes, pairs: Pairs, name: str) -> Result:
    """A task gets two lists: the first views and the second."""
    pairs = pairs[nodes.pictures[pairs[:, 0]] != nodes.pictures[pairs[:, 1]]]  # a panorama's tiles overlap anyway
    save_arrays(assignment, name, {"pairs": pairs})
    wanted = nodes.views[pairs[is_untried(assignment, nodes, pairs, pairs_fingerprint())]]
    batches = (wanted[start : start + PAIRS_A_TASK] for start in range(0, len(wanted), PAIRS_A_TASK))
    return Result([Work(batch.T.tolist(), len(batch)) for batch in batches])
