"""Digests of everything that stored features and comparisons depend on. Ones from other settings are made again."""

import hashlib
from functools import cache

from iconoid.vision import features, tiles
from iconoid.vision.matching import MatchOptions
from iconoid.vision.model import NETWORK_VERSION
from iconoid.vision.overlays.screening import OverlayOptions
from iconoid.vision.parameters import learned

# Raise these when the code changes its results or its bytes.
FEATURES_VERSION = 4
MATCHING_VERSION = 1
_TILING = tiles.WORKING_AREA, tiles.PANORAMA, tiles.TILE_ASPECT, tiles.MAX_TILES


@cache
def features_fingerprint() -> str:
    counts = features.PATCH_COUNT, features.KEYPOINT_COUNT, features.KEYPOINT_AREA, features.MAX_ASPECT
    projections = learned("patches").tobytes() + learned("keypoints").tobytes()
    return _digest(repr((FEATURES_VERSION, NETWORK_VERSION, counts, _TILING)).encode() + projections)


@cache
def plain_fingerprint() -> str:
    """Of views that are made without a model. It covers their overlay detector, so that their comparisons need not."""
    counts = features.KEYPOINT_COUNT, features.KEYPOINT_AREA, features.MAX_ASPECT
    parameters = learned("keypoints").tobytes() + learned("plain_overlays").tobytes()
    return _digest(repr((FEATURES_VERSION, counts, _TILING)).encode() + parameters)


def matching_fingerprint(options: MatchOptions, *more: object) -> str:
    return _digest(repr((MATCHING_VERSION, options, OverlayOptions(), *more)).encode() + learned("overlays").tobytes())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
