"""The transaction of one fold. Round trips are most of a small batch's cost, so it begins as late as it can.

A batch of plain appends is one read, and one statement that holds all its writes and moves its checkpoints. The read
needs no lock: if anyone has folded since, the checkpoints do not move and nothing is written.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime
from typing import Any

import msgspec

from turnlog.database import BY_KEY, Connection, Database, Row, Sql
from turnlog.log.base import Chunk
from turnlog.projections.progress import checkpoints
from turnlog.projections.progress.checkpoints import Checkpoint

# From here on, what COPY saves Postgres outweighs its round trips.
_COPY_ROWS = 400
_SQL_TYPES = {str: "text", int: "bigint", bool: "boolean", datetime: "timestamptz"}


class Table:
    """A table, and the struct whose fields are the columns that a fold writes."""

    def __init__(self, name: str, row: type[msgspec.Struct]) -> None:
        self.name = name
        self.columns = row.__struct_fields__
        fields = msgspec.structs.fields(row)
        typed = [f"{field.name} {_SQL_TYPES[getattr(field.type, '__args__', [field.type])[0]]}" for field in fields]
        values = [f"coalesce({f.name}, {f.default})" if isinstance(f.default, int) else f.name for f in fields]
        # Rows travel as JSON without their defaults, since asyncpg takes five times as long to write them as arrays.
        self.insert = (
            f"INSERT INTO {name} ({', '.join(self.columns)}) "
            f"SELECT {', '.join(values)} FROM jsonb_to_recordset($1) AS new ({', '.join(typed)})"
        )


class FoldTransaction(Sql):
    """Any statement but a `peek`, `write` or `insert` begins it, and sees all that was written before."""

    def __init__(self, connection: Connection, chunks: Sequence[Chunk], exits: AsyncExitStack) -> None:
        self.qualify = connection.qualify
        self.moved: dict[int, Checkpoint] = {}
        self._connection = connection
        self._chunks = chunks
        self._exits = exits
        self._put_off: list[tuple[str, str]] = []

    @classmethod
    @asynccontextmanager
    async def over(cls, db: Database, chunks: Sequence[Chunk]) -> AsyncIterator["FoldTransaction"]:
        """Raises StaleCheckpoint, having changed nothing, if a chunk does not start at its checkpoint."""
        async with db.by_key.connection() as connection, AsyncExitStack() as exits:
            tx = cls(connection, chunks, exits)
            yield tx
            if not tx.moved:
                await tx._advance()

    async def peek(self, query: str, *args: object) -> list[Row]:
        """Read, for a decision that has no effect outside this transaction."""
        return await (self if self._put_off else self._connection).fetch(query, *args)

    async def write(self, statement: str, rows: Sequence[msgspec.Struct]) -> None:
        """`statement` begins with a `Table.insert`. Writes with no read between them must not depend on each other."""
        given = msgspec.json.encode(rows).decode()
        if self.moved:
            await self._connection.execute(statement, given)
        else:
            self._put_off.append((statement, given))

    async def insert(self, table: Table, rows: Sequence[msgspec.Struct]) -> None:
        if len(rows) >= _COPY_ROWS:
            await self._begin()
            await self._connection.copy(table.name, table.columns, map(msgspec.structs.astuple, rows))
        elif rows:
            await self.write(table.insert, rows)

    async def _send(self, method: str, query: str, args: Sequence[object]) -> Any:
        await self._begin()
        return await self._connection._send(method, query, args)

    async def _begin(self) -> None:
        if not self.moved:
            await self._exits.enter_async_context(self._connection.transaction(BY_KEY.format(scope="LOCAL")))
            await self._advance()

    async def _advance(self) -> None:
        writes, self._put_off = self._put_off, []
        self.moved = await checkpoints.advance(self._connection, self._chunks, writes)
