"""Learns to tell from a picture's embedding how many quarter turns set it upright.

python -m training.orientation PHOTOS
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score

from benchmarks.labels import Labelled, read_labels
from iconoid.vision.features import Floats, PixelView
from iconoid.vision.tiles import Tile
from training.fitting import load_model, on_all_cores, read_pixels, ship


def main(folder: Path) -> None:
    model, photos = load_model(), read_labels(folder, "collection")

    def embed(photo: Labelled) -> list[Floats]:
        pixels = read_pixels(photo.path)
        return [PixelView(Tile(turns=-turns).cut(pixels), model).embedding for turns in range(4)]

    embeddings = np.vstack(on_all_cores(embed, photos))
    photo, turns = np.divmod(np.arange(len(embeddings)), 4)
    classifier = LogisticRegression(C=300, class_weight={0: 2}, max_iter=2000)  # most queries are upright
    held_out = cross_val_score(classifier, embeddings, turns, groups=photo, cv=GroupKFold(5))
    print(f"right on held-out photos: {held_out.mean():.1%}")
    classifier.fit(embeddings, turns)
    ship("orientation", np.column_stack([classifier.intercept_, classifier.coef_]).astype(np.float16))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
