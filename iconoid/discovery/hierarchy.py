"""Hierarchical Iconoid Shift: the views and details of one landmark (Weyand 2016, §5.3)."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from iconoid.discovery.dendrogram import NODE, PLACEMENT, Dendrogram, HierarchyOptions
from iconoid.discovery.framing import Framing, Motion, distortion, framing, motion
from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.iconoid_shift import geometry_of
from iconoid.discovery.medoid_shift import Mode, hierarchical_medoid_shift
from iconoid.discovery.propagation import Geometry, explore, match_overlaps
from iconoid.discovery.sampling import priority_sample


class _View(NamedTuple):
    """A mode, and how each of the landmark's photos stands to its Iconoid."""

    mode: int
    iconoid: int
    overlaps: Array
    to_photo: Array  # (photos, 3, 3)
    framing: Framing
    motion: Motion


def find_dendrogram(graph: MatchGraph, owners: Array, takes: Array, options: HierarchyOptions) -> Dendrogram:
    """`graph` holds a landmark's exact matches.

    `takes` is the number of separately taken pictures that each photo stands for. An owner's photos share a weight.
    """
    geometry = geometry_of(graph)
    subjects = _subjects(geometry)
    _, owner, counts = np.unique(owners, return_inverse=True, return_counts=True)
    modes = hierarchical_iconoid_shift(geometry, takes / counts[owner], options)
    lasting = {mode.centre: place for place, mode in sorted(enumerate(modes), key=lambda each: each[1].until)}
    views = [
        _view(geometry, subjects, place, centre)
        for centre, place in lasting.items()
        if modes[place].until >= options.min_bandwidth
    ]
    # Windows are counted again, since they hold only the sample. Small ones stay only if the landmark has no others.
    sizes = np.array([takes[view.overlaps > max(0, 1 - modes[view.mode].until) + 1e-9].sum() for view in views])
    views = list(compress(views, sizes >= min(sizes.max(), options.min_photos)))
    views.sort(key=lambda view: (-round(float(view.overlaps @ takes), 6), view.iconoid))
    kept = _popular(_distinct(views, options), takes, options)
    return _dendrogram(graph, subjects, modes, kept, options)


def hierarchical_iconoid_shift(geometry: Geometry, weights: Array, options: HierarchyOptions) -> list[Mode]:
    """Hierarchical Medoid Shift on overlaps, each carried along the best path of matches. Every photo seeds."""
    photos = np.arange(len(weights))
    if len(photos) > options.sample:
        photos, weights = _sample(geometry, weights, options)
        geometry = geometry._replace(tries=options.sample_tries)
    distances = np.ones((len(photos), len(photos)))
    for row, photo in zip(distances, photos.tolist(), strict=True):
        row[:] = 1 - _spread(geometry, photo)[0][photos]
    modes = hierarchical_medoid_shift(np.minimum(distances, distances.T), weights, limit=1)
    return [Mode(int(photos[mode.centre]), photos[mode.window], mode.until, mode.parent) for mode in modes]


def _subjects(geometry: Geometry) -> Array:
    """The box in each photo that its wider matches share with others: the building, without the sky and the square."""
    regions, subjects = match_overlaps(geometry)[1], geometry.frames.copy()
    for photo in np.flatnonzero(np.diff(geometry.starts)).tolist():
        matches = geometry.incident[geometry.starts[photo] : geometry.starts[photo + 1]]
        boxes = regions[matches, (geometry.ends[matches, 1] == photo).astype(int)]
        areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
        subjects[photo] = np.median(boxes[areas >= areas.max() / 3], axis=0)
    return subjects


