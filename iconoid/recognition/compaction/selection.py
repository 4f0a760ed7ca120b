"""From each photo's worth within its landmark to the photos that are kept, and which stands in for each other one."""

import numpy as np

from iconoid.discovery.graph import Array
from iconoid.recognition.compaction.album import DROP, KEEP, Album, Method
from iconoid.retrieval.neighbours import grouped

# `better` is the likest photo that is worth more, as a step from the photo's own place: it holds in any numbering.
APPRAISAL = np.dtype([("worth", "<f8"), ("better", "<i8")])


def appraise(album: Album, method: Method, inliers: int) -> Array:
    """Of APPRAISAL. Whatever the method, a landmark keeps a photo."""
    worth = method(album, inliers)
    worth[best := worth.argmax()] = KEEP
    better = np.full(len(album), best)
    # A detail's photos stand in for each other, so that it is not lost with the few that were kept.
    for own in grouped(album.details, album.details.max() + 1):
        if len(own):
            better[own[worth[own] < worth[own].max()]] = own[worth[own].argmax()]
    links = album.likeness.tocoo()
    photo, other = links.coords
    fit = np.flatnonzero((worth[other] > worth[photo]) & (album.details[other] == album.details[photo]))
    fit = fit[np.argsort(-links.data[fit], kind="stable")]
    photos, likest = np.unique(photo[fit], return_index=True)
    better[photos] = other[fit[likest]]
    return np.rec.fromarrays([worth, better - np.arange(len(album))], dtype=APPRAISAL)


def stand_ins(appraisals: Array, pictures: Array, share: float) -> Array:
    """For each photo of all landmarks, the kept one that stands for it: itself, if it is kept.

    Landmarks compete for the places, so one with many like views gives way to one with varied views. A picture that
    shows two landmarks, or is cut into tiles, takes one place.
    """
    worth, places = appraisals["worth"], np.arange(len(appraisals))
    order, new = np.argsort(-worth, kind="stable"), np.zeros(len(places), bool)
    new[np.unique(pictures[order], return_index=True)[1]] = True
    kept = worth == KEEP
    kept[order[(new.cumsum() <= share * new.sum()) & (worth[order] > DROP)]] = True
    found = np.where(kept, places, places + appraisals["better"])
    while not kept[found].all():
        found = found[found]
    return found
