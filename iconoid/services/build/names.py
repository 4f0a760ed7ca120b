"""Gives each discovered landmark its photos, lasting id, name and position, and records it."""

from collections import defaultdict
from typing import Any

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.builds import count_owners, last_known_photos, replace_findings, update_build
from iconoid.catalog.database import Record, new_id
from iconoid.catalog.findings import member_of
from iconoid.catalog.photos import owner_of, photos_by_number, position_of
from iconoid.catalog.portraits import Sources, portrait_of
from iconoid.discovery.identity import carry_ids
from iconoid.naming.names import Suggestion, name_landmarks
from iconoid.naming.options import NameOptions
from iconoid.naming.photos import TaggedPhoto
from iconoid.services.build.state import Discovered, Nodes, load_discovered, load_embeddings, load_nodes
from iconoid.services.stages import Assignment, Result
from iconoid.sources.claims import folder_tags
from iconoid.vision.features import Floats
from iconoid.vision.tiles import Tile

_TilesByNode = dict[int, list[tuple[int, Tile]]]  # with each tile's photo


def name_and_record(assignment: Assignment) -> Result:
    nodes, discovered, build = load_nodes(assignment), load_discovered(assignment), assignment.subject
    with assignment.installation.database.read() as connection:
        rows = photos_by_number(connection, np.unique(nodes.photos["photo"]).tolist())
        known = last_known_photos(connection, assignment.collection)
        owners = count_owners(connection, assignment.collection)
    tiles: _TilesByNode = defaultdict(list)
    first_node: dict[int, int] = {}
    for photo, node, box in nodes.photos.tolist():
        if photo in rows and not rows[photo].private:  # it may have been withdrawn since the build began
            tiles[node].append((photo, Tile(tuple(box.tolist()))))
            first_node.setdefault(photo, node)
    numbers = list(first_node)
    place = {number: index for index, number in enumerate(numbers)}
    tagged = [tagged_photo(rows[number], node) for number, node in first_node.items()]
    embeddings = load_embeddings(assignment)
    shown = [_photos_of(landmark, nodes, tiles, _homes(landmark, embeddings)) for landmark in discovered]
    namings = name_landmarks(tagged, [[place[number] for number in photos] for photos in shown], NameOptions())
    identities = carry_ids(known, [set(photos) for photos in shown])

    def by_number(suggestions: list[Suggestion]) -> list[Suggestion]:
        return [each._replace(sources=[numbers[source] for source in each.sources]) for each in suggestions]

    findings, members = [], []
    for rank, (landmark, photos, naming, identity) in enumerate(
        zip(discovered, shown, namings, identities, strict=True)
    ):
        common = {"collection": assignment.collection, "build": build, "landmark": identity.id or new_id("lm")}
        members += [common | {"photo": photo, "picture": rows[photo].picture} | photos[photo] for photo in photos]
        clusters = [
            list(dict.fromkeys(photo for node in cluster.tolist() for photo, _ in tiles[node] if photo in photos))
            for cluster in landmark.clusters
        ]
        sources = Sources(clusters, by_number(naming.suggestions), by_number(naming.annotations), naming.doubtful)
        own = [member_of(photo, rows[photo], rank, each["cluster"], each["overlap"]) for photo, each in photos.items()]
        found = {"rank": rank, "absorbed": identity.absorbed, "photos": len(photos), "sources": sources}
        findings.append(common | found | {"portrait": vars(portrait_of(own, {rank: sources}))})

    def record(connection: Connection) -> None:
        replace_findings(connection, build, findings, members)
        update_build(connection, build, owners=owners, scrubbed=len(members))

    return Result(record=record)


def tagged_photo(row: Record, node: int) -> TaggedPhoto:
    # Without an owner a photo counts alone, but its copies do not count again.
    owner, folders = owner_of(row) or node, folder_tags(row.claims)
    return TaggedPhoto(owner, node, row.title, tuple(row.tags), position_of(row), row.description, folders)


def _photos_of(
    landmark: Discovered, nodes: Nodes, tiles: _TilesByNode, homes: dict[int, int]
) -> dict[int, dict[str, Any]]:
    """Best overlap first. A panorama counts by its best tile."""
    photos: dict[int, dict[str, Any]] = {}
    for node, region, overlap in sorted(landmark.members.tolist(), key=lambda member: -member[2]):
        for photo, tile in tiles[node]:
            box = tile.to_picture(region.astype(float), float(nodes.aspects[node])).clip(0, 1).round(4).tolist()
            cluster = homes.get(node) if overlap else None
            photos.setdefault(photo, {"overlap": round(overlap, 4), "box": box, "cluster": cluster})
    return photos


def _homes(landmark: Discovered, embeddings: Floats) -> dict[int, int]:
    """Clusters overlap. Of those that hold a node, its home is the one whose Iconoid looks most like it."""
    nodes = np.concatenate(landmark.clusters)
    numbers = np.repeat(np.arange(len(landmark.clusters)), [len(cluster) for cluster in landmark.clusters])
    likenesses = np.concatenate([embeddings[cluster] @ embeddings[cluster[0]] for cluster in landmark.clusters])
    order = np.argsort(likenesses, kind="stable")  # the best one last
    return dict(zip(nodes[order].tolist(), numbers[order].tolist(), strict=True))
