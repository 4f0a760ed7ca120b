"""The published build's match graph, without the photos that have since been deleted or made private."""

from typing import NamedTuple

from iconoid.catalog.builds import get_build
from iconoid.catalog.database import Record
from iconoid.catalog.landmarks import Catalog
from iconoid.catalog.photos import photos_by_number
from iconoid.discovery.graph import MatchGraph
from iconoid.errors import NotBuilt
from iconoid.services.build.state import load_graph, load_nodes
from iconoid.services.installation import Installation
from iconoid.services.outdated import is_outdated
from iconoid.services.stages import Assignment


class Matches(NamedTuple):
    graph: MatchGraph
    photos: dict[int, list[Record]]  # by node, where any are left: the oldest, then its copies


def read_matches(installation: Installation, catalog: Catalog, among: set[int] | None = None) -> Matches:
    """`among` are the numbers of the photos that are wanted."""
    with installation.database.read() as connection:
        if is_outdated(get_build(connection, catalog.collection, catalog.build)):
            raise NotBuilt("the published build's match graph was made by another version: run `iconoid build`")
    build = Assignment(installation, catalog.collection, "", catalog.build, {}, None)
    try:
        tiles, graph = load_nodes(build).photos[["photo", "node"]].tolist(), load_graph(build)
    except FileNotFoundError:
        raise NotBuilt("the published build's match graph is missing from storage: run `iconoid build`") from None
    tiles = sorted(tile for tile in tiles if among is None or tile[0] in among)
    with installation.database.read() as connection:
        rows = photos_by_number(connection, [photo for photo, _ in tiles])
    photos: dict[int, list[Record]] = {}
    for photo, node in tiles:
        if photo in rows and not rows[photo].private:
            photos.setdefault(node, []).append(rows[photo])
    return Matches(graph, photos)
