"""Small learned arrays that ship with the package. The scripts in training/ make them."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).parent / "learned"


@cache
def learned(name: str) -> NDArray[np.float32]:
    return np.ascontiguousarray(np.load(FOLDER / f"{name}.npy"), np.float32)
