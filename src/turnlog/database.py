"""Postgres access: one pool, one kind of error for an outage, and SQL that follows the configured schema.

SQL names its tables as `turnlog.x` (projections), `turnlog_log.x` (the Postgres log) or `turnlog_ops.x` (what is not
derived from the log, such as work claims). The names are rewritten rather than found by `search_path`, which a
pooler in transaction mode would not keep.
"""

import asyncio
import functools
import re
import socket
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from turnlog.errors import Misconfigured, Unavailable

if TYPE_CHECKING:
    _Runner: TypeAlias = asyncpg.Pool[asyncpg.Record] | asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

Row: TypeAlias = asyncpg.Record

_OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.LockNotAvailableError,
)
_MISSING = (asyncpg.UndefinedTableError, asyncpg.InvalidSchemaNameError)
_SCHEMA = re.compile(r"\bturnlog(_log|_ops)?\.")

# A host that vanishes, as in a failover, closes no connection: a fold would wait for its reply for ever.
_KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4, "TCP_USER_TIMEOUT": 30_000}
_CANCEL_SECONDS = 0.5

# A process that is paused inside a transaction must not hold its locks for long.
_BEGIN = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL jit = off;"
# For statements that only look rows up by key: a plan made while a table was small must not outlive that.
BY_KEY = "SET {scope} plan_cache_mode = force_generic_plan;" + "".join(
    f"SET {{scope}} {setting} = off;" for setting in ("enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit")
)
_BY_KEY_CONNECTIONS = 8


def _unavailable(error: Exception) -> Unavailable:
    if isinstance(error, _MISSING):
        return Unavailable(f"A table is missing ({error}). `turnlog replay` rebuilds the projections.")
    cause = " ".join(str(error).split()) or type(error).__name__
    return Unavailable(f"Postgres is unavailable ({cause}). Check that it is running and that --postgres is right.")


class Sql:
    """Runs statements, on the pool or inside one transaction."""

    def __init__(self, runner: "_Runner", qualify: Callable[[str], str]) -> None:
        self._runner = runner
        self.qualify = qualify

    async def fetch(self, query: str, *args: object) -> list[Row]:
        try:
            rows: list[Row] = await self._send("fetch", self.qualify(query), args)
            return rows
        except (*_OUTAGES, *_MISSING) as error:
            raise _unavailable(error) from error

    async def fetchrow(self, query: str, *args: object) -> Row | None:
        rows = await self.fetch(query, *args)
        return rows[0] if rows else None

    async def fetchval(self, query: str, *args: object) -> Any:
        rows = await self.fetch(query, *args)
        return rows[0][0] if rows else None

    async def execute(self, query: str, *args: object) -> None:
        """Without arguments, `query` may hold several statements."""
        try:
            await self._send("execute", self.qualify(query), args)
        except (*_OUTAGES, *_MISSING) as error:
            raise _unavailable(error) from error

    async def lock(self, name: str) -> None:
        """Take a named lock until the transaction ends."""
        await self.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", self.qualify(name))

    def _send(self, method: str, query: str, args: Sequence[object]) -> Any:
        return getattr(self._runner, method)(query, *args)


class Connection(Sql):
    """One connection, held for several statements."""

    async def copy(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        schema, name = self.qualify(table).replace('"', "").split(".")
        try:
            await self._runner.copy_records_to_table(name, schema_name=schema, columns=columns, records=rows)
        except (*_OUTAGES, *_MISSING) as error:
            raise _unavailable(error) from error

    @asynccontextmanager
    async def transaction(self, setup: str) -> AsyncIterator[None]:
        try:
            await self.execute(_BEGIN + setup)
            yield
            await self.execute("COMMIT")
        except Exception:
            with suppress(Unavailable):
                await self.execute("ROLLBACK")
            raise


class Connections:
    """Sets each new one up, and counts them, because each may lead to another server than the last."""

    made = 0

    async def set_up(self, connection: Any) -> None:
        self.made += 1
        link = connection._transport.get_extra_info("socket")
        if link.family != socket.AF_UNIX:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name in _KEEPALIVE.keys() & vars(socket):
                link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEPALIVE[name])

    async def set_up_by_key(self, connection: Any) -> None:
        await self.set_up(connection)
        await connection.execute(BY_KEY.format(scope="SESSION"))


