"""Writes the index that queries search, and makes the build the one that answers."""

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.builds import findings_of, publish_build
from iconoid.catalog.photos import count_without_features
from iconoid.recognition.index import REFERENCE, Index
from iconoid.retrieval.shortlist import Shortlist
from iconoid.services.build.state import INDEX, load_discovered, load_nodes, save
from iconoid.services.stages import Assignment, Result
from iconoid.vision.fingerprint import features_fingerprint


def index_and_publish(assignment: Assignment) -> Result:
    nodes, discovered = load_nodes(assignment), load_discovered(assignment)
    rows = [(node, rank, region) for rank, landmark in enumerate(discovered) for node, region, _ in landmark.members]
    references = np.array(rows, REFERENCE)
    shortlist = Shortlist.of(nodes.embeddings[references["view"]])
    in_landmarks = nodes.photos["photo"][np.isin(nodes.photos["node"], references["view"])]
    references["view"] = nodes.views[references["view"]]
    save(assignment, INDEX, Index(references, shortlist).to_bytes())

    def publish(connection: Connection) -> None:
        summary = {
            "photos": len(np.unique(nodes.photos["photo"])),
            "photos_in_landmarks": len(np.unique(in_landmarks)),
            "photos_left_out": count_without_features(connection, assignment.collection, features_fingerprint()),
            "landmarks": len(discovered),
            "named": sum(finding.name is not None for finding in findings_of(connection, assignment.subject)),
        }
        publish_build(connection, assignment.collection, assignment.subject, summary)

    return Result(record=publish)
