"""Compares references with the landmarks' photos: a new one with the published build's, and all in each new build."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from sqlalchemy import Connection

from iconoid.catalog.database import Record, batches, page_of
from iconoid.catalog.jobs import Work
from iconoid.catalog.references import change_reference, compared_views, record_matches, references_of
from iconoid.discovery.graph import GraphOptions, is_exact
from iconoid.services.build.state import load_discovered, load_nodes
from iconoid.services.engines import engine_of
from iconoid.services.engines.engine import Engine
from iconoid.services.feature_store import FeatureStore
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment, Result
from iconoid.vision.evidence import compare, without_overlay
from iconoid.vision.features import View, frame_of
from iconoid.vision.frames import content_box
from iconoid.vision.matching import MatchOptions
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA, Tile

NEIGHBOURS = 24  # views that a reference is compared with
REFERENCES_A_TASK = 16


def features_of(installation: Installation, picture: bytes, engine: Engine) -> dict[str, Any]:
    pixels = decode(picture, WORKING_AREA).pixels
    view = engine.view(installation, Tile(tuple(content_box(pixels))).cut(pixels))
    return {"fingerprint": engine.fingerprint(), "features": pack(view)}


def compare_reference(reference: View, store: FeatureStore, views: Iterable[int]) -> list[dict[str, Any]]:
    rows, to_shares = [], np.diag([*(1 / side for side in frame_of(reference.aspect)), 1])
    for number in views:
        evidence = without_overlay(np.array([compare(store.view(number), reference, MatchOptions())]))
        row: dict[str, Any] = {"view": number, "inliers": 0, "homography": []}
        if is_exact(evidence, GraphOptions())[0]:
            found = evidence["exact"][0]
            homography = np.linalg.inv(found["homography"]) if found["in_second"] else found["homography"]
            row |= {"inliers": int(found["strength"]), "homography": (to_shares @ homography).tolist()}
        rows.append(row)
    return rows


def plan_references(assignment: Assignment) -> Result:
    """Only the comparisons that are new. Features of another engine or version are made again here."""
    renewed: dict[int, dict[str, Any]] = {}
    wanted: list[tuple[int, list[int]]] = []
    engine, finder, views = engine_of(assignment), None, np.empty(0, np.int64)
    for rows, compared in _all_references(assignment):
        if finder is None:
            nodes = sorted({node for landmark in load_discovered(assignment) for node, _, _ in landmark.members})
            finder, views = engine.finder(assignment, np.array(nodes, np.int64)), load_nodes(assignment).views
        for row in rows:
            if outdated := row.fingerprint != engine.fingerprint():
                renewed[row.number] = features_of(assignment.installation, row.picture, engine)
            reference = PackedView(renewed[row.number]["features"] if outdated else row.features)
            nearest = finder(reference, NEIGHBOURS)
            if untried := [view for view in views[nearest].tolist() if (row.number, view) not in compared]:
                wanted.append((row.number, untried))

    def record(connection: Connection) -> None:
        for number, values in renewed.items():
            change_reference(connection, number, values)

    return Result([Work(batch, len(batch)) for batch in batches(wanted, REFERENCES_A_TASK)], record)


def match_references(assignment: Assignment) -> Result:
    views, query = dict(assignment.work), references_of(assignment.collection, whole=True)
    query = query.filter_by(fingerprint=engine_of(assignment).fingerprint())  # or it has been replaced meanwhile
    with assignment.installation.database.read() as connection:
        rows = connection.execute(query.where(query.selected_columns.number.in_(views))).all()
    store = FeatureStore(assignment.installation, sorted({view for some in views.values() for view in some}))
    found = {row.number: compare_reference(PackedView(row.features), store, views[row.number]) for row in rows}

    def record(connection: Connection) -> None:
        for number, matches in found.items():
            record_matches(connection, assignment.collection, number, matches)

    return Result(record=record)


def _all_references(assignment: Assignment) -> Iterator[tuple[list[Record], set[tuple[int, int]]]]:
    """A page at a time, with the views that they have been compared with."""
    after: int | None = 0
    while after is not None:
        with assignment.installation.database.read() as connection:
            rows, after = page_of(connection, references_of(assignment.collection, whole=True), after, 200)
            compared = compared_views(connection, [row.number for row in rows])
        if rows:
            yield list(rows), compared
