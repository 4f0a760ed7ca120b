"""Writes the index that queries search and, unless the build is a draft, makes it the one that answers."""

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.builds import finish_build, get_build, member_views, publish_build
from iconoid.catalog.collections import get_collection, note_new_answers
from iconoid.catalog.landmarks import read_catalog
from iconoid.catalog.photos import count_without_features
from iconoid.discovery.graph import Array
from iconoid.recognition.index import ORIGIN, REFERENCE, SPARE, Index
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.compaction import load_stand_ins
from iconoid.services.build.scoring import save_paths
from iconoid.services.build.state import INDEX, MEMBER, Nodes, load_discovered, load_embeddings, load_nodes, save
from iconoid.services.engines import engine_of
from iconoid.services.feature_store import PLACES, FeatureStore
from iconoid.services.stages import Assignment, Result


def index_and_publish(assignment: Assignment) -> Result:
    nodes, collection = load_nodes(assignment), assignment.collection
    with assignment.installation.database.read() as connection:
        build = get_build(connection, collection, assignment.subject)
        own_views = member_views(connection, build)
        landmarks = read_catalog(connection, get_collection(connection, collection), build).landmarks
        left_out = count_without_features(connection, collection, build.fingerprint)
    index, pictures = _index(assignment, nodes, np.array(own_views, np.int64).reshape(-1, 3))
    views = np.unique(index.references["view"]).tolist()
    save(assignment, PLACES, FeatureStore(assignment.installation, views).to_bytes())
    engine_of(assignment).write_files(assignment)
    save_paths(assignment)
    save(assignment, INDEX, index.to_bytes())
    summary = {
        "photos": len(np.unique(nodes.photos["photo"])),
        "photos_in_landmarks": len({photo for photo, _, _ in own_views}.union(*(each.pinned for each in landmarks))),
        "photos_indexed": pictures,
        "photos_left_out": left_out,
        "landmarks": len(landmarks),
        "named": sum(each.name is not None for each in landmarks),
        "held": sum(each.held for each in landmarks),
    }

    def record(connection: Connection) -> None:
        finish_build(connection, collection, build.id, summary)
        published = get_collection(connection, collection).published
        overtaken = published and get_build(connection, collection, published).number > build.number  # as on a retry
        if build.draft or overtaken:
            note_new_answers(connection, collection)  # declared photos may have got their features
        else:
            publish_build(connection, collection, build.id)

    return Result(record=record)


def _index(assignment: Assignment, nodes: Nodes, own_views: Array) -> tuple[Index, int]:
    """Also the number of pictures that it searches. A row of `own_views` is a photo, a rank and a view."""
    members = [landmark.members for landmark in load_discovered(assignment)]
    count, ranks = len(members), np.repeat(np.arange(len(members)), list(map(len, members)))
    own = np.concatenate([np.empty(0, MEMBER), *members])
    references = np.rec.fromarrays([nodes.views[own["node"]], ranks, own["region"]], dtype=REFERENCE)
    codes, wanted = references["view"] * count + ranks, own_views @ [0, 1, count]
    # A node's view may be of a photo that has gone since the build began, though copies of it have not.
    present, stand_ins = np.isin(codes, wanted), load_stand_ins(assignment, nodes.pictures[own["node"]])
    searched = (stand_ins == np.arange(len(own))) | ~present[stand_ins]
    kept, spare = np.flatnonzero(present & searched), np.flatnonzero(present & ~searched)
    order, rows = np.concatenate([kept, spare]), np.empty(len(own), np.int64)
    rows[order] = np.arange(len(order))

    held, by_code = np.isin(wanted, codes), np.argsort(codes)
    places = by_code[codes.searchsorted(wanted[held], sorter=by_code)]
    origins = np.rec.fromarrays([rows[places], own_views[held, 0]], dtype=ORIGIN)
    index = Index(
        np.asarray(references[order]),
        Shortlist.for_queries(load_embeddings(assignment)[own["node"][kept]]),
        np.asarray(origins[np.lexsort([origins["photo"], origins["row"]])]),
        np.asarray(np.rec.fromarrays([rows[spare], rows[stand_ins[spare]]], dtype=SPARE)),
    )
    return index, len(np.unique(nodes.pictures[own["node"][kept]]))