def _sample(geometry: Geometry, weights: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    """Photos and their weights. An even sample would spend itself on the popular views, and miss the rare details."""
    gathered, free = np.zeros(len(weights)), np.ones(len(weights), bool)
    for photo in np.argsort(-np.diff(geometry.starts), kind="stable").tolist():
        if free[photo]:
            near = explore(geometry, photo, options.sample_radius)[0]
            gathered[photo], free[near] = weights[near[free[near]]].sum(), False
    return priority_sample(gathered, 1 - np.random.default_rng(0).random(len(weights)), options.sample)


def _spread(geometry: Geometry, centre: int) -> tuple[Array, Array, Array]:
    """Every photo's overlap with the centre; then those that have some, and the homographies to them."""
    photos, distances, homographies = explore(geometry, centre, 1.0)
    overlaps = np.zeros(len(geometry.frames))
    overlaps[photos] = 1 - distances
    return overlaps, photos, homographies


def _view(geometry: Geometry, subjects: Array, mode: int, iconoid: int) -> _View:
    overlaps, photos, found = _spread(geometry, iconoid)
    found /= np.cbrt(np.abs(np.linalg.det(found)))[:, None, None]  # or a long path would overflow 32 bits
    frame, frames = geometry.frames[iconoid], geometry.frames[photos]
    to_photo, measures = np.zeros((len(overlaps), 3, 3), np.float32), np.zeros((4, len(overlaps)), np.float32)
    to_photo[photos] = found
    measures[:2, photos] = framing(found, frame, subjects[iconoid], frames)
    measures[2:, photos] = motion(np.linalg.inv(found), frames, frame)
    measures[:2] *= 0.999  # so that no photo frames the view as well as its Iconoid
    measures[:2, iconoid] = 1
    return _View(mode, iconoid, overlaps, to_photo, Framing(*measures[:2]), Motion(*measures[2:]))


def _distinct(views: list[_View], options: HierarchyOptions) -> list[_View]:
    """Without those that the camera hardly moved for (§5.3.2). Of two such, the more popular stays."""

    def same(a: _View, b: _View) -> bool:
        area, pan = a.motion.zoom[b.iconoid] ** 2, a.motion.pan[b.iconoid]
        still = options.same_area < area < 1 / options.same_area and pan < options.same_pan
        return bool(still or min(a.framing.cover[b.iconoid], b.framing.cover[a.iconoid]) >= options.same_subject)

    kept: list[_View] = []
    for view in views:
        if not any(same(other, view) for other in kept):
            kept.append(view)
    return kept


def _popular(views: list[_View], takes: Array, options: HierarchyOptions) -> list[_View]:
    """Those that enough photos frame better than any other. The first stays anyway: a landmark has a view."""
    fits, kept = np.array([view.framing.fit for view in views]), np.ones(len(views), bool)
    for place in range(len(views) - 1, 0, -1):  # the photos of one that goes may save another
        framers = np.flatnonzero(fits[place])
        if takes[framers[fits[:, framers].argmax(axis=0) == place]].sum() < options.min_photos:
            fits[place], kept[place] = 0, False
    return list(compress(views, kept))


def _parents(modes: list[Mode], views: list[_View], subjects: Array, options: HierarchyOptions) -> tuple[Array, Array]:
    """Each view's parent, and whether it lies within that.

    Branches run towards whatever is popular, so a facade's may end in its portal. A zoomable tree must not: a view
    goes under the closest one that holds it. Only one that none holds follows its branch, to a view beside it.
    """
    parents, within = np.full(len(views), -1), np.zeros(len(views), bool)

    def lineage(place: int) -> Iterator[int]:
        while place >= 0:
            yield place
            place = parents[place]

    def holds(wide: _View, close: int) -> bool:
        growth = wide.motion.zoom[close] ** 2
        inside = wide.framing.fill[close] >= options.inside and wide.overlaps[close] * growth >= options.support
        if not inside or growth * options.same_area < 1:
            return False
        return distortion(np.linalg.inv(wide.to_photo[close]), subjects[close]) <= options.distortion

    for place, view in enumerate(views):
        holders = [k for k, wide in enumerate(views) if holds(wide, view.iconoid) and place not in lineage(k)]
        if holders:
            shares = [views[k].framing.fill[view.iconoid] / views[k].motion.zoom[view.iconoid] ** 2 for k in holders]
            parents[place], within[place] = holders[int(np.argmax(shares))], True  # it takes up most of that one
    for place in reversed(np.flatnonzero(~within).tolist()):
        mode = modes[views[place].mode]
        while mode.parent >= 0 and parents[place] < 0:
            mode = modes[mode.parent]
            nearest = int(np.argmax([view.framing.agreement[mode.centre] for view in views]))
            top = next(k for k in lineage(nearest) if not within[k])
            if views[top].framing.fill[views[place].iconoid] > 0 and place not in lineage(top):
                parents[place] = top
    return parents, within


def _dendrogram(
    graph: MatchGraph, subjects: Array, modes: list[Mode], views: list[_View], options: HierarchyOptions
) -> Dendrogram:
    parents, within = _parents(modes, views, subjects, options)
    order, waiting = [], np.flatnonzero(parents < 0).tolist()
    while waiting:  # depth first, and the more popular of two children first
        order.append(place := waiting.pop(0))
        waiting[:0] = np.flatnonzero(parents == place).tolist()
    nodes = np.zeros(len(views), NODE)
    for row, place in enumerate(order):
        photo, parent = views[place].iconoid, parents[place]
        to_parent = np.linalg.inv(views[parent].to_photo[photo]) if parent >= 0 else np.eye(3)
        kin = order.index(parent) if parent >= 0 else -1, within[place], min(modes[views[place].mode].until, 1)
        nodes[row] = *kin, graph.frames[photo], subjects[photo], to_parent

    placements, best = np.zeros(len(subjects), PLACEMENT), np.zeros(len(subjects))
    placements["node"] = -1
    for row, place in enumerate(order):
        view = views[place]
        better = (merit := view.framing.fit + view.framing.agreement / 100) > best  # framing it comes first
        best[better], placements["node"][better] = merit[better], row
        placements["fit"][better], placements["to_photo"][better] = view.framing.fit[better], view.to_photo[better]
    return Dendrogram(nodes, placements)
