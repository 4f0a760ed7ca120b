"""Geographic bins, which keep photos that were taken far apart from being compared (Weyand 2016, §3.3.1)."""

import numpy as np
from numpy.typing import NDArray

from iconoid.geo import EARTH_RADIUS
from iconoid.retrieval.neighbours import Rows, Search, grouped
from iconoid.vision.features import Floats

Bins = NDArray[np.int64]  # (photos, 4) each photo's cell in each grid; -1 without a position


def bins_of(positions: NDArray[np.float64], metres: float) -> Bins:
    """`positions` is (photos, 2) degrees, or NaN.

    The grids are half a cell apart, so photos that near to each other always share a bin.
    """
    latitude, longitude = np.radians(np.nan_to_num(positions)).T
    cells, bins = EARTH_RADIUS / metres, []  # to a radian
    for north, east in (0, 0), (0, 0.5), (0.5, 0), (0.5, 0.5):
        row = np.floor(latitude * cells + north)
        columns = np.maximum(1, np.floor(2 * np.pi * cells * np.cos((row + 0.5 - north) / cells)))  # round the Earth
        column = np.floor(longitude / (2 * np.pi) * columns + east) % columns
        bins.append(np.unique(row.astype(np.int64) * 2**32 + column.astype(np.int64), return_inverse=True)[1])
    return np.where(np.isnan(positions[:, :1]), -1, np.stack(bins, axis=1))


def may_meet(bins: Bins, first: int, second: int) -> bool:
    """A photo without a position may have been taken anywhere."""
    return bool(min(bins[first, 0], bins[second, 0]) < 0 or (bins[first] == bins[second]).any())


def nearest_in_bins(search: Search, bins: Bins, depth: int) -> Rows:
    """(photos, depth): each photo's nearest among those of its bins. One without a position searches them all."""
    scores, rows = np.zeros((len(bins), depth), np.float32), np.full((len(bins), depth), -1)
    if len(unplaced := np.flatnonzero(bins[:, 0] < 0)):
        rows[unplaced] = search(unplaced, np.arange(len(bins)), depth)[1]
    for grid in bins.T:
        for photos in grouped(grid, grid.max(initial=-1) + 1):
            if len(photos) > 1:
                more_scores, more_rows = search(photos, photos, depth)
                both = np.hstack([scores[photos], more_scores]), np.hstack([rows[photos], more_rows])
                scores[photos], rows[photos] = _best(*both, depth)
    return rows


def _best(scores: Floats, rows: Rows, depth: int) -> tuple[Floats, Rows]:
    """Each photo once, though several bins gave it."""
    line, order = np.arange(len(rows))[:, None], rows.argsort(axis=1, kind="stable")
    scores, rows = scores[line, order], rows[line, order]
    rows[np.diff(rows, axis=1, prepend=-1) == 0] = -1
    order = np.where(rows < 0, np.inf, -scores).argsort(axis=1, kind="stable")[:, :depth]
    return scores[line, order], rows[line, order]
