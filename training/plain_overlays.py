"""Trains the overlay detector for views that are made without a model, and tests it on the other half of the photos.

MARK_FONTS=FOLDER python -m training.plain_overlays PHOTOS
"""

import sys
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.hardships import as_jpeg
from benchmarks.marks.pairs import Photos, Shot
from iconoid.vision.overlays.screening import OverlayOptions
from iconoid.vision.overlays.trees import log_odds
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.picture import decode
from iconoid.vision.plain import PlainView
from iconoid.vision.tiles import WORKING_AREA
from training.fitting import load_model, ship
from training.overlays import Sample, fit, pairs_of, samples_of

TRAINING, TEST = (120, 50), (30, 10)  # styles and lookalikes
TREES = 150


class PlainPhotos(Photos):
    """The model only tells which photos show one scene."""

    def __init__(self, folder: Path) -> None:
        self._sorted = False
        super().__init__(folder, load_model())
        self._sorted = True
        self._plain = [self.shot(number, self._open(number)) for number in range(len(self._plain))]

    def shot(self, photo: int, picture: Image.Image) -> Shot:
        if not self._sorted:
            return super().shot(photo, picture)
        return Shot(photo, PackedView(pack(PlainView(decode(as_jpeg(picture), WORKING_AREA).pixels))))


def samples(photos: Photos, part: int, styles: int, lookalikes: int) -> list[Sample]:
    return list(chain.from_iterable(map(samples_of, pairs_of(photos, part, styles, lookalikes))))


def main(folder: Path) -> None:
    photos, options = PlainPhotos(folder), OverlayOptions()
    sides = [(side.joined(), each.on_overlay) for each in samples(photos, 0, *TRAINING) for side in each.sides]
    trees = fit(np.array([values for values, _ in sides]), [on_overlay for _, on_overlay in sides], TREES)
    ship("plain_overlays", trees)
    tested = [each for each in samples(photos, 1, *TEST) if each.first_round and each.found.strength >= 12]
    rejected = np.array(
        [min(log_odds(trees, side.joined()) for side in each.sides) > options.verdict for each in tested]
    )
    on_overlay = np.array([each.on_overlay for each in tested])
    for name, these in ("on overlays", on_overlay), ("on the scene", ~on_overlay):
        print(f"Of {these.sum()} matches {name}, it rejects {rejected[these].mean():.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
