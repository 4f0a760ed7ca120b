"""The method `matches`: a small build. The set's most popular landmark is its object."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from iconoid.discovery.common_landmark.showings import BoxPair
from iconoid.discovery.graph import GraphOptions, MatchGraph, match_graph
from iconoid.discovery.iconoid_shift import IconoidShift
from iconoid.discovery.landmarks import find_landmarks
from iconoid.discovery.options import DiscoveryOptions
from iconoid.discovery.overlays import judge_overlays
from iconoid.vision.boxes import Box, area, clipped
from iconoid.vision.evidence import EVIDENCE
from iconoid.vision.evidence import compare as compare_views
from iconoid.vision.features import Pixels, PixelView, View
from iconoid.vision.matching import MatchOptions
from iconoid.vision.model import Model
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.screening import OverlayOptions
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.tiles import Tile, tiles_in

NEIGHBOURS = 40  # earlier views that each view is compared with, so that a large set's cost is linear
WITHIN = 0.5  # of a match's region, the share that must lie on the object for the match to bring in another picture


class Part(NamedTuple):
    tile: Tile
    view: View


Compared = tuple[int, int, np.void]  # two views, numbered through the set, and their evidence


def describe(pixels: Pixels, model: Model) -> list[Part]:
    return [Part(tile, PackedView(pack(PixelView(tile.cut(pixels), model)))) for tile in tiles_in(pixels)]


def compare(pictures: Sequence[list[Part]], number: int) -> Iterator[Compared]:
    earlier = [part.view for parts in pictures[:number] for part in parts]
    for place, part in enumerate(pictures[number], len(earlier)):
        side, cosines = Side(part.view), np.array([other.embedding @ part.view.embedding for other in earlier])
        for other in np.argsort(-cosines, kind="stable")[:NEIGHBOURS].tolist():
            yield other, place, compare_views(earlier[other], side, MatchOptions())


def conclude(pictures: Sequence[list[Part]], compared: Sequence[Compared]) -> list[BoxPair]:
    parts = [part for each in pictures for part in each]
    picture_of = np.repeat(np.arange(len(pictures)), list(map(len, pictures)))
    graph = _graph(parts, compared)
    if not graph.exact.any():  # a landmark needs an exact match
        return []
    shift = IconoidShift(graph, picture_of, DiscoveryOptions())
    landmarks = find_landmarks(graph, picture_of, DiscoveryOptions(), shift)
    regions = {member.photo: member.region for landmark in landmarks[:1] for member in landmark.members}

    def placed(view: int, box: Box) -> Box:
        box = clipped(box, regions[view]) if view in regions else box
        return parts[view].tile.to_picture(box, parts[view].view.aspect)

    def on_object(view: int, box: Box) -> bool:
        return view in regions and area(clipped(box, regions[view])) > WITHIN * area(box)

    # In a few dozen photos, a second side or the night views have too few independent links to be grouped with the
    # rest. So one match on the object is enough for a picture to join, though it brings in no others.
    strongest: dict[tuple[int, int], BoxPair] = {}
    for match in np.lexsort((graph.strengths, graph.exact)):  # an exact match has the last word: it takes in no sky
        (a, b), (here, there) = graph.ends[match].tolist(), shift.match_regions[match]
        if on_object(a, here) or on_object(b, there):
            first, second = picture_of[[a, b]].tolist()
            strength = float(graph.strengths[match]) / GraphOptions.patch_strength
            pair = BoxPair(first, second, placed(a, here), placed(b, there), strength)
            if area(pair.box) and area(pair.other_box):
                strongest[min(first, second), max(first, second)] = pair
    return list(strongest.values())


def _graph(parts: Sequence[Part], compared: Sequence[Compared]) -> MatchGraph:
    pairs, evidence = np.array([each[:2] for each in compared]), np.array([each[2] for each in compared], EVIDENCE)
    _, cleared = judge_overlays(pairs, evidence, np.zeros(len(pairs), bool), OverlayOptions())
    return match_graph(np.array([part.view.aspect for part in parts], np.float32), pairs, cleared, GraphOptions())
