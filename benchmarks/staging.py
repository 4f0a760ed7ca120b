"""Makes a built site ready to be measured."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import case, func, insert, literal, select, update

from benchmarks.sites import Site
from iconoid.catalog.builds import get_build, update_build
from iconoid.catalog.collections import DEFAULT, get_collection
from iconoid.catalog.jobs import drop_tasks, end_job, insert_job
from iconoid.catalog.tables.builds import findings, members
from iconoid.catalog.tables.details import dendrograms
from iconoid.catalog.tables.jobs import tasks
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment
from iconoid.storage import layout


def published_files(installation: Installation) -> Assignment:
    """What the functions of services.build.state find the published build's files by."""
    with installation.database.read() as connection:
        return Assignment(installation, DEFAULT, "", get_collection(connection, DEFAULT).published, {}, None)


def add_draft(site: Site) -> None:
    """A copy of the published build. A sixteenth of its landmarks have other ids, so that there are differences."""
    build = published_files(installation := site.open()).subject
    job = start_build(installation, DEFAULT, BuildOptions(), draft=True)
    with installation.database.write() as connection:
        for table in findings, members, dendrograms:
            columns = {each.name: each for each in table.columns if each.name != "number"}
            columns["build"] = literal(job.subject)
            if (id := columns.get("landmark")) is not None:
                columns["landmark"] = case((id.like("%0"), func.replace(id, "lm_", "lm_0")), else_=id)
            copied = select(*columns.values()).where(table.c.build == build).order_by(table.c.number)
            connection.execute(insert(table).from_select(list(columns), copied))
        made = get_build(connection, DEFAULT, build)
        update_build(connection, job.subject, summary=made.summary, owners=made.owners, scrubbed=made.scrubbed)
        end_job(connection, job.id, "succeeded")
        drop_tasks(connection, job.id)
    folders = (site.data / "collections" / layout.build_file(DEFAULT, each, "") for each in (build, job.subject))
    shutil.copytree(*folders, copy_function=os.link)


@contextmanager
def linked_copy(site: Site, **settings: object) -> Iterator[Site]:
    """To change and throw away. Blobs are never written in place, so the two can share them."""
    with tempfile.TemporaryDirectory(dir=site.data.parent) as folder:
        copy = Site(Path(folder), **settings)
        shutil.copytree(site.data, copy.data, ignore=shutil.ignore_patterns("collections"))
        shutil.copytree(site.data / "collections", copy.data / "collections", copy_function=os.link)
        yield copy


def hold_clean_ups(site: Site) -> None:
    """A job that keeps them and builds waiting, so that what follows a deletion is timed by itself."""
    with site.open().database.write() as connection:
        job = insert_job(connection, DEFAULT, "features", "", "features", {"photos": []})
        connection.execute(update(tasks).where(tasks.c.job == job).values(due=time.time() + 86_400))
