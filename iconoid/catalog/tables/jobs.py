from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    Text,
)

from iconoid.catalog.tables.base import collection_table, link, required

jobs = collection_table(
    "jobs",
    required("id", Text, unique=True),
    required("kind", Text),
    required("subject", Text),  # what it works on, such as a build's id
    required("parameters", JSON),  # what it was asked to do
    required("report", JSON),  # what it has done so far
    required("status", Text),
    required("stage", Text),
    Column("error", Text),  # why it failed, or is held up
    required("created", Double),
    Column("finished", Double),
    required("served", Double),  # when it last had a turn
    Index(None, "status"),
    Index(None, "subject"),
)

tasks = collection_table(  # of a job's current stage
    "tasks",
    link("job", "jobs.id"),
    required("stage", Text),
    Column("work", JSON(none_as_null=True)),  # null for the task that begins its stage
    required("size", Integer),  # units of progress
    required("done", Boolean),
    required("attempts", Integer),
    required("due", Double),
    required("sent_until", Double),  # on its way through the broker; after that it is sent again
    required("leased_until", Double),
    Index(None, "leased_until"),
    Index(None, "job", "done", "number", "size"),  # progress is summed from the index alone
)
