"""The Postgres tables in which Kestra, n8n and LangChain keep chats. They are only ever read."""

import json
from collections import Counter
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, TypeAlias

import asyncpg
import msgspec

from turnlog.errors import Invalid, TooLarge, Unavailable
from turnlog.producers.importers import messages
from turnlog.producers.importers.messages import Record
from turnlog.producers.importers.records import Records, checked_entry
from turnlog.producers.importers.source import BLOCK_BYTES, BLOCK_TURNS, BadRecord, Entry, ImportOptions
from turnlog.producers.kestra.messages import read_messages

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record]

_CHAT_TABLES = """
SELECT c.oid::regclass::text AS quoted, c.relname AS name, n.nspname || '.' || c.relname AS full_name,
    pg_table_is_visible(c.oid) AS visible, names @> '{memory_id,memory_json}' AS kestra
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace, LATERAL (
    SELECT array_agg(attname::text) AS names FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped
) columns
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
    AND (names @> '{memory_id,memory_json}' OR names @> '{id,session_id,message}')
ORDER BY 1
"""
_ROWS_A_FETCH = 100


class TableSource:
    """Without `table`, the database must have exactly one such table. Rows are counted in the order of their IDs."""

    unit = "row"

    def __init__(
        self, dsn: str, table: str | None, options: ImportOptions | None = None, *, include_expired: bool = False
    ) -> None:
        self._dsn = dsn
        self._table = table
        self._options = options or ImportOptions()
        self._include_expired = include_expired
        self._rows = self._number = 0
        self.sliding = False
        self.notes: Counter[str] = Counter()

    def fraction_read(self) -> float:
        return self._number / max(self._rows, 1)

    async def blocks(self) -> AsyncGenerator[list[Entry]]:
        """A row's turns are never split between blocks."""
        records = Records(self._options)
        self.notes, self._number = records.notes, 0
        block: list[Entry] = []
        size = 0
        async with self._snapshot() as connection:
            table, self.sliding = await self._find_table(connection)
            order, read = ("memory_id", self._kestra_row) if self.sliding else ("id", _message_row)
            self._rows = await connection.fetchval(f"SELECT count(*) FROM {table}")
            query = f"SELECT to_json(t)::text FROM {table} t ORDER BY t.{order}"
            async for (text,) in connection.cursor(query, prefetch=_ROWS_A_FETCH):
                self._number += 1
                row: Record = {}
                try:
                    row = json.loads(text)
                    block += read(row, self._number, records)
                except (Invalid, TooLarge, ValueError, RecursionError) as error:
                    yield block
                    raise BadRecord("row", self._number, f"({order} {row.get(order)!r}) {error}") from None
                size += len(text)
                if size >= BLOCK_BYTES or len(block) >= BLOCK_TURNS:
                    yield block
                    block, size = [], 0
        yield block

    @asynccontextmanager
    async def _snapshot(self) -> AsyncIterator["Connection"]:
        try:
            connection = await asyncpg.connect(self._dsn, timeout=10, statement_cache_size=0)
            try:
                await connection.transaction(isolation="repeatable_read", readonly=True).start()
                yield connection
            finally:
                connection.terminate()
        except ValueError:
            raise Invalid("The source's DSN must look like postgresql://user:password@host:5432/database.") from None
        except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
            raise Unavailable(f"Cannot read the source database ({str(error) or type(error).__name__}).") from None

    async def _find_table(self, connection: "Connection") -> tuple[str, bool]:
        """Its name, quoted by Postgres, and whether it is Kestra's."""
        tables = found = await connection.fetch(_CHAT_TABLES)
        if self._table:
            for wanted in (self._table, self._table.lower()):  # LangChain keeps a name's case; the others fold it
                found = [t for t in tables if wanted in (t["quoted"], t["full_name"], t["visible"] and t["name"])]
                if found:
                    break
        if len(found) == 1:
            return found[0]["quoted"], found[0]["kestra"]
        if not tables:
            raise Invalid(
                "The database has no table with the columns (memory_id, memory_json) or (id, session_id, message)."
            )
        problem = f"{self._table!r} is not a chat table" if self._table else "The database has several chat tables"
        raise Invalid(f"{problem}. Give --table one of {', '.join(table['quoted'] for table in tables[:20])}.")

    def _kestra_row(self, row: Record, number: int, records: Records) -> list[Entry]:
        expiry = row.get("expires_at")
        if expiry and not self._include_expired and records.times.read(expiry) <= datetime.now(UTC):
            records.notes["Expired conversations were left out (see --include-expired)"] += 1
            return []
        stored = row["memory_json"] if isinstance(row["memory_json"], str) else json.dumps(row["memory_json"])
        turns = read_messages(stored)
        if custom := len(json.loads(stored)) - len(turns):
            records.notes["Messages of the type CUSTOM, which have no text, were left out"] += custom
        session = {"sessionId": row["memory_id"], "ownerId": self._options.owner_id}
        return [checked_entry(msgspec.to_builtins(turn) | session, number) for turn in turns]


def _message_row(row: Record, number: int, records: Records) -> list[Entry]:
    """n8n's and LangChain's, with a message in each row. Columns that a user has added count as in a file."""
    row = dict(row)
    row_id = row.pop("id")
    if isinstance(row["message"], str) and row["message"].startswith("{"):  # a column of text, not jsonb
        row["message"] = json.loads(row["message"])
    entries = records.entries(messages.flattened(row), number)
    for index, entry in enumerate(entries):
        entry.source_id = f"{row_id}.{index}"
    return entries
