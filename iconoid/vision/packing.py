"""A view's features as bytes, at 4 bits a dimension: 48 KB at most."""

import struct

import numpy as np
from numpy.typing import NDArray

from iconoid.vision.features import (
    KEYPOINT_DIMENSIONS,
    PATCH_DIMENSIONS,
    SKETCH_SIDE,
    Floats,
    Keypoints,
    Patches,
    Sketch,
    View,
    patch_centres,
    unit,
)
from iconoid.vision.model import WIDTH

_HEADER = struct.Struct("<fHH")  # aspect, patches, keypoints
_SHAPE = np.dtype([("point", "<u2", 2), ("size", "u1"), ("angle", "u1")])
_POINT_STEPS, _SIZE_STEPS, _ANGLE_STEPS = 2**14, 16, 256 / (2 * np.pi)  # a unit, an octave, a radian
_SMALLEST_SIZE = 2**-12
_NIBBLES = (np.stack(np.divmod(np.arange(256), 16), axis=1) - 7.5).astype(np.float32)

HEAD_BYTES = _HEADER.size + 2 * WIDTH  # enough for a PackedView's aspect and embedding


def pack(view: View) -> bytes:
    patches, keypoints = view.patches(), view.keypoints()
    shapes = np.empty(len(keypoints.points), _SHAPE)
    shapes["point"] = np.rint(keypoints.points * _POINT_STEPS)
    shapes["size"] = np.rint(np.log2(keypoints.sizes / _SMALLEST_SIZE) * _SIZE_STEPS)
    shapes["angle"] = np.rint(keypoints.angles * _ANGLE_STEPS) % 256
    parts = view.embedding.astype("<f2"), _quantise(patches.descriptors), shapes, _quantise(keypoints.descriptors)
    return _HEADER.pack(view.aspect, len(patches.points), len(shapes)) + b"".join(
        part.tobytes() for part in (*parts, *view.sketch())
    )


class PackedView:
    """A view read from its bytes. Only the parts that are asked for are touched, so the bytes may be a mapped file."""

    def __init__(self, data: bytes | memoryview) -> None:
        self._data = data
        self.aspect, self._patch_count, self._keypoint_count = _HEADER.unpack_from(data)
        self.embedding: Floats = np.frombuffer(data, "<f2", WIDTH, _HEADER.size).astype(np.float32)

    def patches(self) -> Patches:
        count = self._patch_count  # 0 for a view that was made without a model
        return Patches(patch_centres(self.aspect)[:count], self._descriptors(HEAD_BYTES, count, PATCH_DIMENSIONS))

    def keypoints(self) -> Keypoints:
        start = HEAD_BYTES + self._patch_count * PATCH_DIMENSIONS // 2
        shapes = np.frombuffer(self._data, _SHAPE, self._keypoint_count, start)
        return Keypoints(
            np.divide(shapes["point"], _POINT_STEPS, dtype=np.float32),
            np.exp2(shapes["size"] / _SIZE_STEPS + np.log2(_SMALLEST_SIZE), dtype=np.float32),
            np.divide(shapes["angle"], _ANGLE_STEPS, dtype=np.float32),
            self._descriptors(start + shapes.nbytes, self._keypoint_count, KEYPOINT_DIMENSIONS),
        )

    def sketch(self) -> Sketch:
        values = np.frombuffer(self._data[-(SKETCH_SIDE**2) - 2 :], np.uint8)
        return Sketch(values[:-2].reshape(SKETCH_SIDE, SKETCH_SIDE), values[-2:])

    def _descriptors(self, start: int, count: int, dimensions: int) -> Floats:
        codes = np.frombuffer(self._data, np.uint8, count * dimensions // 2, start)
        return unit(_NIBBLES.take(codes, axis=0).reshape(count, dimensions))


def _quantise(vectors: Floats) -> NDArray[np.uint8]:
    """Unit vectors whose dimensions have equal spread, to 16 levels a third of a standard deviation apart."""
    levels = np.floor(vectors * (3 * vectors.shape[1] ** 0.5) + 8).clip(0, 15).astype(np.uint8)
    return np.asarray(levels[:, ::2] << 4 | levels[:, 1::2], np.uint8)
