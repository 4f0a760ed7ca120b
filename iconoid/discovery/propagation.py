"""Homography overlap distance and its propagation along matches, compiled (Weyand 2016, §4.3 and §4.5).

A shared region stays a convex polygon in the photo where its path began. Each box on the way is pulled back to that
photo as four half-planes, so nothing is ever projected across a horizon.
"""

import heapq
from typing import NamedTuple

import numpy as np
from numba import njit

from iconoid.discovery.graph import Array
from iconoid.discovery.polygons import ROOM, area, begin, chain, clip, kernel, project

COARSE_PENALTY = 0.15  # added to a coarse match's distance when paths are chosen, so that exact ones are preferred


class Geometry(NamedTuple):
    """A match graph as the kernels read it. Coordinates give each photo an area of 1. One thread at a time."""

    frames: Array  # (photos, 4) boxes
    starts: Array  # (photos + 1,) a photo's matches are incident[starts[photo] : starts[photo + 1]]
    incident: Array
    others: Array  # the photo at the far end of each of those
    ends: Array  # (matches, 2) photos; the first holds the box
    boxes: Array  # (matches, 4) left, top, right, bottom
    homographies: Array  # (matches, 3, 3) from the first photo to the second
    exact: Array  # (matches,)
    places: Array  # (photos,) -1, but for a running kernel's notes; so a small window costs little in a large graph
    tries: int = 20  # paths to one photo that are followed; the best come first, and a hub has thousands


@kernel
def _cross(
    graph: Geometry, match: int, to: int, polygon: Array, count: int, h: Array, new: Array, new_h: Array, spare: Array
) -> tuple[int, float]:
    """Carry a region over one match (eq. 4.9). Gives its corner count and the overlap distance (eq. 4.6).

    The region goes to `new`, the homography from the path's start to `new_h`, and the region in `to` to `spare`.
    """
    backwards = graph.ends[match, 0] == to
    for k in range(count):
        new[k, 0], new[k, 1] = polygon[k, 0], polygon[k, 1]
    chain(graph.homographies[match], backwards, h, new_h)
    count = clip(new, count, new_h if backwards else h, graph.boxes[match], spare)
    count = clip(new, count, new_h, graph.frames[to], spare)
    project(new, count, new_h, spare)
    return count, max(0.0, 1 - min(area(new, count), area(spare, count)))


@njit(cache=True, nogil=True)
def match_overlaps(graph: Geometry) -> tuple[Array, Array]:
    """Each match's overlap distance, and its shared region as a box in either photo: (matches, 2, 4)."""
    polygons, hs = np.empty((3, ROOM, 2)), np.empty((2, 3, 3))
    distances, boxes = np.empty(len(graph.ends)), np.zeros((len(graph.ends), 2, 4), np.float32)
    for match in range(len(distances)):
        count = begin(graph.frames[graph.ends[match, 0]], polygons[0], hs[0])
        to = graph.ends[match, 1]
        count, distances[match] = _cross(graph, match, to, polygons[0], count, hs[0], polygons[1], hs[1], polygons[2])
        for end in range(2):
            for axis in range(2 if count else 0):
                values = polygons[end + 1, :count, axis]
                boxes[match, end, axis], boxes[match, end, axis + 2] = min(values), max(values)
    return distances, boxes


