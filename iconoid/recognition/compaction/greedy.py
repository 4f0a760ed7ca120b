"""Greedy covers: the thesis's dominating set, and our own, in which a photo covers another only by degrees."""

import heapq
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, eye_array

from iconoid.discovery.dendrogram import HierarchyOptions
from iconoid.discovery.graph import Array
from iconoid.recognition.compaction.album import DROP, KEEP, Album
from iconoid.retrieval.neighbours import grouped

LEAST_PHOTOS = 2  # of a landmark
_ITSELF = 0.8  # below 1, since a photo stands for queries that are only like it
_NEEDED = 0.6  # a photo that adds this much is kept whatever the share, which small landmarks may have used up


def cover(album: Album, _: int) -> Array:
    """A photo is worth the number of the landmark's photos that it would recognise, and those before it would not."""
    details = grouped(album.details, album.details.max() + 1)
    framers = (own[np.argsort(-album.fits[own], kind="stable")[: HierarchyOptions.min_photos]] for own in details)
    chances = album.likeness + _ITSELF * eye_array(len(album), format="csr")
    worth = greedy_gains(chances, (photo for own in framers for photo in own.tolist()))
    worth[worth >= _NEEDED] = KEEP
    worth[np.argsort(-worth, kind="stable")[:LEAST_PHOTOS]] = KEEP
    return worth


def dominating_set(album: Album, inliers: int) -> Array:
    return np.where(greedy_gains(album.covers(inliers)) > 0, KEEP, DROP)


def greedy_gains(chances: csr_array, first: Iterable[int] = ()) -> Array:
    """Take the photo that covers most of what is left, again and again (Johnson 1974). Gives what each one added.

    A row holds the chances that its photo covers the others. Those in `first` are taken before all, and get KEEP.
    """
    rows = list(zip(*(np.split(each, chances.indptr[1:-1]) for each in (chances.indices, chances.data)), strict=True))
    missed, gains = np.ones(len(rows)), np.zeros(len(rows))

    def take(photo: int, gain: float) -> None:
        others, own = rows[photo]
        gains[photo] = gain
        missed[others] *= 1 - own

    for photo in first:
        take(photo, KEEP)
    # Gains only fall, so a photo's is worked out again only when its last one leads (Minoux 1978).
    queue = [(-np.inf, photo) for photo in np.flatnonzero(gains == 0).tolist()]
    while queue:
        photo = heapq.heappop(queue)[1]
        others, own = rows[photo]
        entry = -float(missed[others] @ own), photo
        if queue and entry > queue[0]:
            heapq.heappush(queue, entry)
        else:
            take(photo, -entry[0])
    return gains