class Database(Sql):
    """`by_key` is the same database over connections that plan as `BY_KEY` says."""

    def __init__(
        self,
        pool: "asyncpg.Pool[Row]",
        schema: str,
        projections: str | None = None,
        made: Connections | None = None,
        by_key: "asyncpg.Pool[Row] | None" = None,
    ) -> None:
        self.pool = pool
        self.connections = made or Connections()
        self.by_key: Database = self if by_key is None else Database(by_key, schema, projections, made)
        self.schema = schema
        self.projections = projections or schema

        @functools.lru_cache(maxsize=4096)
        def qualify(query: str) -> str:
            return _SCHEMA.sub(lambda name: f'"{schema + name[1] if name[1] else self.projections}".', query)

        super().__init__(pool, qualify)

    @classmethod
    async def connect(cls, dsn: str, schema: str, connections: int) -> "Database":
        try:
            is_pooled = await _is_pooled(dsn)
        except ValueError:
            raise Misconfigured("--postgres must look like postgresql://user:password@host:5432/database.") from None
        except (*_OUTAGES, asyncpg.PostgresError) as error:
            raise _unavailable(error) from error
        made = Connections()
        new_pool = functools.partial(
            asyncpg.create_pool,
            dsn,
            min_size=0,  # or the pool logs a traceback for each of its own retries in an outage
            timeout=5,
            reset=_keep,
            max_queries=2**62,
            statement_cache_size=0 if is_pooled else 512,
            max_cached_statement_lifetime=0,
        )
        # A pooler would pass a session's settings on to strangers. Behind one, no plan is kept anyway.
        by_key = None if is_pooled else await new_pool(max_size=_BY_KEY_CONNECTIONS, init=made.set_up_by_key)
        return cls(await new_pool(max_size=connections, init=made.set_up), schema, None, made, by_key)

    def beside(self, projections: str) -> "Database":
        """The same database, with the projections in another schema."""
        return Database(self.pool, self.schema, projections, self.connections, self.by_key.pool)

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        try:
            connection = await self.pool.acquire()
        except _OUTAGES as error:
            raise _unavailable(error) from error
        try:
            yield Connection(connection, self.qualify)
        except Exception:
            raise
        except BaseException:
            with suppress(*_OUTAGES):
                connection.terminate()  # cancelled, perhaps mid-statement: hanging up rolls back without waiting
            raise
        finally:
            with suppress(*_OUTAGES):
                await self.pool.release(connection)

    @asynccontextmanager
    async def transaction(self, setup: str = "") -> AsyncIterator[Sql]:
        """`setup` holds statements such as SET LOCAL, sent in the same round trip as BEGIN."""
        async with self.connection() as connection, connection.transaction(setup):
            yield connection

    def snapshot(self) -> AbstractAsyncContextManager[Sql]:
        """A transaction whose reads all see one moment."""
        return self.transaction(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL timezone = 'UTC'"
        )

    async def close(self) -> None:
        self.pool.terminate()
        self.by_key.pool.terminate()

    async def _send(self, method: str, query: str, args: Sequence[object]) -> Any:
        """Left to the pool, a cancelled statement waits for Postgres to confirm that, however long it is silent."""
        connection, patience = await self.pool.acquire(), None
        try:
            return await getattr(connection, method)(query, *args)
        except asyncio.CancelledError:
            patience = _CANCEL_SECONDS
            raise
        finally:
            with suppress(*_OUTAGES):
                await self.pool.release(connection, timeout=patience)


async def _is_pooled(dsn: str) -> bool:
    """A pooler such as PgBouncer makes up the process ID that it greets with, and may lose prepared statements."""
    connection = await asyncpg.connect(dsn, timeout=5, command_timeout=5, statement_cache_size=0)
    try:
        return bool(await connection.fetchval("SELECT pg_backend_pid()") != connection.get_server_pid())
    finally:
        connection.terminate()


async def _keep(connection: object) -> None:
    """No user of a connection sets session state, so the pool's reset would be a wasted round trip."""
