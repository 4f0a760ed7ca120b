"""Joins Iconoids into landmarks: two sides of one building belong together, two neighbours do not."""

import heapq
from collections import Counter, defaultdict

import numpy as np
from numba import njit

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.discovery.options import DiscoveryOptions
from iconoid.retrieval.neighbours import grouped
from iconoid.vision.boxes import Box, area, clipped


def group_iconoids(graph: MatchGraph, homes: Array, owners: Array, options: DiscoveryOptions) -> Array:
    """`homes` gives each photo's nearest Iconoid, or -1. The result gives its group, named by one of the Iconoids.

    Groups are joined, best linked first, when enough independent matches run between them: matches of which no two
    share a photo, or an owner. However many photos match one wide view, that is one link.
    """
    members: dict[int, list[int]] = defaultdict(list)
    for photo in np.flatnonzero(homes >= 0).tolist():
        members[int(homes[photo])].append(photo)
    owner: list[int] = owners.tolist()
    people = {group: {owner[photo] for photo in photos} for group, photos in members.items()}
    links: dict[int, dict[int, Array]] = {group: {} for group in members}  # (n, 2) matched photos, by both groups
    crossing = graph.ends[homes[graph.ends[:, 0]] != homes[graph.ends[:, 1]]]
    between, which = np.unique(np.sort(homes[crossing], axis=1) @ [len(homes), 1], return_inverse=True)
    for code, rows in zip(between.tolist(), grouped(which, len(between)), strict=True):
        a, b = divmod(code, len(homes))
        links[a][b] = links[b][a] = crossing[rows]

    def affinity(a: int, b: int) -> float:
        """Independent links as a share of the smaller group, or 0 if they are too few."""
        size = min(len(people[a]), len(people[b]))
        if size >= options.min_owners:
            count = _independent(owners[links[a][b]])
        else:
            size, count = min(len(members[a]), len(members[b])), _independent(links[a][b])
        return count / size if count >= max(min(size, options.min_links), options.link_share * size) else 0.0

    def entry(a: int, b: int) -> tuple[float, int, int, int]:
        return -affinity(a, b), -len(links[a][b]), a, b

    queue = sorted(entry(a, b) for a in links for b in links[a] if a < b)
    while queue and queue[0][0] < 0:
        queued = heapq.heappop(queue)
        a, b = queued[2:]
        if a not in links or b not in links:
            continue
        if (current := entry(a, b)) != queued:  # one of them has grown since
            heapq.heappush(queue, current)
            continue
        a, b = (a, b) if len(members[a]) >= len(members[b]) else (b, a)
        members[a] += members.pop(b)
        people[a] |= people.pop(b)
        for other, moved in links.pop(b).items():
            del links[other][b]
            if other != a:
                links[other][a] = links[a][other] = np.concatenate([links[a].get(other, moved[:0]), moved])
                heapq.heappush(queue, entry(a, other))
    groups = np.full(len(homes), -1)
    for group, photos in members.items():
        groups[photos] = group
    return groups


def attach_details(graph: MatchGraph, boxes: Array, groups: Array, owners: Array, options: DiscoveryOptions) -> Array:
    """Joins a group to a more popular one that it is a small part of. `boxes` are the matches' shared regions.

    Few close-ups are wide enough to match a view of the whole, so their links are seldom independent. Unlike a
    neighbour, though, a detail lies within the region where those views show their own landmark.
    """
    sides = groups[graph.ends]
    within = sides[:, 0] == sides[:, 1]
    near = within & np.isin(graph.ends, graph.ends[~within], kind="table").any(axis=1)  # no other region is asked for
    regions = group_regions(graph.ends[near], sides[near], boxes[near])
    witnesses: dict[tuple[int, int], set[int]] = defaultdict(set)  # owners, by detail and host
    for match in np.flatnonzero(graph.exact & ~within).tolist():
        for close, wide in (0, 1), (1, 0):
            photo, part, host = graph.ends[match, wide], boxes[match, wide], sides[match, wide]
            if (
                (whole := regions[photo].get(host)) is not None
                and area(part) <= options.detail_share * min(area(whole), area(boxes[match, close]))
                and area(clipped(part, whole)) >= options.detail_inside * area(part)
            ):
                witnesses[sides[match, close], host].add(owners[photo])
    people = Counter(group for group, _ in set(zip(groups.tolist(), owners.tolist(), strict=True)))
    popularity = {group: (people[group], photos) for group, photos in Counter(groups.tolist()).items()}
    hosts = {
        detail: host
        for (detail, host), seen in sorted(witnesses.items(), key=lambda item: len(item[1]))  # the best one last
        if len(seen) >= min(options.link_share * people[detail], options.witnesses)
        and popularity[host] > popularity[detail]
    }
    for detail in sorted(hosts, key=popularity.__getitem__, reverse=True):  # a host may itself be a detail
        hosts[detail] = hosts.get(hosts[detail], hosts[detail])
    return np.array([hosts.get(group, group) for group in groups.tolist()], np.int64)


def group_regions(ends: Array, groups: Array, boxes: Array) -> dict[int, dict[int, Box]]:
    """For each photo and each group that it matches, the box that most of those matches stay within."""
    photos, partners, boxes = ends.ravel(), groups[:, ::-1].ravel(), boxes.reshape(-1, 4)
    order = np.argsort((photos << 32) + partners)
    starts = np.flatnonzero(np.diff(photos[order], prepend=-1) | np.diff(partners[order], prepend=-2))
    regions: dict[int, dict[int, Box]] = defaultdict(dict)
    for rows in np.split(order, starts)[1:]:
        edges, outer = np.sort(boxes[rows], axis=0), len(rows) // 4
        regions[int(photos[rows[0]])][int(partners[rows[0]])] = np.concatenate(
            [edges[outer, :2], edges[-1 - outer, 2:]]
        )
    return regions


@njit(cache=True, nogil=True)
def _independent(links: Array) -> int:
    """The size of a greedy matching: links of which no two share an end."""
    used, count = {-1}, 0
    for k in range(len(links)):
        if links[k, 0] not in used and links[k, 1] not in used:
            used.add(links[k, 0])
            used.add(links[k, 1])
            count += 1
    return count
