"""Gives each node of each dendrogram its lasting id, and each detail the name that its photos' tags offer."""

from collections.abc import Iterator

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.database import new_id
from iconoid.catalog.details import dendrograms_of, known_details, record_ids, record_tags
from iconoid.catalog.photos import photos_by_number
from iconoid.discovery.dendrogram import NODE, PLACED_PHOTO, subtree
from iconoid.discovery.graph import Array
from iconoid.discovery.identity import carry_ids
from iconoid.naming.details import name_detail
from iconoid.naming.usage import Usage
from iconoid.services.build.hierarchy import SHARES
from iconoid.services.build.names import tagged_photo
from iconoid.services.build.shares import discard_shares
from iconoid.services.stages import Assignment, Result

ANCHORS = 32  # photos by which a node is known again
VOTERS = 60  # photos of a node whose tags are read


def identify_details(assignment: Assignment) -> Result:
    discard_shares(assignment, SHARES)
    collection, build = assignment.collection, assignment.subject
    with assignment.installation.database.read() as connection:
        rows, known = dendrograms_of(connection, build), known_details(connection, collection)
    found = [(np.frombuffer(row.nodes, NODE), np.frombuffer(row.placements, PLACED_PHOTO)) for row in rows]
    framers = [
        placed["photo"][(placed["node"] == node) & (placed["fit"] > 0)].tolist()
        for nodes, placed in found
        for node in range(len(nodes))
    ]
    identities = carry_ids({each: set(photos) for each, photos in known.items()}, list(map(set, framers)))
    lasting = [[identity.id or new_id("dt"), *identity.absorbed] for identity in identities]
    anchors = {own[0]: sorted(photos[:ANCHORS]) for own, photos in zip(lasting, framers, strict=True)}

    ids, tags, start = {}, [], 0
    for row, (nodes, placed) in zip(rows, found, strict=True):
        ids[row.number] = lasting[start : (start := start + len(nodes))]
        for node, name, photo in _mined_names(assignment, nodes, placed) if row.details else ():
            detail = ids[row.number][node][0]
            tags.append({"collection": collection, "build": build, "detail": detail, "photo": photo, "name": name})

    def record(connection: Connection) -> None:
        record_ids(connection, collection, ids, {each: own for each, own in anchors.items() if own != known.get(each)})
        record_tags(connection, tags)

    return Result(record=record)


def _mined_names(assignment: Assignment, nodes: Array, placed: Array) -> Iterator[tuple[int, str, int]]:
    """A node, its name, and a photo that carries it."""
    placed = np.concatenate([placed[placed["node"] == node][:VOTERS] for node in range(len(nodes))])
    with assignment.installation.database.read() as connection:
        rows = photos_by_number(connection, placed["photo"].tolist())
    placed = placed[np.isin(placed["photo"], list(rows))]
    usage = Usage([tagged_photo(rows[photo], view) for photo, view in placed[["photo", "view"]].tolist()])
    for node in np.flatnonzero(nodes["within"]).tolist():
        own, others = (placed["node"] == node) & (placed["fit"] > 0), ~subtree(nodes, node)[placed["node"]]
        if named := name_detail(usage, np.flatnonzero(own).tolist(), np.flatnonzero(others).tolist()):
            yield from ((node, named[0], photo) for photo in placed["photo"][named[1]].tolist())