@njit(cache=True, nogil=True)
def explore(graph: Geometry, centre: int, bandwidth: float) -> tuple[Array, Array, Array]:
    """The window of `centre` (§4.5.1): its photos, centre first, their distances to it and the homographies from it.

    The best overlap is followed first, so a photo is reached by a good path.
    """
    new, new_h, spare = np.empty((ROOM, 2)), np.empty((3, 3)), np.empty((ROOM, 2))
    count, places = begin(graph.frames[centre], new, new_h), graph.places
    # For each photo that has been met: the tries left, and its best path's cost, penalty, distance, region, homography.
    met, tries, paths, regions, hs = [centre], [0], [(0.0, 0.0, 0.0)], [new[:count].copy()], [new_h.copy()]
    queue, photos, places[centre] = [(0.0, centre)], [centre][:0], 0
    while queue:
        photo = heapq.heappop(queue)[1]
        if tries[places[photo]] < 0:
            continue
        tries[places[photo]] = -1  # its path is final
        photos.append(photo)
        penalty, region, so_far = paths[places[photo]][1], regions[places[photo]], hs[places[photo]]
        for slot in range(graph.starts[photo], graph.starts[photo + 1]):
            to = graph.others[slot]
            if places[to] < 0:
                places[to] = len(met)
                met.append(to)
                tries.append(graph.tries)
                paths.append((np.inf, 0.0, 1.0))
                regions.append(region)
                hs.append(so_far)
            place, match = places[to], graph.incident[slot]
            if tries[place] <= 0:
                continue
            tries[place] -= 1
            count, distance = _cross(graph, match, to, region, len(region), so_far, new, new_h, spare)
            new_penalty = penalty if graph.exact[match] else penalty + COARSE_PENALTY
            cost = distance + new_penalty
            if distance < bandwidth and cost < paths[place][0]:
                paths[place] = (cost, new_penalty, distance)
                regions[place], hs[place] = new[:count].copy(), new_h.copy()
                heapq.heappush(queue, (cost, to))
    distances, homographies = np.empty(len(photos)), np.empty((len(photos), 3, 3))
    for k, photo in enumerate(photos):
        distances[k] = paths[places[photo]][2]
        for cell in range(9):
            homographies[k, cell // 3, cell % 3] = hs[places[photo]][cell // 3, cell % 3]
    for photo in met:
        places[photo] = -1
    return np.array(photos), distances, homographies


@njit(cache=True, nogil=True)
def spanning_tree(graph: Geometry, distances: Array, photos: Array) -> tuple[Array, Array]:
    """The minimum spanning tree of a connected set of photos, by Prim's method. Ties go to the earlier match.

    Gives each photo's parent, as a place in `photos`, and the match that leads to it; -1 for the first photo.
    """
    for k, photo in enumerate(photos):
        graph.places[photo] = k
    parents, matches, costs = np.full(len(photos), -1), np.full(len(photos), -1), np.full(len(photos), np.inf)
    queue = [(0.0, -1, 0)]
    while queue:
        k = heapq.heappop(queue)[2]
        if graph.places[photos[k]] < 0:
            continue
        graph.places[photos[k]] = -1
        for slot in range(graph.starts[photos[k]], graph.starts[photos[k] + 1]):
            to = graph.places[graph.others[slot]]
            if to >= 0:
                match = graph.incident[slot]
                cost = distances[match] + (0.0 if graph.exact[match] else COARSE_PENALTY)
                if cost < costs[to] or (cost == costs[to] and match < matches[to]):
                    parents[to], matches[to], costs[to] = k, match, cost
                    heapq.heappush(queue, (cost, match, to))
    for photo in photos:
        graph.places[photo] = -1
    return parents, matches


@njit(cache=True, nogil=True)
def distance_sums(graph: Geometry, photos: Array, parents: Array, matches: Array, weights: Array) -> Array:
    """For each of `photos` that has a weight, the weighted sum of its distances to all, along the tree (§4.5.2).

    Distances are added as they are found, so memory is linear. They are symmetric, so the tree is taken apart leaf by
    leaf, and each is measured against what is left. A branch ends where its region runs out, or where nothing beyond
    has any weight.
    """
    size = len(photos)
    first_child, next_sibling, linked = np.full(size, -1), np.full(size, -1), np.zeros(size, np.bool_)
    for start in range(size):
        k = start
        while weights[start] > 0 and parents[k] >= 0 and not linked[k]:
            next_sibling[k], first_child[parents[k]], linked[k] = first_child[parents[k]], k, True
            k = parents[k]
    polygons, hs, counts = np.empty((size, ROOM, 2)), np.empty((size, 3, 3)), np.empty(size, np.int64)
    spare, sums, leaf = np.empty((ROOM, 2)), weights.sum() - weights, 0
    while first_child[0] >= 0:
        while first_child[leaf] >= 0:
            leaf = first_child[leaf]
        counts[leaf] = begin(graph.frames[photos[leaf]], polygons[leaf], hs[leaf])
        stack = [(leaf, -1)]
        while stack and weights[leaf] > 0:
            k, came_from = stack.pop()
            to, child = parents[k], first_child[k]
            while to >= 0 or child >= 0:
                if to >= 0 and to != came_from:
                    match = matches[k] if to == parents[k] else matches[to]
                    counts[to], distance = _cross(
                        graph, match, photos[to], polygons[k], counts[k], hs[k], polygons[to], hs[to], spare
                    )
                    sums[leaf] -= weights[to] * (1 - distance)
                    sums[to] -= weights[leaf] * (1 - distance)
                    if counts[to] >= 3:
                        stack.append((to, k))
                to, child = child, next_sibling[child] if child >= 0 else -1
        first_child[parents[leaf]] = next_sibling[leaf]
        leaf = parents[leaf]
    return np.asarray(sums[weights > 0])
