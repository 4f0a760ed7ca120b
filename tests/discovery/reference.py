"""Iconoid Shift as Weyand (2016, ch. 4) writes it: polygons projected from photo to photo, and no shortcuts."""

from functools import cache
from itertools import pairwise

import numpy as np

from iconoid.discovery.propagation import COARSE_PENALTY


def polygon_of(box):
    left, top, right, bottom = map(float, box)
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def sides(polygon):
    return list(pairwise(polygon + polygon[:1]))


def area(polygon):
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in sides(polygon))) / 2


def half(polygon, a, b, c):
    """The part where ax + by + c >= 0."""
    kept = []
    for (x0, y0), (x1, y1) in sides(polygon):
        start, end = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if start >= 0:
            kept.append((x0, y0))
        if start * end < 0:
            kept.append(((x0 * end - x1 * start) / (end - start), (y0 * end - y1 * start) / (end - start)))
    return kept


def intersection(polygon, box):
    left, top, right, bottom = map(float, box)
    for line in (1, 0, -left), (0, 1, -top), (-1, 0, right), (0, -1, bottom):
        polygon = half(polygon, *line)
    return polygon


def project(polygon, homography):
    """The image of the part that is in front of the camera."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    return [
        ((a * x + b * y + c) / (g * x + h * y + i), (d * x + e * y + f) / (g * x + h * y + i))
        for x, y in half(polygon, g, h, i - 1e-6)
    ]


class Reference:
    """A path is a tuple of matches."""

    def __init__(self, graph):
        self.graph, self.ends = graph, graph.ends.tolist()
        self.regions = cache(self._regions)

    def _regions(self, start, path):
        """The path's last photo, the homography to it, and the shared region there (eq. 4.7 and 4.9)."""
        if not path:
            return start, np.eye(3), polygon_of(self.graph.frames[start])
        photo, so_far, region = self.regions(start, path[:-1])
        (first, second), box = self.ends[path[-1]], self.graph.boxes[path[-1]]
        step = self.graph.homographies[path[-1]].astype(float)
        if photo == first:
            to, region = second, project(intersection(region, box), step)
        else:
            to, step = first, np.linalg.inv(step)
            region = intersection(project(region, step), box)
        return to, step @ so_far, intersection(region, self.graph.frames[to])

    def overlap(self, start, path):
        """The shared region in the first photo and in the last (eq. 4.10)."""
        _, homography, region = self.regions(start, path)
        return project(region, np.linalg.inv(homography)), region

    def distance(self, start, path):
        """Eq. 4.6. Every photo has an area of 1."""
        return 1 - min(map(area, self.overlap(start, path)))

    def cost(self, start, path):
        return self.distance(start, path) + COARSE_PENALTY * sum(not self.graph.exact[match] for match in path)

    def steps(self, paths, matches):
        """Every way to reach a new photo by one more match."""
        return [
            (b, (*paths[a], match))
            for match in matches
            for a, b in (self.ends[match], self.ends[match][::-1])
            if a in paths and b not in paths
        ]

    def window(self, centre, bandwidth):
        """Each photo's distance to the centre. The cheapest step is always taken first."""
        paths, matches = {centre: ()}, range(len(self.ends))
        while steps := [step for step in self.steps(paths, matches) if self.distance(centre, step[1]) < bandwidth]:
            photo, path = min(steps, key=lambda step: self.cost(centre, step[1]))
            paths[photo] = path
        return {photo: self.distance(centre, path) for photo, path in paths.items()}

    def tree(self, photos):
        """The matches of the minimum spanning tree, by Kruskal's method."""
        part, tree = {photo: {photo} for photo in photos}, set()
        for match in sorted(range(len(self.ends)), key=lambda match: self.cost(self.ends[match][0], (match,))):
            a, b = self.ends[match]
            if a in part and b in part and b not in part[a]:
                part |= dict.fromkeys(joined := part[a] | part[b], joined)
                tree.add(match)
        return tree

    def distances(self, photos):
        """The whole matrix, each entry by its own path in the tree."""
        tree, rows = self.tree(photos), []
        for start in photos:
            paths = {start: ()}
            while steps := self.steps(paths, tree):
                paths.update(steps)
            rows.append([self.distance(start, paths[photo]) for photo in photos])
        return np.array(rows)

    def distance_sums(self, photos, owners):
        """Eq. 4.5, with each owner's photos sharing a weight of 1."""
        present = [owners[photo] for photo in photos]
        return self.distances(photos) @ [1 / present.count(owner) for owner in present]
