"""Learns what recognition's metric starts from, before it has seen a collection. It needs no labels.

python -m training.metric PHOTOS
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.hardships import Placement, harden
from benchmarks.labels import read_labels
from iconoid.vision.features import Floats, PixelView
from iconoid.vision.tiles import Tile
from iconoid.vision.windows import WINDOWS
from training.fitting import load_model, on_all_cores, read_pixels, ship

DIRECTIONS = 96  # of each covariance; shrinkage drowns the rest


def factor(differences: Floats) -> Floats:
    """(DIRECTIONS, width), whose product with itself is nearly their covariance."""
    _, spreads, axes = np.linalg.svd(differences / len(differences) ** 0.5, full_matrices=False)
    return (axes * spreads[:, None])[:DIRECTIONS]


def main(folder: Path) -> None:
    model, photos = load_model(), read_labels(folder, "collection")

    def embed(number: int) -> list[Floats]:
        """The photo's embedding; how a close-up's differs from it; and how a window's differs from its crop's."""
        pixels, rng = read_pixels(photos[number].path), np.random.default_rng(number)
        view, window = PixelView(pixels, model, windowed=True), rng.integers(1, len(WINDOWS))
        picture, placement = (
            Image.fromarray(pixels),
            Placement(*[rng.uniform(0.25, 0.5)] * 2, *rng.uniform(0.3, 0.7, 2)),
        )
        close_up = PixelView(np.asarray(harden(picture, picture, "detail", placement)), model)
        crop = PixelView(Tile(tuple(WINDOWS[window])).cut(pixels), model)
        return [view.embedding, close_up.embedding - view.embedding, view.windows[window] - crop.embedding]

    embeddings, *nuisances = np.array(on_all_cores(embed, range(len(photos)))).transpose(1, 0, 2)
    mean, nuisance = embeddings.mean(axis=0), np.vstack([each / np.linalg.norm(each) for each in nuisances])
    ship(
        "metric", np.vstack([mean, factor(embeddings - mean), factor(nuisance * len(photos) ** 0.5)]).astype(np.float16)
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
