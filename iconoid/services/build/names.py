"""Gives each discovered landmark its photos, lasting id, name and position, and records it."""

from collections import defaultdict
from typing import Any

import numpy as np

from iconoid.catalog.builds import last_known_photos, replace_findings
from iconoid.catalog.database import Record, new_id
from iconoid.catalog.photos import owner_of, photos_by_number, position_of
from iconoid.discovery.identity import carry_ids
from iconoid.naming.location import locate
from iconoid.naming.names import name_landmarks
from iconoid.naming.options import NameOptions
from iconoid.naming.photos import TaggedPhoto
from iconoid.services.build.state import Discovered, Nodes, load_discovered, load_nodes
from iconoid.services.stages import Assignment, Result
from iconoid.sources.claims import EMBEDDED, STATED, claim_of
from iconoid.vision.tiles import Tile

_TilesByNode = dict[int, list[tuple[int, Tile]]]  # with each tile's photo


def name_and_record(assignment: Assignment) -> Result:
    nodes, discovered, build = load_nodes(assignment), load_discovered(assignment), assignment.subject
    tiles: _TilesByNode = defaultdict(list)
    first_node: dict[int, int] = {}
    for photo, node, box in nodes.photos.tolist():
        tiles[node].append((photo, Tile(tuple(box.tolist()))))
        first_node.setdefault(photo, node)
    numbers = list(first_node)
    with assignment.installation.database.read() as connection:
        rows = photos_by_number(connection, numbers)
        known = last_known_photos(connection, assignment.collection)
    tagged = {number: _tagged(rows[number], node) for number, node in first_node.items()}
    shown = [_photos_of(landmark, nodes, tiles) for landmark in discovered]
    place = {number: index for index, number in enumerate(numbers)}
    namings = name_landmarks(list(tagged.values()), [[place[n] for n in photos] for photos in shown], NameOptions())
    identities = carry_ids(known, [set(photos) for photos in shown])

    findings, members = [], []
    for rank, (landmark, photos, naming, identity) in enumerate(
        zip(discovered, shown, namings, identities, strict=True)
    ):
        common = {"collection": assignment.collection, "build": build, "landmark": identity.id or new_id("lm")}
        members += [common | {"photo": photo} | values for photo, values in photos.items()]
        location = locate(tagged[photo] for photo in photos)
        clusters = [
            list(dict.fromkeys(photo for node in cluster for photo, _ in tiles[node] if photo in photos))
            for cluster in landmark.clusters
        ]
        findings.append(
            common
            | {"rank": rank, "absorbed": identity.absorbed, "photos": len(photos)}
            | {"iconoids": [(cluster[0], cluster) for cluster in clusters if cluster]}
            | {"name": naming.name, "tags": naming.tags, "name_sources": [numbers[n] for n in naming.sources]}
            | (location.position._asdict() if location else {"latitude": None, "longitude": None})
            | {"radius": location.radius if location else None}
        )
    return Result(record=lambda connection: replace_findings(connection, build, findings, members))


def _tagged(row: Record, node: int) -> TaggedPhoto:
    typed = {tag for source in (STATED, EMBEDDED) for tag in claim_of(row.claims, source).tags}
    folders = tuple(tag for tag in row.tags if tag not in typed)
    # Without an owner a photo counts alone, but its copies do not count again.
    return TaggedPhoto(owner_of(row) or node, node, row.title, tuple(row.tags), position_of(row), folders=folders)


def _photos_of(landmark: Discovered, nodes: Nodes, tiles: _TilesByNode) -> dict[int, dict[str, Any]]:
    """Best overlap first. A panorama counts by its best tile."""
    photos: dict[int, dict[str, Any]] = {}
    for node, region, overlap in sorted(landmark.members, key=lambda member: -member[2]):
        for photo, tile in tiles[node]:
            box = tile.to_picture(np.array(region), float(nodes.aspects[node])).clip(0, 1)
            photos.setdefault(photo, {"overlap": round(overlap, 4), "box": box.round(4).tolist()})
    return photos
