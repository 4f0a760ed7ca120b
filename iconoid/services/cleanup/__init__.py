"""The job that removes for good what deleted photos have left behind.

Each stage looks at what is there, not at what was deleted, so a clean-up also does the work of one that failed. No
build of the collection runs beside it.
"""

from iconoid.catalog.jobs import Work
from iconoid.catalog.leftovers import FIRST_STAGE, PRUNED
from iconoid.services.cleanup.downsizing import downsize, plan_downsizing
from iconoid.services.cleanup.files import empty_deleted_collection, plan_removal, remove_files
from iconoid.services.cleanup.shards import plan_shards, rewrite_shards
from iconoid.services.outdated import forget_views, plan_forgetting
from iconoid.services.scrubbing import scrub_builds
from iconoid.services.stages import Assignment, Result, Stage


def _scrub(assignment: Assignment) -> Result:
    scrub_builds(assignment.installation, assignment.collection)
    return Result()


def _purge(assignment: Assignment) -> Result:
    empty_deleted_collection(assignment.installation, assignment.collection)
    if assignment.subject == PRUNED:
        return Result()
    assignment.installation.database.purge()
    return Result([Work("log", 1)])


def _empty_log(assignment: Assignment) -> Result:
    """A task of its own, since it often has to wait, and the purge must not then be done again."""
    assignment.installation.database.empty_log()
    return Result()


STAGES = {
    FIRST_STAGE: Stage(_scrub),
    "outdated": Stage(plan_forgetting, forget_views),
    "features": Stage(plan_shards, rewrite_shards),
    "downsizing": Stage(plan_downsizing, downsize),
    "files": Stage(plan_removal, remove_files),
    "purge": Stage(_purge, _empty_log),
}
