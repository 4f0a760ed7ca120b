"""Takes out of every build, for good, what it derived from photos that have since been deleted or replaced.

Readers leave all that out from the moment of the deletion. Edits need no scrubbing: they hold only photos' numbers.
"""

from collections import defaultdict

import numpy as np
from sqlalchemy import Connection, delete, func, select, update

from iconoid.catalog.builds import builds_of, drop_stray_members, update_build
from iconoid.catalog.findings import redraw
from iconoid.catalog.jobs import ACTIVE
from iconoid.catalog.member_changes import SAME_PHOTO
from iconoid.catalog.portraits import Sources
from iconoid.catalog.tables.builds import findings, members
from iconoid.catalog.tables.photos import photos
from iconoid.catalog.trials import deleted_uploads, drop_trials
from iconoid.recognition.index import Index
from iconoid.services.build.gallery import scrub_gallery
from iconoid.services.build.state import EMBEDDINGS, INDEX
from iconoid.services.build.words import BAGS
from iconoid.services.installation import Installation
from iconoid.services.outdated import is_outdated
from iconoid.storage import layout


def scrub_builds(installation: Installation, collection: str) -> None:
    """Safe to run twice, and to interrupt."""
    drop_stray_members(installation.database)
    with installation.database.write() as connection:
        drop_trials(connection, deleted_uploads(connection, collection))
        ended = [build for build in connection.execute(builds_of(collection)) if build.status not in ACTIVE]
    for build in ended:
        installation.storage.delete(layout.build_file(collection, build.id, EMBEDDINGS))
        if readable := not is_outdated(build):  # or else its files go whole
            scrub_gallery(installation, build)
        for key, _ in list(installation.storage.keys(layout.build_file(collection, build.id, BAGS))):
            installation.storage.delete(key)
        with installation.database.read() as connection:
            same = select(func.count()).select_from(members.join(photos, SAME_PHOTO)).where(members.c.build == build.id)
            if build.scrubbed is None or connection.scalar(same) == build.scrubbed:
                continue
            left = _members_left(connection, build.id)
        if readable:
            _scrub_index(installation, layout.build_file(collection, build.id, INDEX), set().union(*left.values()))
        with installation.database.write() as connection:
            _scrub_findings(connection, build.id, left)


def _members_left(connection: Connection, build: str) -> dict[str, set[int]]:
    """Private photos too, which may turn public again."""
    query = select(members.c.landmark, members.c.photo).select_from(members.join(photos, SAME_PHOTO))
    left: dict[str, set[int]] = defaultdict(set)
    for landmark, photo in connection.execute(query.where(members.c.build == build)):
        left[landmark].add(photo)
    return left


def _scrub_index(installation: Installation, key: str, left: set[int]) -> None:
    try:
        index = Index.from_bytes(installation.storage.get(key))
    except FileNotFoundError:  # the build failed before it had one, or a user has deleted this cache
        return
    installation.storage.put(key, index.only(np.isin(index.origins["photo"], list(left))).to_bytes())


def _scrub_findings(connection: Connection, build: str, left: dict[str, set[int]]) -> None:
    connection.execute(
        delete(members).where(members.c.build == build, ~select(photos.c.number).where(SAME_PHOTO).exists())
    )
    query = select(findings.c.number, findings.c.landmark, findings.c.photos).where(findings.c.build == build)
    for number, landmark, count in connection.execute(query).all():
        if len(left[landmark]) < count:
            stored = connection.execute(select(findings.c.sources).where(findings.c.number == number)).scalar_one()
            sources = Sources.from_json(stored).among(left[landmark])
            connection.execute(update(findings).where(findings.c.number == number).values(sources=sources))
    redraw(connection, build)
    update_build(connection, build, scrubbed=sum(map(len, left.values())))
