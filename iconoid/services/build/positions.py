"""Where a build's nodes were taken, if it limits matching by that."""

import numpy as np

from iconoid.catalog.photos import photos_of
from iconoid.catalog.tables.photos import photos
from iconoid.retrieval.bins import Bins, bins_of
from iconoid.services.build.state import Nodes, options_of
from iconoid.services.stages import Assignment


def bins_of_nodes(assignment: Assignment, nodes: Nodes) -> Bins:
    """A node is where the oldest of its photos that has a position is. With bins off, none is anywhere."""
    positions, metres = np.full((len(nodes.views), 2), np.nan), options_of(assignment).bin_metres
    if metres:
        placed = photos_of(assignment.collection).where(photos.c.latitude.is_not(None)).order_by(photos.c.number)
        query = placed.with_only_columns(photos.c.number, photos.c.latitude, photos.c.longitude)
        with assignment.installation.database.read() as connection:
            rows = np.fromiter(map(tuple, connection.execute(query)), (np.float64, 3))
        tiles = np.sort(nodes.photos[np.isin(nodes.photos["photo"], rows[:, 0])], order="photo")
        located, oldest = np.unique(tiles["node"], return_index=True)
        positions[located] = rows[rows[:, 0].searchsorted(tiles["photo"][oldest]), 1:]
    return bins_of(positions, metres or 1)
