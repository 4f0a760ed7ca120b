"""Fixes which photos the build holds, and collapses copies and bursts into one node each."""

from collections import defaultdict

import numpy as np

from iconoid.catalog.features import stored_views
from iconoid.catalog.photos import owner_of, public_photos
from iconoid.discovery.duplicates import DuplicateOptions, find_originals
from iconoid.services.build.state import EMBEDDINGS, NODES, PHOTO_TILE, Nodes, options_of, save_arrays
from iconoid.services.engines import engine_of
from iconoid.services.feature_store import FeatureStore
from iconoid.services.stages import Assignment, Result
from iconoid.vision.matching import MatchOptions
from iconoid.vision.overlays.screening import NO_FILTER, OverlayOptions


def collapse_duplicates(assignment: Assignment) -> Result:
    fingerprint = engine_of(assignment).fingerprint()
    with assignment.installation.database.read() as connection:
        photos = public_photos(connection, assignment.collection)
        stored = stored_views(connection, assignment.collection, fingerprint)
    first_photo = {photo.picture: photo for photo in reversed(photos)}
    views = [view for view in stored if view.picture in first_photo]  # in the order of their pictures' digests
    numbers = [view.number for view in views]
    store = FeatureStore(assignment.installation, numbers)
    aspects, embeddings = store.heads(numbers)
    overlays = OverlayOptions() if options_of(assignment).overlay_filter else NO_FILTER
    originals = find_originals(
        embeddings, lambda row: store.view(numbers[row]), DuplicateOptions(), MatchOptions(), overlays
    )
    kept, node_of = np.unique(originals, return_inverse=True)

    tiles_of: dict[str, list[tuple[int, list[float]]]] = defaultdict(list)
    for view, node in zip(views, node_of.tolist(), strict=True):
        tiles_of[view.picture].append((node, view.box))
    tiles = [(photo.number, node, box) for photo in photos for node, box in tiles_of[photo.picture]]
    takers = {(node, owner_of(photo) or photo.picture) for photo in photos for node, _ in tiles_of[photo.picture]}
    pictures = [views[row].picture for row in kept]
    nodes = Nodes(
        np.array(numbers, np.int64)[kept],
        aspects[kept],
        np.unique(pictures, return_inverse=True)[1],
        np.unique([owner_of(first_photo[picture]) or picture for picture in pictures], return_inverse=True)[1],
        np.array(tiles, PHOTO_TILE),
        np.bincount([node for node, _ in takers], minlength=len(kept)),
    )
    save_arrays(assignment, EMBEDDINGS, {"embeddings": embeddings[kept].astype(np.float16)})  # as they are stored
    save_arrays(assignment, NODES, vars(nodes))
    return Result()
