"""Builds without pictures: the caller says which clusters were found, and the stages from naming on are real."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import fields

import numpy as np
from sqlalchemy import insert

from iconoid.catalog.collections import DEFAULT, note_new_photos
from iconoid.catalog.jobs import drop_tasks, end_job
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos
from iconoid.discovery.graph import GraphOptions, match_graph
from iconoid.services.build import state
from iconoid.services.build.names import name_and_record
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.build.publishing import index_and_publish
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.sources.claims import STATED, columns_of, with_claim
from iconoid.sources.metadata import Metadata
from iconoid.storage import layout
from iconoid.vision.evidence import unpack_evidence
from iconoid.vision.features import unit
from iconoid.vision.fingerprint import features_fingerprint
from iconoid.vision.model import WIDTH
from iconoid.vision.packing import HEAD_BYTES


class Simulation:
    """Of an empty default collection. Photos are numbered from 1, and so are their ids and views."""

    def __init__(self, installation: Installation) -> None:
        self.installation, self.count = installation, 0

    def add(self, metadata: Iterable[Metadata]) -> list[int]:
        new = dict(enumerate(metadata, self.count + 1))
        self.count += len(new)
        shard = layout.shard(DEFAULT, features_fingerprint(), secrets.token_hex(16))
        self.installation.storage.put(shard, np.float32(1).tobytes().ljust(HEAD_BYTES, b"\0"))  # a square view
        file = {"media_type": "image/jpeg", "width": 100, "height": 100, "downsized": False, "created": 0}
        view = {"fingerprint": features_fingerprint(), "tile": 0, "box": [0, 0, 1, 1], "shard": shard, "offset": 0}
        common = {number: {"collection": DEFAULT, "picture": f"{number:064}"} for number in new}
        rows = [
            common[n] | file | {"id": str(n), "sha256": f"{n:064}"} | columns_of(with_claim({}, STATED, each))
            for n, each in new.items()
        ]
        with self.installation.database.write() as connection:
            connection.execute(insert(photos), rows)
            connection.execute(insert(views), [each | view | {"length": HEAD_BYTES} for each in common.values()])
            note_new_photos(connection, DEFAULT)
        return list(new)

    def build(self, *landmarks: Sequence[Sequence[int]], draft: bool = False, meanwhile=lambda stage: None) -> str:
        """Each landmark is a list of clusters of photos. `meanwhile` is called just before each stage is recorded."""
        numbers = np.arange(1, self.count + 1)
        tiles = np.array([(number, number - 1, (0, 0, 1, 1)) for number in numbers], state.PHOTO_TILE)
        nodes = {field.name: numbers for field in fields(state.Nodes)} | {"aspects": numbers * 0 + 1, "photos": tiles}
        embeddings = unit(np.random.default_rng(0).standard_normal((self.count, WIDTH), np.float32))
        discovered = [discovered_from([[number - 1 for number in cluster] for cluster in each]) for each in landmarks]
        return self.record(nodes, embeddings, discovered, draft, meanwhile)

    def record(
        self, nodes: dict, embeddings, discovered: list, draft: bool = False, meanwhile=lambda _: None, graph=None
    ) -> str:
        """A build that has got as far as finding these landmarks. `graph` has the matches among its first nodes."""
        job = start_build(self.installation, DEFAULT, BuildOptions(), draft)
        assignment = Assignment(self.installation, DEFAULT, job.id, job.subject, {}, None)
        state.save_arrays(assignment, state.NODES, nodes)
        state.save_arrays(assignment, state.EMBEDDINGS, {"embeddings": embeddings})
        graph = graph or match_graph(np.empty(0), np.empty((0, 2), np.int64), unpack_evidence([]), GraphOptions())
        state.save_arrays(assignment, state.GRAPH, vars(graph))
        state.save_discovered(assignment, discovered)
        for name, stage in {"names": name_and_record, "index": index_and_publish}.items():
            result = stage(assignment)
            meanwhile(name)
            with self.installation.database.write() as connection:
                result.record(connection)
        with self.installation.database.write() as connection:
            end_job(connection, job.id, "succeeded")
            drop_tasks(connection, job.id)
        return job.subject


def discovered_from(clusters: list[list[int]]) -> state.Discovered:
    members = [(node, [0, 0, 1, 1], 1 if node == cluster[0] else 0.5) for cluster in clusters for node in cluster]
    return state.Discovered(clusters, members)
