"""Builds: how they are recorded, published and pruned."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, bindparam, delete, func, insert, select, update

from iconoid.catalog.collections import get_collection, note_new_answers
from iconoid.catalog.database import Database, Record, batches, insert_new, new_id
from iconoid.catalog.events import record_event
from iconoid.catalog.member_changes import note_changed_members
from iconoid.catalog.tables.builds import builds, findings, landmarks, members
from iconoid.catalog.tables.collections import collections
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.jobs import jobs
from iconoid.catalog.tables.photos import photos
from iconoid.errors import Conflict, NotBuilt, NotFound


def builds_of(collection: str) -> Select[Any]:
    published = (builds.c.id == collections.c.published).is_(True).label("published")
    own_job = (jobs.c.subject == builds.c.id) & (jobs.c.kind == "build")
    joined = builds.join(jobs, own_job).join(collections, collections.c.id == collection)
    query = select(builds, jobs.c.id.label("job"), jobs.c.status, published).select_from(joined)
    return query.where(builds.c.collection == collection)


def get_build(connection: Connection, collection: str, build: str) -> Record:
    if row := connection.execute(builds_of(collection).where(builds.c.id == build)).first():
        return row
    raise NotFound(f"there is no build {build!r}")


def finished_build(connection: Connection, collection: str, build: str) -> Record:
    if (row := get_build(connection, collection, build)).summary is None:
        raise Conflict(f"the build {build!r} has no landmarks to show: its status is {row.status}")
    return row


def newest_build(connection: Connection, collection: str) -> Record | None:
    return connection.execute(builds_of(collection).order_by(builds.c.number.desc()).limit(1)).first()


def published_in(collection: Record) -> str:
    if not collection.published:
        raise NotBuilt(
            f"the collection {collection.id!r} has no build yet: import photos, then run `iconoid build` "
            "or POST /v1/builds; a draft counts once it is published"
        )
    return str(collection.published)


def insert_build(connection: Connection, collection: str, inputs: dict[str, Any]) -> str:
    build = new_id("build")
    connection.execute(insert(builds), {"id": build, "collection": collection, "created": time.time(), **inputs})
    return build


def update_build(connection: Connection, build: str, **values: object) -> None:
    connection.execute(update(builds).where(builds.c.id == build).values(values))


def replace_findings(
    connection: Connection, build: str, found: Sequence[dict[str, Any]], their_members: Sequence[dict[str, Any]]
) -> None:
    """A photo that has been deleted, replaced or made private meanwhile counts as changed after the build."""
    query = select(photos.c.number, photos.c.picture, photos.c.private)
    numbers = batches(sorted({member["photo"] for member in their_members}))
    left = {
        number: None if private else picture
        for batch in numbers
        for number, picture, private in connection.execute(query.where(photos.c.number.in_(batch)))
    }
    for table, rows in ((findings, found), (members, [member for member in their_members if member["photo"] in left])):
        connection.execute(delete(table).where(table.c.build == build))
        insert_new(connection, table, rows)
    note_changed_members(connection, [each for each in their_members if left.get(each["photo"]) != each["picture"]])


def member_views(connection: Connection, build: Record) -> list[tuple[int, int, int]]:
    """Each member's photo and its finding's rank, with every view of that photo's own picture."""
    own = (
        (views.c.collection == build.collection)
        & (views.c.fingerprint == build.fingerprint)
        & (views.c.picture == members.c.picture)
    )
    its_finding = (findings.c.build == build.id) & (findings.c.landmark == members.c.landmark)
    query = select(members.c.photo, findings.c.rank, views.c.number)
    joined = findings.join(members, its_finding).join(views, own)
    rows = connection.execute(query.select_from(joined).where(members.c.build == build.id))
    return [(photo, rank, view) for photo, rank, view in rows]


def count_owners(connection: Connection, collection: str) -> int:
    query = select(func.count(photos.c.owner_key.distinct())).where(photos.c.collection == collection)
    return connection.execute(query).scalar_one()


def last_known_photos(connection: Connection, collection: str) -> dict[str, set[int]]:
    """Each landmark's photos when it was last seen, oldest landmark first. One that was gone can thus come back."""
    known = _members_when_last_seen(connection, collection)
    query = select(landmarks.c.id, landmarks.c.photos).where(landmarks.c.collection == collection)
    rows = connection.execute(query.order_by(landmarks.c.number))
    return {landmark: set(kept or known[landmark]) for landmark, kept in rows}


def finish_build(connection: Connection, collection: str, build: str, summary: dict[str, Any]) -> None:
    """Its new ids are known from now on, so that a second draft gives a new landmark the same one."""
    held = connection.scalars(select(findings.c.landmark).where(findings.c.build == build).order_by(findings.c.rank))
    insert_new(connection, landmarks, [{"id": each, "collection": collection, "last_seen": build} for each in held])
    update_build(connection, build, summary=summary)


def publish_build(connection: Connection, collection: str, build: str) -> None:
    before = get_collection(connection, collection)
    if before.published != build:
        _switch(connection, before, build)
        update_build(connection, build, turn=before.revision + 1)


def earlier_build(connection: Connection, collection: str) -> Record:
    """The one that answered before the published one did."""
    published = published_in(get_collection(connection, collection))
    query = builds_of(collection).where(builds.c.turn.is_not(None), builds.c.id != published)
    if row := connection.execute(query.order_by(builds.c.turn.desc()).limit(1)).first():
        return row
    raise Conflict("there is no earlier build to roll back to")


def roll_back_to(connection: Connection, collection: str, build: str) -> None:
    """The build that is taken down loses its turn, so that a second rollback goes further back."""
    before = get_collection(connection, collection)
    update_build(connection, before.published, turn=None)
    _switch(connection, before, build)


def delete_build(connection: Connection, collection: str, build: str) -> None:
    """The landmarks that it was the last to hold keep their ids, should they come back.

    Its members stay until `drop_stray_members`.
    """
    if kept := _members_when_last_seen(connection, collection, build):
        change = update(landmarks).where(landmarks.c.id == bindparam("landmark")).values(photos=bindparam("numbers"))
        connection.execute(change, [{"landmark": each, "numbers": sorted(own)} for each, own in kept.items()])
    connection.execute(delete(builds).where(builds.c.id == build))


def drop_stray_members(database: Database) -> None:
    """Those of deleted builds, a few at a time, so that other writers have their turns."""
    with database.read() as connection:
        strays = connection.scalars(select(members.c.number).where(members.c.build.not_in(select(builds.c.id)))).all()
    for batch in batches(sorted(strays)):
        with database.write() as connection:
            connection.execute(delete(members).where(members.c.number.in_(batch)))


def _switch(connection: Connection, collection: Record, build: str) -> None:
    held = select(findings.c.landmark).where(findings.c.build == build)
    connection.execute(update(landmarks).where(landmarks.c.id.in_(held)).values(last_seen=build, photos=None))
    note_new_answers(connection, collection.id, published=build)
    record_event(connection, collection.id, "build.published", build=build, previous=collection.published)


def _members_when_last_seen(connection: Connection, collection: str, build: str | None = None) -> dict[str, list[int]]:
    query = select(landmarks.c.id, members.c.photo).join_from(
        landmarks, members, (members.c.build == landmarks.c.last_seen) & (members.c.landmark == landmarks.c.id)
    )
    found: dict[str, list[int]] = defaultdict(list)
    for landmark, photo in connection.execute(
        query.where(landmarks.c.last_seen == build if build else landmarks.c.collection == collection)
    ):
        found[landmark].append(photo)
    return found
