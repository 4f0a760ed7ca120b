"""Match-growing on a lattice, compiled (Chokushi, Tanaka and Ando, appendix A).

A region is a set of nodes of the first picture's lattice, each with an affine map of its own into the second picture.
A node adds 1 - S/S° - D/D° to the log-likelihood. S is its distance from where its neighbours in the region put it,
and D the distance of its two patches in normalised RGB. As the paper prints them, the terms would favour the empty
region and punish a perfect lattice. Everything is in pixels.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]

_SIDE, _PITCH = 7, 2.5  # samples along a patch's side, and pixels between them
_NOISE = 3.0  # of 255; a patch with no more contrast than this, such as sky, is like no other
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class GrowthOptions(NamedTuple):
    spacing: int = 12  # of the lattice
    omega: float = 0.5  # the chance that a move starts a region, and does not expand one
    lattice_scale: float = 16.0  # S°
    colour_scale: float = 0.5  # D°, where D is 0 for equal patches and 1 for unrelated ones
    hopeless: float = 0.85  # a node whose first place has a larger D is not searched for a better one
    adaptation: float = 0.3  # the share of a node's displacement that its affine map takes up


@njit(cache=True, nogil=True)
def _patch(pixels: Array, affine: Array, out: Array) -> bool:
    """Sample around affine[:, 2], and normalise for brightness and contrast. False if it leaves the picture."""
    for k in range(_SIDE * _SIDE):
        u, v = (k % _SIDE - _SIDE // 2) * _PITCH, (k // _SIDE - _SIDE // 2) * _PITCH
        x = affine[0, 0] * u + affine[0, 1] * v + affine[0, 2] - 0.5
        y = affine[1, 0] * u + affine[1, 1] * v + affine[1, 2] - 0.5
        if not (0 <= x < pixels.shape[1] - 1 and 0 <= y < pixels.shape[0] - 1):
            return False
        i, j = int(y), int(x)
        for c in range(3):
            above = pixels[i, j, c] * (j + 1 - x) + pixels[i, j + 1, c] * (x - j)
            below = pixels[i + 1, j, c] * (j + 1 - x) + pixels[i + 1, j + 1, c] * (x - j)
            out[c, k] = above * (i + 1 - y) + below * (y - i)
    squares = out.size * _NOISE**2
    for c in range(3):
        mean = out[c].mean()
        for k in range(_SIDE * _SIDE):
            out[c, k] -= mean
            squares += out[c, k] ** 2
    out /= squares**0.5
    return True


@njit(cache=True, nogil=True)
def _distance(wanted: Array, pixels: Array, affine: Array, spare: Array) -> float:
    if not _patch(pixels, affine, spare):
        return np.inf
    distance = 1.0
    for c in range(3):
        for k in range(_SIDE * _SIDE):
            distance -= wanted[c, k] * spare[c, k]
    return distance


@njit(cache=True, nogil=True)
def _settle(wanted: Array, pixels: Array, affine: Array, spare: Array, options: GrowthOptions) -> float:
    """Move a node, in place, to the likeliest place nearby. Gives what it would add to the log-likelihood."""
    distance = _distance(wanted, pixels, affine, spare)
    if distance > options.hopeless:
        return 0.0
    gain, x, y, turn, failures = 1 - distance / options.colour_scale, 0, 0, 0, 0
    while failures < len(_STEPS):
        dx, dy = _STEPS[turn]
        _shift(affine, dx, dy)
        tried = 1 - np.hypot(x + dx, y + dy) / options.lattice_scale
        tried -= _distance(wanted, pixels, affine, spare) / options.colour_scale
        if tried > gain:
            gain, x, y, failures = tried, x + dx, y + dy, 0
        else:
            _shift(affine, -dx, -dy)
            turn, failures = (turn + 1) % len(_STEPS), failures + 1
    return float(gain)


@njit(cache=True, nogil=True)
def _shift(affine: Array, dx: float, dy: float) -> None:
    """By a distance in the first picture."""
    for axis in range(2):
        affine[axis, 2] += affine[axis, 0] * dx + affine[axis, 1] * dy


@njit(cache=True, nogil=True)
def _predict(gains: Array, maps: Array, row: int, column: int, spacing: float, out: Array) -> None:
    """The map that would keep a region a perfect lattice: the mean of what the node's neighbours in it say."""
    out.fill(0)
    count = 0
    for dx, dy in _STEPS:
        if gains[row - dy, column - dx] > 0:
            neighbour, count = maps[row - dy, column - dx], count + 1
            out += neighbour
            for axis in range(2):
                out[axis, 2] += spacing * (neighbour[axis, 0] * dx + neighbour[axis, 1] * dy)
    out /= count


