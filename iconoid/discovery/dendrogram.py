"""A landmark's simplified dendrogram: its views and details, and where each of its photos lies among them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iconoid.discovery.graph import Array

NODE = np.dtype(
    [
        ("parent", "<i4"),  # -1 for a root; parents come before their children
        ("within", "?"),  # it is a detail of its parent, and not a view beside it
        ("bandwidth", "<f4"),  # at which its branch merges
        ("frame", "<f4", 4),
        ("subject", "<f4", 4),  # the part of its Iconoid that other photos match
        ("to_parent", "<f4", (3, 3)),
    ]
)
PLACEMENT = np.dtype(
    [
        ("node", "<i4"),  # the one that the photo agrees with most, or -1
        ("fit", "<f4"),  # 0 unless the photo frames that node, and 1 for its Iconoid
        ("to_photo", "<f4", (3, 3)),  # from that node's Iconoid
    ]
)
# A placement as it is kept: one for each photo that a node of the match graph stands for, the best fit first.
PLACED_PHOTO = np.dtype([*PLACEMENT.descr, ("photo", "<i8"), ("view", "<i8"), ("tile", "<f4", 4), ("aspect", "<f4")])


@dataclass(frozen=True)
class HierarchyOptions:
    min_photos: int = 3  # that frame a node; fewer have no unique Iconoid
    same_area: float = 0.5  # two nodes are one if the area changes by less than this
    same_pan: float = 0.33  # and the middle moves by less than this
    same_subject: float = 0.75  # or if each shows this much of the other's subject, as from nearer and further off
    min_bandwidth: float = 0.6  # a mode that shifts before photos this far off enter is a ripple on a larger one
    inside: float = 0.6  # of a detail's frame lies within its parent's
    support: float = 0.05  # and matches bear out this much of it; a sliver's homography says nothing of the rest
    distortion: float = 1.9  # of its shape there, as of a wall seen at 58°; more comes of a chain round a corner
    sample: int = 300  # photos whose distances are all worked out
    sample_radius: float = 0.4  # in a larger landmark, one photo stands for those this near
    sample_tries: int = 4  # and fewer paths to each photo are followed, since a distance is sought from both ends


class Dendrogram(NamedTuple):
    nodes: Array  # of NODE
    placements: Array  # of PLACEMENT, one a photo


def subtree(nodes: Array, top: int) -> Array:
    """Which nodes are `top`, or details within it at any depth."""
    inside = np.arange(len(nodes)) == top
    for place in range(top + 1, len(nodes)):
        inside[place] = nodes["within"][place] and inside[nodes["parent"][place]]
    return np.asarray(inside)
