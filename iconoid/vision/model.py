"""Runs the network: one picture in, its embedding and patch tokens out."""

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from iconoid.vision.windows import attention_bias

PATCH, WIDTH = 14, 384  # pixels a patch, dimensions a token
TRAINING_GRID = 37  # patches a side
NETWORK_VERSION = 1  # raise it when network.py changes, so that cached networks and features are made again


class Model:
    """Safe to share between threads. Each call uses one core, since callers already run one a core."""

    def __init__(self, network: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])

    def tokens(self, pixels: NDArray[np.uint8], rows: int, columns: int, windowed: bool = False) -> NDArray[np.float32]:
        """(h, w, 3) RGB gives (tokens, WIDTH): the CLS token, the patches by row, and then any windows.

        One picture at a time: with dynamic quantisation, a result would depend on the rest of its batch.
        """
        scaled = resized(pixels, columns * PATCH, rows * PATCH)
        bias = attention_bias(rows, columns, windowed)
        inputs = {
            "pixels": scaled.reshape(rows, PATCH, columns, PATCH * 3),
            "row_weights": _bicubic_weights(rows),
            "column_weights": _bicubic_weights(columns),
            "windows": np.array([len(bias) - 1 - rows * columns, 1], np.int64),
            "bias": bias[None, None],
        }
        return np.asarray(self._session.run(None, inputs)[0])


def resized(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """OpenCV averages areas only when it shrinks. Asked to enlarge that way, it makes blocks."""
    shrinks = width * height <= pixels.shape[1] * pixels.shape[0]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)


def _bicubic_weights(count: int) -> NDArray[np.float32]:
    """The (count, TRAINING_GRID) matrix that resamples one axis of the position embeddings."""
    identity = np.eye(TRAINING_GRID, dtype=np.float32)
    return np.asarray(cv2.resize(identity, (TRAINING_GRID, count), interpolation=cv2.INTER_CUBIC), np.float32)