@njit(cache=True, nogil=True)
def _holder(gains: Array, maps: Array, row: int, column: int, affine: Array, spacing: float) -> int:
    """The region that already puts this node at that place, or -1."""
    for region in range(len(gains)):
        if gains[region, row, column] > 0:
            held = maps[region, row, column]
            if np.hypot(held[0, 2] - affine[0, 2], held[1, 2] - affine[1, 2]) < spacing / 3:
                return region
    return -1


@njit(cache=True, nogil=True)
def _merge(gains: Array, maps: Array, merged: Array, region: int, into: int) -> None:
    for row in range(gains.shape[1]):
        for column in range(gains.shape[2]):
            if gains[region, row, column] > gains[into, row, column]:
                gains[into, row, column] = gains[region, row, column]
                for k in range(6):
                    maps[into, row, column, k // 3, k % 3] = maps[region, row, column, k // 3, k % 3]
            gains[region, row, column] = 0
    for seed in range(len(merged)):
        if merged[seed] == region:
            merged[seed] = into


@njit(cache=True, nogil=True)
def grow(first: Array, second: Array, seeds: Array, options: GrowthOptions) -> tuple[Array, Array]:
    """`seeds` is (n, 2, 4): each one's affine map around a point, with that point as a fourth column.

    Gives each region's gain at each node, (n, rows, columns), and the nodes' places in the second picture. A gain of 0
    is outside the region. Nodes lie at whole multiples of the spacing. No move shrinks a region, and two merge where
    they meet and agree.
    """
    np.random.seed(0)  # of this thread's compiled code alone
    spacing, count = options.spacing, len(seeds)
    rows, columns = int(first.shape[0] / spacing) + 3, int(first.shape[1] / spacing) + 3  # with a margin of nodes
    gains, maps, merged = np.zeros((count, rows, columns)), np.empty((count, rows, columns, 2, 3)), np.arange(count)
    here, there = np.zeros((2, 3)), np.empty((2, 3))
    wanted, spare = np.empty((3, _SIDE * _SIDE)), np.empty((3, _SIDE * _SIDE))
    here[0, 0] = here[1, 1] = 1
    frontier, started = [(0, 0, 0, 0, 0)][:0], 0  # region, row, column, and the step that led there

    while frontier or started < count:
        if started < count and (not frontier or np.random.random() < options.omega):
            region, seed, dx, dy, started = started, seeds[started], 0, 0, started + 1
            row, column = round(seed[1, 3] / spacing), round(seed[0, 3] / spacing)
            for k in range(6):
                there[k // 3, k % 3] = seed[k // 3, k % 3]
            _shift(there, column * spacing - seed[0, 3], row * spacing - seed[1, 3])
        else:
            pick = np.random.randint(len(frontier))
            frontier[pick], frontier[-1] = frontier[-1], frontier[pick]
            region, row, column, dx, dy = frontier.pop()
            region = merged[region]
            if gains[region, row, column] > 0:
                continue
            _predict(gains[region], maps[region], row, column, spacing, there)
        holder = _holder(gains, maps, row, column, there, spacing)
        if holder >= 0:
            _merge(gains, maps, merged, region, holder)
            continue
        here[0, 2], here[1, 2], expected = column * spacing, row * spacing, (there[0, 2], there[1, 2])
        gain = _settle(wanted, second, there, spare, options) if _patch(first, here, wanted) else 0.0
        if gain > 0:
            gains[region, row, column] = gain
            for axis in range(2):
                bend = options.adaptation * (there[axis, 2] - expected[axis]) / spacing
                node = maps[region, row, column, axis]
                node[0], node[1], node[2] = there[axis, 0] + bend * dx, there[axis, 1] + bend * dy, there[axis, 2]
            for dx, dy in _STEPS:  # a patch fits around this node, so its neighbours are on the lattice
                frontier.append((region, row + dy, column + dx, dx, dy))
    return gains, maps[..., 2]
