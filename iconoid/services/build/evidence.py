"""Reads stored comparisons a batch at a time, so that millions of pairs never become Python objects at once."""

from collections.abc import Iterator

import numpy as np

from iconoid.catalog.features import stored_evidence
from iconoid.discovery.graph import Array, GraphOptions, is_match
from iconoid.retrieval.pairs import Pairs
from iconoid.services.build.state import Nodes
from iconoid.services.stages import Assignment
from iconoid.vision.evidence import EVIDENCE, unpack_evidence

_BATCH = 5000


def is_untried(assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str) -> Array:
    untried = np.empty(len(pairs), bool)
    for rows, stored in _stored(assignment, nodes, pairs, fingerprint):
        untried[rows] = [packed is None for packed in stored]
    return untried


def promising_pairs(assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str) -> tuple[Pairs, Array]:
    """Those that match, or may do so without an overlay, and their evidence. One that is not stored has none."""
    promising, found = np.zeros(len(pairs), bool), []
    for rows, stored in _stored(assignment, nodes, pairs, fingerprint):
        evidence = unpack_evidence(packed or b"" for packed in stored)
        kept = promising[rows] = is_match(evidence, GraphOptions()) | evidence["overlay"]["raised"]
        found.append((rows[kept], evidence[kept]))
    places, in_order = promising.cumsum() - 1, np.empty(promising.sum(), EVIDENCE)
    for rows, evidence in found:
        in_order[places[rows]] = evidence
    return pairs[promising], in_order


def _stored(
    assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str
) -> Iterator[tuple[Array, list[bytes | None]]]:
    """Rows of `pairs`, and what is stored for each. Those with one first node come together, and so are read once."""
    order = np.argsort(pairs[:, 0], kind="stable")
    for start in range(0, len(pairs), _BATCH):
        views = nodes.views[pairs[rows := order[start : start + _BATCH]]]
        with assignment.installation.database.read() as connection:
            stored = stored_evidence(connection, np.unique(views[:, 0]).tolist(), fingerprint)
        yield rows, list(map(stored.get, zip(*views.T.tolist(), strict=True)))
