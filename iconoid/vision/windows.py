"""Parts of a view that get an embedding of their own from the one pass of the model.

Each is one more CLS token, which attends only to the patches in its window, and which no other token attends to. It
costs as much as a patch does, and is much less swayed than the view's own by what lies outside the window.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

_UNSEEN = -1e4  # added before the softmax


def _spread(width: float, height: float, columns: int, rows: int) -> list[tuple[float, ...]]:
    lefts, tops = np.linspace(0, 1 - width, columns), np.linspace(0, 1 - height, rows)
    return [(left, top, left + width, top + height) for top in tops for left in lefts]


# Boxes, in shares of the view's sides. The first is the whole view, and the next four are its corners.
WINDOWS = np.array(
    [
        (0, 0, 1, 1),
        *sorted(_spread(1 / 2, 1 / 2, 3, 3), key=lambda box: 0.25 in box),
        *_spread(2 / 3, 2 / 3, 2, 2),
        *_spread(1 / 2, 1, 2, 1),
        *_spread(1, 1 / 2, 1, 2),
        *_spread(1 / 3, 1 / 3, 3, 3),
    ]
)
SEARCHED = 5  # windows that references are fetched for


@cache
def attention_bias(rows: int, columns: int, windowed: bool) -> NDArray[np.float32]:
    """(tokens, tokens), for the CLS token, the patches by row and, if `windowed`, all windows but the first."""
    row, column = np.divmod(np.arange(rows * columns), columns)
    centres = np.stack([(column + 0.5) / columns, (row + 0.5) / rows], axis=1)
    windows, usual = WINDOWS[1 : None if windowed else 1, None], 1 + rows * columns
    seen = np.eye(usual + len(windows), dtype=bool)
    seen[:usual, :usual] = True
    seen[usual:, 1:usual] = (np.abs(centres - centres.clip(windows[..., :2], windows[..., 2:])) < 1e-6).all(axis=2)
    return np.where(seen, 0, _UNSEEN).astype(np.float32)
