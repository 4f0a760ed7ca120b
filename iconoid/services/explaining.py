"""Why a landmark was named: the photos that the query matched, and where."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from iconoid.catalog.database import Record
from iconoid.catalog.photos import find_photo, photos_of
from iconoid.errors import InvalidInput, NotFound
from iconoid.recognition.candidates import Comparison
from iconoid.recognition.recognizer import Sighting
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.recognizing import Answers
from iconoid.services.records import Records
from iconoid.vision.drawing import Side, draw_correspondences
from iconoid.vision.features import Pixels
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

MOST_MATCHES = 4  # each takes the decoding of an original


class Match(NamedTuple):
    photo: Record
    cosine: float
    evidence: Literal["exact", "coarse", "embedding"]
    inliers: int
    drawing: bytes  # a JPEG, with the query on the left


def explain(installation: Installation, collection: str, data: bytes, answers: Answers) -> list[list[Match]]:
    """For each answer, its matches, strongest first."""
    pixels = decode(data, WORKING_AREA).pixels
    return [list(_matches(installation, collection, pixels, found.sighting)) for found in answers.found]


def _matches(installation: Installation, collection: str, pixels: Pixels, sighting: Sighting) -> Iterator[Match]:
    comparisons = sorted(sighting.candidate.evidence, key=_strength, reverse=True)[:MOST_MATCHES]
    store, photos = FeatureStore(installation, []), photos_of(collection)
    for each in comparisons:
        with suppress(NotFound, InvalidInput):  # deleted or damaged since the build
            picture, tile = store.tile(each.number)
            with installation.database.read() as connection:
                photo = find_photo(connection, photos.where(~photos.selected_columns.private), picture=picture)
            if not photo:
                continue
            found = each.exact or each.coarse
            theirs, ours = (found.first, found.second) if found else np.empty((2, 0, 2))
            query = Side(pixels, sighting.tile.points_to_picture(ours, sighting.aspect), sighting.box)
            reference = Side(
                decode(Records(installation, collection).original(photo), WORKING_AREA).pixels,
                tile.points_to_picture(theirs, each.view.aspect),
                tile.to_picture(each.region, each.view.aspect),
            )
            drawing = draw_correspondences(query, reference)
            yield Match(
                photo, each.cosine, "exact" if each.exact else "coarse" if found else "embedding", len(ours), drawing
            )


def _strength(each: Comparison) -> tuple[float, ...]:
    return *(found.strength if found else 0 for found in (each.exact, each.coarse)), each.cosine
