"""Captioned pictures that name details, and the views that they match."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select, update

from iconoid.catalog.database import Record, batches, insert_new, still_there
from iconoid.catalog.tables.details import reference_matches as matches
from iconoid.catalog.tables.details import reference_pictures as references
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos

_LIGHT = references.c.number, references.c.id, references.c.captions, references.c.credit, references.c.created


def references_of(collection: str, whole: bool = False) -> Select[Any]:
    """Without their pictures and features, unless `whole`."""
    return (select(references) if whole else select(*_LIGHT)).where(references.c.collection == collection)


def put_reference(connection: Connection, collection: str, reference: str, values: dict[str, Any]) -> int:
    """Its number. A known one keeps its captions in other languages, and its credit unless it gets another."""
    known = connection.execute(references_of(collection, whole=True).filter_by(id=reference)).first()
    if not known:
        captions = {"": next(iter(values["captions"].values()))} | values["captions"]
        row = values | {"collection": collection, "id": reference, "captions": captions, "created": time.time()}
        return int(connection.execute(insert(references).returning(references.c.number), row).scalar_one())
    captions = known.captions | values["captions"]
    # A default that was only a copy of one language's caption follows that.
    if copied := next((tag for tag, text in known.captions.items() if tag and text == known.captions[""]), None):
        captions[""] = values["captions"].get("", captions[copied])
    change_reference(
        connection, known.number, values | {"captions": captions, "credit": values["credit"] or known.credit}
    )
    connection.execute(delete(matches).where(matches.c.reference == known.number))
    return int(known.number)


def change_reference(connection: Connection, number: int, values: dict[str, Any]) -> None:
    """Its comparisons stay: a build with other features may still answer from them."""
    connection.execute(update(references).where(references.c.number == number).values(values))


def delete_reference(connection: Connection, collection: str, reference: str) -> bool:
    return bool(connection.execute(delete(references).filter_by(collection=collection, id=reference)).rowcount)


def record_matches(connection: Connection, collection: str, reference: int, rows: Sequence[Mapping[str, Any]]) -> None:
    """Passes over a reference or a view that has been deleted since they were compared."""
    if still_there(connection, references, [reference]):
        left = still_there(connection, views, (row["view"] for row in rows))
        common = {"collection": collection, "reference": reference}
        insert_new(connection, matches, [{**common, **row} for row in rows if row["view"] in left])


def compared_views(connection: Connection, numbers: Sequence[int]) -> set[tuple[int, int]]:
    """(reference, view), for these references."""
    query = select(matches.c.reference, matches.c.view).where(matches.c.reference.in_(numbers))
    return {(reference, view) for reference, view in connection.execute(query)}


def matches_of_views(connection: Connection, numbers: Sequence[int]) -> list[list[Record]]:
    """For each reference that matches some of these views, those matches. Oldest reference first."""
    columns = matches.c.view, matches.c.inliers, matches.c.homography
    query: Select[Any] = select(*[*columns, *_LIGHT]).join_from(matches, references)
    found: dict[int, list[Record]] = defaultdict(list)
    for batch in batches(numbers):
        for row in connection.execute(query.where(matches.c.view.in_(batch), matches.c.inliers > 0)):
            found[row.number].append(row)
    return [found[number] for number in sorted(found)]


def matched_photos(connection: Connection, numbers: Sequence[int]) -> list[tuple[int, int]]:
    """(reference, photo), for these references. Strongest first."""
    same = (photos.c.collection == views.c.collection) & (photos.c.picture == views.c.picture)
    query = select(matches.c.reference, photos.c.number).select_from(matches.join(views).join(photos, same))
    query = query.where(matches.c.reference.in_(numbers), matches.c.inliers > 0)
    return [(row[0], row[1]) for row in connection.execute(query.order_by(matches.c.inliers.desc(), photos.c.number))]
