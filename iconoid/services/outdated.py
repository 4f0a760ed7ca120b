"""What another version of Iconoid made of the photos. Its landmarks stand, but its features and files are not read."""

from collections.abc import Callable

from sqlalchemy import Connection, delete, select

from iconoid.catalog.builds import get_build
from iconoid.catalog.collections import find_collection
from iconoid.catalog.database import Record, batches
from iconoid.catalog.jobs import Work
from iconoid.catalog.tables.builds import builds
from iconoid.catalog.tables.features import views
from iconoid.errors import Conflict
from iconoid.services.engines import ENGINES, engine_in
from iconoid.services.stages import Assignment, Result, Stage

VIEWS_A_TASK = 2000  # each takes some dozens of comparisons with it, while other writers wait


def is_outdated(build: Record) -> bool:
    return bool(build.fingerprint != engine_in(build.options).fingerprint())


def answers_are_outdated(connection: Connection, collection: str) -> bool:
    state = find_collection(connection, collection)
    return bool(state and state.published and is_outdated(get_build(connection, collection, state.published)))


def for_own_builds(stage: Stage) -> Stage:
    """A build that an upgrade has interrupted fails, rather than go on from files that may mean something else."""

    def checked(run: Callable[[Assignment], Result]) -> Callable[[Assignment], Result]:
        def check_and_run(assignment: Assignment) -> Result:
            with assignment.installation.database.read() as connection:
                if is_outdated(get_build(connection, assignment.collection, assignment.subject)):
                    raise Conflict("the build was begun by another version of Iconoid: start a new one")
            return run(assignment)

        return check_and_run

    return Stage(checked(stage.begin), stage.work and checked(stage.work))


def plan_forgetting(assignment: Assignment) -> Result:
    """The views that no kept build can read: of another version, or of an engine that is no longer used.

    Not until a new build answers: the names that references give hang on these views.
    """
    readable = builds.c.fingerprint.in_([engine.fingerprint() for engine in ENGINES.values()])
    known = select(builds.c.fingerprint).where(builds.c.collection == assignment.collection, readable)
    query = select(views.c.number).where(views.c.collection == assignment.collection, views.c.fingerprint.not_in(known))
    with assignment.installation.database.read() as connection:
        numbers = [] if answers_are_outdated(connection, assignment.collection) else connection.scalars(query).all()
    return Result([Work(batch, len(batch)) for batch in batches(numbers, VIEWS_A_TASK)])


def forget_views(assignment: Assignment) -> Result:
    def record(connection: Connection) -> None:
        connection.execute(delete(views).where(views.c.number.in_(assignment.work)))

    return Result(record=record)
