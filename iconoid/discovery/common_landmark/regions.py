"""The method `regions`: visual phrases, verified by match-growing (Chokushi, Tanaka and Ando).

The paper grows regions for each pair of subimages. They overlap, so here a pair of pictures is grown once, and each
pair of subimages gets the part of a region that lies in both.
"""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from iconoid.discovery.common_landmark.growing import GrowthOptions, grow
from iconoid.discovery.common_landmark.phrases import Similarities, dominant_cluster, held_by, sample_phrases
from iconoid.discovery.common_landmark.showings import BoxPair
from iconoid.discovery.graph import Array
from iconoid.vision.boxes import Box, box_around, clipped, padded
from iconoid.vision.features import KEYPOINT_AREA, Keypoints, Pixels, PixelView, View, root_sift, unit, working_grey
from iconoid.vision.frames import content_box
from iconoid.vision.matching import MatchOptions
from iconoid.vision.model import Model
from iconoid.vision.overlays.cues import Side
from iconoid.vision.overlays.maps import cells_of
from iconoid.vision.overlays.screening import OverlayOptions, Screen
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.tiles import Tile

_SCALE = KEYPOINT_AREA**0.5  # pixels to a unit of a view's coordinates
_CELL = 3  # pixels


@dataclass(frozen=True)
class RegionOptions:
    sift_distance: float = 0.4  # between unit descriptors, for a tentative pair
    seeds: int = 40  # the nearest tentative pairs that start regions
    threshold: float = 3.6  # weighted log-likelihood of a region that joins two phrases
    certain: float = 7  # and of one that chance does not reach


_OPTIONS, _GROWTH = RegionOptions(), GrowthOptions()


class Described(NamedTuple):
    tile: Tile  # within the frame
    pixels: Pixels  # of KEYPOINT_AREA
    keypoints: Keypoints  # plain SIFT
    phrases: Array
    cornerness: Array
    view: View  # only to find overlays


class Region(NamedTuple):
    here: Array  # (nodes, 2) in the first picture
    there: Array
    gains: Array  # (nodes,)


class Compared(NamedTuple):
    similarities: Similarities
    pair: BoxPair  # around the likeliest region


def describe(pixels: Pixels, model: Model) -> Described:
    tile = Tile(content_box(pixels))
    pixels = tile.cut(pixels)
    grey = working_grey(pixels)
    keypoints, size = root_sift(grey), grey.shape[::-1]
    colours = np.asarray(cv2.GaussianBlur(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), (0, 0), 1), np.uint8)
    return Described(
        tile,
        colours,
        keypoints._replace(descriptors=unit(keypoints.descriptors**2)),
        sample_phrases(np.divide(size, _SCALE).tolist(), np.random.default_rng(zlib.crc32(grey.tobytes()))),
        _cornerness(colours),
        PackedView(pack(PixelView(pixels, model))),
    )


def compare(pictures: Sequence[Described], number: int) -> Iterator[Compared]:
    b = pictures[number]
    for other, a in enumerate(pictures[:number]):
        i, j = _tentative_pairs(a.keypoints, b.keypoints)
        if regions := _off_overlays(a, b, _grown_regions(a, b, i, j)):
            tentative = held_by(a.phrases, a.keypoints.points[i]) @ held_by(b.phrases, b.keypoints.points[j]).T > 0
            tables = [held_by(a.phrases, each.here) * each.gains @ held_by(b.phrases, each.there).T for each in regions]
            table = np.max(tables, axis=0).astype(np.float32) * tentative
            best = max(regions, key=lambda region: region.gains.sum())
            boxes = _box(a, best.here), _box(b, best.there)
            pair = BoxPair(other, number, *boxes, float(table.max()) / _OPTIONS.threshold)
            yield Compared(Similarities(other, number, table), pair)


def conclude(pictures: Sequence[Described], compared: Sequence[Compared]) -> list[BoxPair]:
    cluster = dominant_cluster([each.similarities for each in compared], _OPTIONS.threshold, _OPTIONS.certain)
    return [compared[number].pair for number in cluster]


def _tentative_pairs(a: Keypoints, b: Keypoints) -> tuple[Array, Array]:
    """The keypoints of `a` whose nearest in `b` is near enough, the nearest first; and those of `b`."""
    if not len(b.points):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    cosines = a.descriptors @ b.descriptors.T
    j = cosines.argmax(axis=1)
    best = cosines[np.arange(len(j)), j]
    i = np.argsort(-best, kind="stable")[: _OPTIONS.seeds]
    i = i[best[i] > 1 - _OPTIONS.sift_distance**2 / 2]
    return i, j[i]


def _grown_regions(a: Described, b: Described, i: Array, j: Array) -> list[Region]:
    """From the keypoints `i` of one picture and `j` of the other. Only those likely enough to join phrases."""
    first, second = a.keypoints, b.keypoints
    change = second.sizes[j] / first.sizes[i] * np.exp(1j * (second.angles[j] - first.angles[i]))
    linear = np.array([[change.real, -change.imag], [change.imag, change.real]], np.float64).transpose(2, 0, 1)
    seeds = np.dstack([linear, second.points[j] * _SCALE, first.points[i] * _SCALE])
    gains, places = grow(a.pixels, b.pixels, np.ascontiguousarray(seeds), _GROWTH)
    regions = [
        _weighted(a, b, np.argwhere(held)[:, ::-1] * _GROWTH.spacing, place[held], gain[held])
        for gain, place, held in zip(gains, places, gains > 0, strict=True)
        if gain.sum() >= _OPTIONS.threshold
    ]
    return [region for region in regions if region.gains.sum() >= _OPTIONS.threshold]


def _weighted(a: Described, b: Described, here: Array, there: Array, gains: Array) -> Region:
    """False regions grow along any two skylines, and into a few pixels of the second picture.

    So a node counts by how far both its places are from a straight edge, and by the geometric mean of its two areas.
    """
    (x, y), (u, v) = ((nodes // _CELL).astype(np.intp).T for nodes in (here, there))
    spreads = [np.linalg.det(np.cov(nodes.T) + _GROWTH.spacing * np.eye(2)) for nodes in (here, there)]
    weights = np.minimum(a.cornerness[y, x], b.cornerness[v, u]) * (spreads[1] / spreads[0]) ** 0.25
    return Region(here / _SCALE, there / _SCALE, gains * weights)


def _cornerness(pixels: Pixels) -> Array:
    """From 0 on a straight edge to 1, for each cell."""
    values = cv2.cornerEigenValsAndVecs(pixels.mean(axis=2, dtype=np.float32), blockSize=15, ksize=3)[::_CELL, ::_CELL]
    return np.asarray(np.abs(values[..., 1]) / (values[..., 0] + 1e-6))


def _off_overlays(a: Described, b: Described, regions: list[Region]) -> list[Region]:
    """The paper knows no watermarks, and would take one for the object."""
    if not regions:
        return []
    screen = Screen(Side(a.view), Side(b.view), MatchOptions(), OverlayOptions())
    rejected = [each.marks[0] for each in screen.both() if each.marks is not None and screen.rejects(each)]
    if not rejected:
        return regions
    marks = cv2.dilate(np.any(rejected, axis=0).view(np.uint8), np.ones((5, 5))) > 0
    return [region for region in regions if marks[cells_of(region.here, a.view.aspect)].mean() < 0.25]


def _box(picture: Described, nodes: Array) -> Box:
    box = picture.tile.to_picture(padded(box_around(nodes), _GROWTH.spacing / _SCALE / 2), picture.view.aspect)
    return clipped(box, np.array(picture.tile.box))
