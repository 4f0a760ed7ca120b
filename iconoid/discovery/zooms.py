"""Which wide views to search for which close-ups.

A detail's photos match each other, but seldom a view of the whole: the embedding does not put them side by side, and
stored keypoints reach no further than a zoom of 3 or 4. One photo of each popular view is enough to search with.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iconoid.discovery.framing import carried, motion
from iconoid.discovery.graph import Array, MatchGraph, incidence
from iconoid.discovery.lookalikes import is_firm
from iconoid.retrieval.neighbours import Cells
from iconoid.vision.boxes import Box, area, box_around, clipped, corners, padded


@dataclass(frozen=True)
class ZoomOptions:
    same_zoom: float = 1.6  # matched photos within this zoom and pan show one view
    same_pan: float = 0.33
    min_photos: int = 3  # of a view that is searched, or searched for
    popular: int = 4  # photos that earn a view the cost of being described again, densely
    hosts: int = 8  # popular views that each is sought in, and as many others
    witnesses: int = 3  # further photos of the two views that a find is tried on


class Search(NamedTuple):
    wide: int
    box: Box | None  # the part of it to describe densely; None leaves it to its stored keypoints
    close_ups: list[int]


class PopularViews:
    def __init__(self, graph: MatchGraph, takes: Array, options: ZoomOptions) -> None:
        self._frames, self._options = graph.frames, options
        firm = is_firm(graph)
        ends, boxes, forth = graph.ends[firm], graph.boxes[firm], graph.homographies[firm]
        back = np.linalg.inv(forth)
        zoom, pan = motion(back, graph.frames[ends[:, 1]], graph.frames[ends[:, 0]])
        same = (zoom < options.same_zoom) & (zoom * options.same_zoom > 1) & (pan < options.same_pan)
        self._ends, self._boxes, self._forth, self._back, self._same = ends, boxes, forth, back, same
        self._starts, self._incident = incidence(ends, len(takes))

        visitors = takes + np.bincount(ends[same].ravel(), takes[ends[same, ::-1]].ravel(), len(takes))
        self._visitors, self.hubs, free = visitors, list[int](), np.ones(len(takes), bool)
        for photo in np.argsort(-visitors, kind="stable")[: np.count_nonzero(visitors >= options.min_photos)].tolist():
            if not free[photo]:
                continue
            view = np.union1d(ends[self._alike(photo)], [photo])
            if takes[view[free[view]]].sum() >= options.min_photos:
                self.hubs.append(photo)
                free[view] = False

    def searches(self, embeddings: Array) -> list[Search]:
        """Each view is sought in the most alike of those that it is not yet linked to. `embeddings` are the hubs'."""
        hubs, options = np.array(self.hubs, np.int64), self._options
        popular = self._visitors[hubs] >= options.popular
        near = {hub: {hub, *self._ends[self._own(hub)].ravel().tolist()} for hub in self.hubs}
        close_ups: dict[int, list[int]] = defaultdict(list)
        for kind in filter(np.any, (popular, ~popular)):  # apart, or close-ups would crowd out the facades
            hosts = hubs[kind]
            rows = Cells(embeddings[kind]).search(embeddings, 4 * options.hosts, -np.inf)[1]
            for close, row in zip(self.hubs, rows, strict=True):
                apart = [wide for wide in hosts[row[row >= 0]].tolist() if near[close].isdisjoint(near[wide])]
                for wide in apart[: options.hosts]:
                    close_ups[wide].append(close)
        return [
            Search(wide, self._subject(wide) if self._visitors[wide] >= options.popular else None, close_ups[wide])
            for wide in sorted(close_ups)
        ]

    def confirmations(self, wide: int, close: int, found: np.void) -> list[Search]:
        """Other photos of both views, at the place of the overlap `found`. Something far behind would have shifted."""
        place = carried(corners(found["box"]), found["homography"]) if found["in_second"] else corners(found["box"])
        partners = self._fellows(close)[0].tolist() or [close]
        searches: list[Search] = []
        for photo, to_photo in zip(*self._fellows(wide), strict=True):
            box = box_around(carried(place, to_photo))
            box = padded(box, area(box) ** 0.5 / 5)
            middle = (box[:2] + box[2:]) / 2
            if (middle > 0).all() and (middle < self._frames[photo, 2:]).all():
                searches.append(Search(int(photo), box, [partners[len(searches) % len(partners)]]))
            if len(searches) == self._options.witnesses:
                break
        return searches

    def _own(self, photo: int) -> Array:
        return self._incident[self._starts[photo] : self._starts[photo + 1]]

    def _alike(self, photo: int) -> Array:
        """Its matches with photos of the same view."""
        return np.asarray(self._own(photo)[self._same[self._own(photo)]])

    def _subject(self, photo: int) -> Box:
        """The part of it that photos of the same view share."""
        shared = []
        for match in self._alike(photo).tolist():
            points = corners(self._boxes[match])
            shared.append(points if self._ends[match, 0] == photo else carried(points, self._forth[match]))
        return clipped(box_around(np.concatenate(shared)), self._frames[photo]) if shared else self._frames[photo]

    def _fellows(self, photo: int) -> tuple[Array, Array]:
        """Photos of the same view, the best-matched first, and the homographies to them."""
        matches = self._alike(photo)
        others = self._ends[matches].sum(axis=1) - photo
        to_others = np.where(self._ends[matches, :1, None] == photo, self._forth[matches], self._back[matches])
        order = np.lexsort([others, -self._visitors[others]])
        return others[order], to_others[order]
