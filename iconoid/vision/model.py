"""Runs the network: one picture in, its embedding and patch tokens out."""

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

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

    def tokens(self, pixels: NDArray[np.uint8], rows: int, columns: int) -> NDArray[np.float32]:
        """(h, w, 3) RGB gives (1 + rows × columns, WIDTH): the CLS token, then the patches by row.

        One picture at a time: with dynamic quantisation, a result would depend on the rest of its batch.
        """
        scaled = cv2.resize(pixels, (columns * PATCH, rows * PATCH), interpolation=cv2.INTER_AREA)
        inputs = {
            "pixels": scaled.reshape(rows, PATCH, columns, PATCH * 3),
            "row_weights": _bicubic_weights(rows),
            "column_weights": _bicubic_weights(columns),
        }
        return np.asarray(self._session.run(None, inputs)[0])


def _bicubic_weights(count: int) -> NDArray[np.float32]:
    """The (count, TRAINING_GRID) matrix that resamples one axis of the position embeddings."""
    identity = np.eye(TRAINING_GRID, dtype=np.float32)
    return np.asarray(cv2.resize(identity, (TRAINING_GRID, count), interpolation=cv2.INTER_CUBIC), np.float32)
