"""Reads stored comparisons a batch at a time, so that millions of pairs never become Python objects at once."""

from collections.abc import Iterator

import numpy as np

from iconoid.catalog.features import stored_evidence
from iconoid.discovery.graph import Array, GraphOptions, is_match
from iconoid.retrieval.pairs import Pairs
from iconoid.services.build.state import Nodes
from iconoid.services.stages import Assignment
from iconoid.vision.evidence import unpack_evidence

_BATCH = 5000


def is_untried(assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str) -> Array:
    stored = (packed for _, batch in _stored(assignment, nodes, pairs, fingerprint) for packed in batch)
    return np.fromiter((packed is None for packed in stored), bool)


def promising_pairs(assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str) -> tuple[Pairs, Array]:
    """Those that match, or may do so without an overlay, and their evidence. One that is not stored has none."""
    found = [(pairs[:0], unpack_evidence([]))]
    for batch, stored in _stored(assignment, nodes, pairs, fingerprint):
        evidence = unpack_evidence(packed or b"" for packed in stored)
        kept = is_match(evidence, GraphOptions()) | evidence["overlay"]["raised"]
        found.append((batch[kept], evidence[kept]))
    kept_pairs, kept_evidence = map(np.concatenate, zip(*found, strict=True))
    return kept_pairs, kept_evidence


def _stored(
    assignment: Assignment, nodes: Nodes, pairs: Pairs, fingerprint: str
) -> Iterator[tuple[Pairs, list[bytes | None]]]:
    """Quickest if pairs with one first node come together."""
    for start in range(0, len(pairs), _BATCH):
        views = nodes.views[batch := pairs[start : start + _BATCH]]
        with assignment.installation.database.read() as connection:
            stored = stored_evidence(connection, np.unique(views[:, 0]).tolist(), fingerprint)
        yield batch, [stored.get((first, second)) for first, second in views.tolist()]
