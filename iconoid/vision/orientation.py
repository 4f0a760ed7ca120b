"""Tells a picture on its side from an upright one. Apps often strip the orientation tag without applying it."""

import numpy as np

from iconoid.vision.features import Floats
from iconoid.vision.parameters import learned


def turns_to_upright(embedding: Floats) -> int:
    """Quarter turns anticlockwise, by a linear classifier (training/orientation.py)."""
    weights = learned("orientation")
    return int(np.argmax(weights[:, 1:] @ embedding + weights[:, 0]))
