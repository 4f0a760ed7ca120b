"""Brings stored data up to date. The newest migration's revision is the format version of all that a site stores."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from iconoid import migrations
from iconoid.catalog.database import Database
from iconoid.errors import Unavailable


def revisions() -> list[str]:
    """Oldest first. Each begins its file's name, which spares loading Alembic at every start."""
    return sorted(file.name.partition("_")[0] for file in Path(migrations.__path__[0], "versions").glob("[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    known = inspect(connection).has_table("alembic_version")
    return connection.scalar(text("SELECT version_num FROM alembic_version")) if known else None


def require_known(revision: str | None, place: object) -> None:
    if revision and revision not in revisions():
        raise Unavailable(
            f"{place} was written by a newer Iconoid: its format is {revision[:20]!r}, and this one reads up to "
            f"{revisions()[-1]!r}. Upgrade this one"
        )


def migrate(database: Database) -> None:
    """Any number of processes may do this at once."""
    with database.dialect.starting(), database.read() as connection:
        revision = revision_of(connection)
    require_known(revision, database.dialect.place)
    if revision != revisions()[-1]:
        with database.write() as connection:
            upgrade(connection)


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "iconoid:migrations")
    command.upgrade(config, revision)
