"""Connections and transactions."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine, Row, Select, Table, select
from sqlalchemy.exc import DataError, DBAPIError

from iconoid.catalog.dialects import Dialect, Now, insert_unless_there
from iconoid.errors import InvalidInput, Outage, Unavailable

Record = Row[Any]
T = TypeVar("T")

NOW = Now()  # Unix seconds by the database's clock, which is the only one that all machines share
_PARAMETERS = 5000  # bound in one statement; both SQLite and Postgres have a cap


class Database:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def read(self) -> AbstractContextManager[Connection]:
        """A consistent snapshot, which no writer blocks."""
        return self._transaction(self.dialect.reader)

    def write(self) -> AbstractContextManager[Connection]:
        """Takes the write lock at once, so what the transaction reads stays true until it commits."""
        return self._transaction(self.dialect.writer)

    def purge(self) -> None:
        """Remove the traces of deleted rows, but for those that `empty_log` removes. Call both outside transactions."""
        self.empty_log()  # a reader that is in its way would outlast the rewriting too, and the log would only grow
        self.dialect.rewrite()

    def empty_log(self) -> None:
        if not self.dialect.empty_log():
            raise Outage("the database is busy")

    def unopenable(self, error: DBAPIError | Outage) -> Unavailable:
        """With the address and the driver's own words, which are for whoever runs the command and not for a reply."""
        cause = " ".join(str(getattr(error.__cause__, "orig", error.__cause__)).split())
        return Unavailable(f"cannot open the catalog in {self.dialect.place}: {cause}")

    def close(self) -> None:
        self.dialect.reader.dispose()

    @contextmanager
    def _transaction(self, engine: Engine) -> Iterator[Connection]:
        try:
            with engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            if outage := self.dialect.outage(error):
                raise outage from error
            if isinstance(error, DataError):  # Postgres cannot even look for a text with NUL, or too large a number
                raise InvalidInput(f"a value cannot be used: {str(error.orig).splitlines()[0]}") from error
            raise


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


def pages(read: Callable[[int | None], Page], after: int | None = None) -> Iterator[Page]:
    """To the last one. `read` takes a cursor, and no transaction need stay open between two calls."""
    yield (page := read(after))
    while page.next is not None:
        yield (page := read(page.next))


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert, passing over rows that are there already. This is what makes a task safe to run twice."""
    if rows:
        connection.execute(insert_unless_there(connection, table), rows)


def still_there(connection: Connection, table: Table, numbers: Iterable[int]) -> set[int]:
    """Those of the numbers whose rows have not been deleted."""
    queries = (select(table.c.number).where(table.c.number.in_(batch)) for batch in batches(sorted(set(numbers))))
    return {number for query in queries for number in connection.scalars(query)}


def batches(items: Sequence[T], size: int = _PARAMETERS) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(8)}"
