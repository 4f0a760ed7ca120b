"""What the position of a query says about each landmark."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from iconoid.geo import Position, metres_between


@dataclass(frozen=True)
class ProximityOptions:
    near: float = 300  # metres beyond where a landmark's photos were taken
    far: float = 5000  # towers and hills are seen from across a city
    advantage: float = 0.7  # log-odds gained when near; it fades to nothing when far


def proximity_odds(
    positions: NDArray[np.float64],
    radii: NDArray[np.float64],
    position: Position,
    accuracy: float,
    options: ProximityOptions,
) -> NDArray[np.float64]:
    """Log-odds to add for each landmark: -inf if it is ruled out, and 0 if its position is NaN."""
    # Phones report the radius that holds two fixes in three, and so does a landmark.
    beyond = metres_between(positions, position) - 3 * (accuracy + radii)
    fading = np.interp(np.log(np.maximum(beyond, 1)), np.log([options.near, options.far]), [1, 0])
    sharp = min(1.0, options.near / max(accuracy, 1))  # a vague fix is near everything
    return np.where(beyond > options.far, -np.inf, np.nan_to_num(fading * sharp * options.advantage))
