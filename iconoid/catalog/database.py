"""Connections and transactions."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Row, Select, Table, create_engine, event
from sqlalchemy.dialects.sqlite import insert

from iconoid.errors import Unavailable

Record = Row[Any]
T = TypeVar("T")

_BUSY_SECONDS = 60
_PARAMETERS = 5000  # bound in one statement; both SQLite and Postgres have a cap


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        url = URL.create("sqlite", database=str(path))
        self._engine = create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1)
        self._writer = self._engine.execution_options(begin="BEGIN IMMEDIATE")
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot, which no writer blocks."""
        return self._engine.begin()

    def write(self) -> AbstractContextManager[Connection]:
        """Takes the write lock at once, so what the transaction reads stays true until it commits."""
        return self._writer.begin()

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", "iconoid:migrations")
        # Two first starts must not both switch a new file to WAL: SQLite would refuse one without waiting.
        with FileLock(self._path.with_suffix(".lock")), self.write() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise Unavailable(f"{self._path} was written by a newer Iconoid: upgrade it ({error})") from error

    def close(self) -> None:
        self._engine.dispose()


def _configure(connection: Any, _: object) -> None:
    connection.isolation_level = None  # the driver would begin transactions late, and only for writes
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))


class Page(NamedTuple):
    rows: Sequence[Record]
    next: int | None


def page_of(connection: Connection, query: Select[Any], after: int | None, limit: int, newest: bool = False) -> Page:
    """Rows by their `number`, from a cursor, so that any page costs the same."""
    number = query.selected_columns.number
    if after is not None:
        query = query.where(number < after if newest else number > after)
    rows = connection.execute(query.order_by(number.desc() if newest else number).limit(limit + 1)).all()
    return Page(rows[:limit], rows[limit - 1].number if len(rows) > limit else None)


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert, passing over rows that are there already. This is what makes a task safe to run twice."""
    if rows:
        connection.execute(insert(table).on_conflict_do_nothing(), rows)


def batches(items: Sequence[T], size: int = _PARAMETERS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(8)}"
