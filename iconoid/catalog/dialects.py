"""All that differs between SQLite and Postgres."""

import sqlite3
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import Any, Protocol

from sqlalchemy import URL, Connection, Double, Engine, Insert, Table, create_engine, event, make_url, text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from iconoid.errors import DiskFull, Outage

_BUSY_SECONDS = 60  # that a writer waits for another


class Dialect(Protocol):
    reader: Engine
    writer: Engine
    place: str  # for messages, so without a password

    def starting(self) -> AbstractContextManager[Any]:
        """Held around a process's first connection."""

    def outage(self, error: DBAPIError) -> Outage | None:
        """Unless the statement itself is at fault."""

    def rewrite(self) -> None:
        """Leave no trace of deleted rows but in the log, as far as a client can."""

    def empty_log(self) -> bool:
        """False if a long reader, or another connection that is emptying it, is in the way."""

    def counters(self, connection: Connection) -> dict[str, int]:
        """By table, the last `number` given out, whose row may be gone."""

    def set_counter(self, connection: Connection, table: str, number: int) -> None: ...


class Sqlite(Dialect):
    def __init__(self, path: Path) -> None:
        self.place = str(path)
        url = URL.create("sqlite", database=self.place)
        self.reader = create_engine(url, connect_args={"timeout": _BUSY_SECONDS}, max_overflow=-1, hide_parameters=True)
        self.writer = self.reader.execution_options(begin="BEGIN IMMEDIATE")
        event.listen(self.reader, "connect", self._configure)
        event.listen(self.reader, "begin", self._begin)

    def starting(self) -> AbstractContextManager[Any]:
        from filelock import FileLock  # workers never need it

        # Two first starts must not both switch a new file to WAL: SQLite would refuse one without waiting.
        return FileLock(Path(self.place).with_suffix(".lock"))

    def outage(self, error: DBAPIError) -> Outage | None:
        code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        kinds = {sqlite3.SQLITE_BUSY: Outage, sqlite3.SQLITE_IOERR: Outage, sqlite3.SQLITE_FULL: DiskFull}
        return kinds[code](f"the database cannot be used: {error.orig}") if code in kinds else None

    def rewrite(self) -> None:
        """secure_delete misses the copies that rows leave when pages are rebalanced."""
        with closing(sqlite3.connect(self.place, timeout=_BUSY_SECONDS)) as connection:
            connection.execute("VACUUM")

    def empty_log(self) -> bool:
        # Writers wait while this waits for readers, so it is not as patient as other connections.
        with closing(sqlite3.connect(self.place, timeout=1)) as connection:
            return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def counters(self, connection: Connection) -> dict[str, int]:
        return {row.name: row.seq for row in connection.execute(text("SELECT name, seq FROM sqlite_sequence"))}

    def set_counter(self, connection: Connection, table: str, number: int) -> None:
        for statement in ("DELETE FROM sqlite_sequence WHERE name = :t", "INSERT INTO sqlite_sequence VALUES (:t, :n)"):
            connection.execute(text(statement), {"t": table, "n": number})

    @staticmethod
    def _configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver would begin transactions late, and only for writes
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    @staticmethod
    def _begin(connection: Connection) -> None:
        connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN"))


class Postgres(Dialect):
    """Writers take turns by an advisory lock, as they do on SQLite. Their transactions are short."""

    # A host that vanishes must neither hang its peers' sockets nor keep the lock.
    _CONNECTING = (("connect_timeout", "5"), ("keepalives_idle", "10"), ("tcp_user_timeout", "30000"))
    _LOCK = f"""
        SET LOCAL idle_in_transaction_session_timeout = '{_BUSY_SECONDS}s';
        SET LOCAL lock_timeout = '{_BUSY_SECONDS * 2}s';
        SELECT pg_advisory_xact_lock({int.from_bytes(b"iconoid")})"""

    def __init__(self, address: str) -> None:
        url = make_url(address)
        self.place = url.set(query={}).render_as_string(hide_password=True)
        url = url.set(drivername="postgresql+psycopg", query={**dict(self._CONNECTING), **url.query})
        self.reader = create_engine(
            url, isolation_level="REPEATABLE READ", pool_pre_ping=True, max_overflow=-1, hide_parameters=True
        )
        # A snapshot would be taken before the lock is had, and so miss the last writer's changes.
        self.writer = self.reader.execution_options(isolation_level="READ COMMITTED")
        event.listen(self.writer, "begin", lambda connection: connection.exec_driver_sql(self._LOCK))

    def starting(self) -> AbstractContextManager[Any]:
        return nullcontext()

    def outage(self, error: DBAPIError) -> Outage | None:
        from psycopg import OperationalError

        state = getattr(error.orig, "sqlstate", None)
        if error.connection_invalidated or (isinstance(error.orig, OperationalError) and not state):
            return Outage("the database cannot be reached")
        # Appendix A of the manual: connections, deadlocks, resources, locks, shutdowns and I/O.
        if not state or not state.startswith(("08", "40", "53", "55P03", "57", "58")):
            return None
        kind = DiskFull if state == "53100" else Outage
        return kind(f"the database cannot be used: {str(error.orig).splitlines()[0]}")

    def rewrite(self) -> None:
        """It is autovacuum's work."""

    def empty_log(self) -> bool:
        return True

    def counters(self, connection: Connection) -> dict[str, int]:
        query = text("SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema()")
        return {name.removesuffix("_number_seq"): number for name, number in connection.execute(query) if number}

    def set_counter(self, connection: Connection, table: str, number: int) -> None:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:t, 'number'), :n)"), {"t": table, "n": number})


def insert_unless_there(connection: Connection, table: Table) -> Insert:
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table).on_conflict_do_nothing()
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table).on_conflict_do_nothing()


class Now(FunctionElement[float]):
    type = Double()
    inherit_cache = True


@compiles(Now)
def _now(_: Now, compiler: Any, **__: object) -> str:
    if compiler.dialect.name == "sqlite":
        return "((julianday('now') - 2440587.5) * 86400)"
    return "date_part('epoch', statement_timestamp())"
