"""The pools of one process, and the transactions that they lend."""

import asyncio
import functools
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any

import asyncpg

from turnlog.database.connections import Connections, reaches_a_pooler
from turnlog.database.outages import OUTAGES, unavailable
from turnlog.database.statements import Connection, Row, Sql
from turnlog.errors import Misconfigured

_SCHEMA = re.compile(r"\bturnlog(_log|_ops)?\.")
# Without a bound, a cancelled statement waits for Postgres to confirm that, however long it is silent.
_CANCEL_SECONDS = 0.5
_BY_KEY_CONNECTIONS = 8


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
            is_pooled = await reaches_a_pooler(dsn)
        except ValueError:
            raise Misconfigured("--postgres must look like postgresql://user:password@host:5432/database.") from None
        except (*OUTAGES, asyncpg.PostgresError) as error:
            raise unavailable(error) from error
        made = Connections()
        new_pool = functools.partial(
            asyncpg.create_pool,
            dsn,
            min_size=0,  # or the pool logs a traceback for each of its own retries in an outage
            timeout=5,
            reset=_skip_reset,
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
        except OUTAGES as error:
            raise unavailable(error) from error
        try:
            yield Connection(connection, self.qualify)
        except Exception:
            raise
        except BaseException:
            with suppress(*OUTAGES):
                connection.terminate()  # cancelled, perhaps mid-statement: hanging up rolls back without waiting
            raise
        finally:
            with suppress(*OUTAGES):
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
        connection = await self.pool.acquire()
        try:
            return await getattr(connection, method)(query, *args)
        except (asyncio.CancelledError, asyncpg.DataError):
            # If it was prepared but not run, Postgres holds a transaction open, of which asyncpg knows nothing.
            with suppress(*OUTAGES):
                await connection.close(timeout=_CANCEL_SECONDS)
            raise
        finally:
            with suppress(*OUTAGES):
                await self.pool.release(connection)


async def _skip_reset(connection: object) -> None:
    """No user of a connection sets session state, so the pool's reset would be a wasted round trip."""
