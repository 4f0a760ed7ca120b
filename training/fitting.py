"""What the training scripts share."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from iconoid.services.model_files import network_file
from iconoid.settings import Settings
from iconoid.vision.features import Pixels
from iconoid.vision.model import Model
from iconoid.vision.parameters import FOLDER
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

T = TypeVar("T")


def load_model() -> Model:
    return Model(network_file(Settings()).read_bytes())


def read_pixels(path: Path) -> Pixels:
    return decode(path.read_bytes(), WORKING_AREA).pixels


def on_all_cores(work: Callable[[Any], T], items: Iterable[Any]) -> list[T]:
    with threadpool_limits(1), ThreadPoolExecutor(Settings().cores) as threads:
        return list(threads.map(work, items))


def ship(name: str, array: NDArray[Any]) -> None:
    np.save(FOLDER / f"{name}.npy", array)
    print(f"wrote {name}.npy: {array.shape}")
