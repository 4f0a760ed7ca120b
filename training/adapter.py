"""Learns the linear maps that put the larger model's tokens in the terms of the smaller's. It needs no labels.

python -m training.adapter PHOTOS

Both models' features then have one size, and share every learned parameter but the scoring.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.linalg import orthogonal_procrustes

from benchmarks.labels import read_labels
from iconoid.vision.features import Floats, aspect_of, grid_of, unit
from iconoid.vision.model import WIDTH
from iconoid.vision.presets import BASE
from iconoid.vision.tiles import Tile
from training.fitting import load_model, on_all_cores, read_pixels, ship


def main(folder: Path) -> None:
    models, photos = (load_model(BASE), load_model()), read_labels(folder, "collection")

    def describe(number: int) -> list[Floats]:
        """Each model's embeddings and patches. Some photos are turned, so that the map keeps what tells them."""
        pixels = Tile(turns=number % 12 if number % 12 < 4 else 0).cut(read_pixels(photos[number].path))
        rows, columns = grid_of(aspect_of(pixels))
        patches, found = slice(1, 1 + rows * columns), []
        for model in models:
            tokens = unit(model.own_tokens(pixels, rows, columns, windowed=True))
            found += [np.delete(tokens, patches, axis=0), tokens[patches][number % 3 :: 3]]
        return found

    described = on_all_cores(describe, range(len(photos)))
    embeddings, patches, small_embeddings, small_patches = map(np.vstack, zip(*described, strict=True))
    # The larger model's cosines are its merit, so embeddings are only cut to their main axes and rotated.
    axes = np.linalg.eigh(embeddings.T @ embeddings)[1][:, -WIDTH:]
    rotated = axes @ orthogonal_procrustes(embeddings @ axes, small_embeddings)[0]
    regressed = np.linalg.solve(patches.T @ patches + np.eye(patches.shape[1]), patches.T @ small_patches)
    ship(f"{BASE.folder}adapter", np.stack([rotated, regressed]).astype(np.float16))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
