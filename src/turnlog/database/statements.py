"""Running statements, on whatever can send them."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, Any, TypeAlias

import asyncpg

from turnlog.database.outages import FAILURES, unavailable
from turnlog.errors import Unavailable

if TYPE_CHECKING:
    _Runner: TypeAlias = asyncpg.Pool[asyncpg.Record] | asyncpg.pool.PoolConnectionProxy[asyncpg.Record]

Row: TypeAlias = asyncpg.Record

# A process that is paused inside a transaction must not hold its locks for long.
_BEGIN = "BEGIN; SET LOCAL idle_in_transaction_session_timeout = '10s'; SET LOCAL jit = off;"


class Sql:
    """Runs statements, on the pool or inside one transaction."""

    def __init__(self, runner: "_Runner", qualify: Callable[[str], str]) -> None:
        self._runner = runner
        self.qualify = qualify

    async def fetch(self, query: str, *args: object) -> list[Row]:
        try:
            rows: list[Row] = await self._send("fetch", self.qualify(query), args)
            return rows
        except FAILURES as error:
            raise unavailable(error) from error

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
        except FAILURES as error:
            raise unavailable(error) from error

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
        except FAILURES as error:
            raise unavailable(error) from error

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
