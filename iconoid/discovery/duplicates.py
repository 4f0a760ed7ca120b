"""Finds copies and bursts, so that a picture counts once however often it was saved or shot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from iconoid.discovery.graph import Array
from iconoid.retrieval.neighbours import Cells
from iconoid.vision.features import Floats, View
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import OverlayOptions, Screen


@dataclass(frozen=True)
class DuplicateOptions:
    cosine: float = 0.93
    patch_strength: float = 100  # of 192; different visitors' photos from one spot stay under 80
    inliers: float = 0.25  # in their place, for views without patches: a share of the keypoints
    batch: int = 32  # neighbours fetched at a time; the search widens while it finds copies
    probes: int = 3  # cells searched; a copy is nearly always in the first
    cell: int = 1024  # with so few probes, smaller cells would cost more to find than they save


def find_originals(
    embeddings: Floats,
    view: Callable[[int], View],
    options: DuplicateOptions,
    matching: MatchOptions,
    overlays: OverlayOptions,
) -> Array:
    """For each photo, the earliest one that it is a near-copy of, which may be itself."""
    originals = np.arange(len(embeddings))
    cells = Cells(embeddings, options.probes, options.cell)
    for photo in np.flatnonzero(cells.search(embeddings, 2, options.cosine)[1][:, 1] >= 0).tolist():
        if originals[photo] != photo:
            continue
        original, count, found = Side(view(photo)), options.batch, True
        tried: set[int] = set()
        while found:
            rows = cells.search(embeddings[photo : photo + 1], count, options.cosine)[1]
            others = {other for other in rows[0].tolist() if other > photo and originals[other] == other}
            found = False
            for other in others - tried:
                if _is_copy(Screen(original, Side(view(other)), matching, overlays), options, overlays):
                    originals[other], found = photo, True
            tried |= others
            count *= 2
    return originals


def _is_copy(screen: Screen, options: DuplicateOptions, overlays: OverlayOptions) -> bool:
    """Two small objects before one backdrop are as alike as a burst."""
    exact = not screen.sides[0].has_patches()
    needed = options.inliers * len(screen.sides[0].keypoints().points) if exact else options.patch_strength
    strong = (found := screen.align(exact)) is not None and found.strength >= needed
    return strong and screen.odds(found, exact, overlays.verdict) <= overlays.verdict
