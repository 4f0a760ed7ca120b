"""Both methods learn from a sample, so that only the assignment of points grows with their number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def sample_of(points: Array, count: int, rng: np.random.Generator) -> Array:
    """In their own order, which suits a mapped file."""
    return np.asarray(points[np.sort(rng.choice(len(points), min(count, len(points)), replace=False))])
