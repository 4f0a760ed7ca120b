"""Convex polygons under homographies, compiled. A polygon is the first `count` rows of a (ROOM, 2) array.

numba's cache of a caller does not notice changes here: after one, touch propagation.py.
"""

import numpy as np
from numba import njit

from iconoid.discovery.graph import Array

CORNERS = 24  # kept of a polygon; a long path of slightly turned photos would add some at every step
ROOM = CORNERS * 3 // 2  # a cut adds one corner, but with rounding it can cross every side

# For functions that allocate nothing. Counting references to their arrays would take most of their time.
kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)


@kernel
def _drop_corner(polygon: Array, count: int) -> int:
    """Remove, in place, the corner that holds the least area."""
    flattest, least = 0, np.inf
    for k in range(count):
        before, after, x, y = (k + count - 1) % count, (k + 1) % count, polygon[k, 0], polygon[k, 1]
        twice = (polygon[before, 0] - x) * (polygon[after, 1] - y) - (polygon[before, 1] - y) * (polygon[after, 0] - x)
        if abs(twice) < least:
            flattest, least = k, abs(twice)
    for k in range(flattest + 1, count):
        polygon[k - 1, 0], polygon[k - 1, 1] = polygon[k, 0], polygon[k, 1]
    return count - 1


@kernel
def _cut(polygon: Array, count: int, a: float, b: float, c: float, spare: Array) -> int:
    """Keep, in place, the part where ax + by + c >= 0."""
    whole = True
    for k in range(count):
        whole &= a * polygon[k, 0] + b * polygon[k, 1] + c >= 0
    if whole:
        return count
    kept = 0
    for k in range(count):
        last = k - 1 if k else count - 1
        x0, y0, x1, y1 = polygon[last, 0], polygon[last, 1], polygon[k, 0], polygon[k, 1]
        before, here = a * x0 + b * y0 + c, a * x1 + b * y1 + c
        if (before >= 0) != (here >= 0):
            t = before / (before - here)
            spare[kept, 0], spare[kept, 1] = x0 + t * (x1 - x0), y0 + t * (y1 - y0)
            kept += 1
        if here >= 0:
            spare[kept, 0], spare[kept, 1] = x1, y1
            kept += 1
    while kept > CORNERS:
        kept = _drop_corner(spare, kept)
    for k in range(kept):
        polygon[k, 0], polygon[k, 1] = spare[k, 0], spare[k, 1]
    return kept


@kernel
def clip(polygon: Array, count: int, h: Array, box: Array, spare: Array) -> int:
    """Keep the part that `h` maps into `box`."""
    for side in range(4):
        axis, sign, limit = side % 2, 1.0 if side < 2 else -1.0, box[side]
        a, b, c = h[axis, 0] - limit * h[2, 0], h[axis, 1] - limit * h[2, 1], h[axis, 2] - limit * h[2, 2]
        count = _cut(polygon, count, sign * a, sign * b, sign * c, spare)
    return count


@kernel
def chain(step: Array, backwards: bool, so_far: Array, out: Array) -> None:
    """out = step · so_far, or step⁻¹ · so_far, up to a positive factor."""
    sign = 1.0
    if backwards:
        determinant = 0.0
        for k in range(3):
            determinant += step[0, k] * (step[1, k - 2] * step[2, k - 1] - step[1, k - 1] * step[2, k - 2])
        sign = 1.0 / determinant if determinant else 0.0
    for row in range(3):
        out[row, 0] = out[row, 1] = out[row, 2] = 0.0
        for k in range(3):
            factor = np.float64(step[row, k])
            if backwards:  # a cofactor
                factor = sign * (
                    step[k - 2, row - 2] * step[k - 1, row - 1] - step[k - 2, row - 1] * step[k - 1, row - 2]
                )
            for column in range(3):
                out[row, column] += factor * so_far[k, column]


@kernel
def project(polygon: Array, count: int, h: Array, out: Array) -> None:
    for k in range(count):
        x, y = polygon[k, 0], polygon[k, 1]
        depth = max(h[2, 0] * x + h[2, 1] * y + h[2, 2], 1e-300)
        out[k, 0] = (h[0, 0] * x + h[0, 1] * y + h[0, 2]) / depth
        out[k, 1] = (h[1, 0] * x + h[1, 1] * y + h[1, 2]) / depth


@kernel
def area(polygon: Array, count: int) -> float:
    twice = 0.0
    for k in range(count):
        before = k - 1 if k else count - 1
        twice += polygon[before, 0] * polygon[k, 1] - polygon[k, 0] * polygon[before, 1]
    return abs(twice) / 2


@kernel
def begin(frame: Array, polygon: Array, h: Array) -> int:
    for k in range(4):
        polygon[k, 0], polygon[k, 1] = frame[2 if 0 < k < 3 else 0], frame[3 if k > 1 else 1]
    for k in range(9):
        h[k // 3, k % 3] = 0.0 if k % 4 else 1.0
    return 4
