"""Kestra's table, the triggers that capture what Kestra does to it, and what the bridge notes beside it."""

import re
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from typing import NamedTuple

import asyncpg
import msgspec

from turnlog.database import Database, Sql
from turnlog.errors import Invalid, Misconfigured
from turnlog.migrations import migrate
from turnlog.producers.kestra.history import History

_NAME = re.compile(r"[a-zA-Z_][a-zA-Z0-9_]{0,62}")
_LAYOUT = "(memory_id VARCHAR(255) PRIMARY KEY, memory_json TEXT NOT NULL, expires_at TIMESTAMP NULL)"
_TRIGGERS = {
    "turnlog_capture": "AFTER INSERT OR UPDATE OR DELETE ON {table} FOR EACH ROW",
    "turnlog_capture_truncate": "BEFORE TRUNCATE ON {table} FOR EACH STATEMENT",
}
_IS_ATTACHED = """
SELECT count(*) = 2 FROM pg_trigger
WHERE tgrelid = to_regclass($1) AND tgfoid = 'turnlog_ops.kestra_capture'::regproc
    AND tgargs = convert_to($2, 'utf8') || '\\x00'::bytea
"""
# The zone of an expiry from before the trigger is unknown. Read in the last zone on Earth, it never comes early.
_ADOPT = """
INSERT INTO turnlog_ops.kestra_saves (table_name, memory_id, memory_json, expires_local, expires_at)
SELECT $1, memory_id, memory_json, expiry, expiry AT TIME ZONE INTERVAL '-12:00'
FROM {table}, LATERAL (
    SELECT CASE WHEN expires_at < '9000-01-01' THEN greatest(expires_at, '1970-01-01') END
) AS bounded (expiry)
"""
_DUE = """
(SELECT memory_id FROM turnlog_ops.kestra_saves WHERE table_name = $1 ORDER BY id LIMIT $2)
UNION (SELECT memory_id FROM turnlog_ops.kestra_memories WHERE table_name = $1 AND expires_at <= $3 LIMIT $2)
"""
_ONE = "WHERE table_name = $1 AND memory_id = $2"
_KEEP = """
INSERT INTO turnlog_ops.kestra_memories VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (table_name, memory_id) DO UPDATE
SET (history, expires_local, expires_at, ttl, held_at) = ($4, $5, $6, $7, $8)
"""


class Expiry(NamedTuple):
    local: datetime | None = None
    at: datetime | None = None
    ttl: timedelta | None = None

    def slid_from(self, moment: datetime) -> "Expiry":
        if self.local is None or self.at is None or self.ttl is None or moment + self.ttl <= self.at:
            return self
        return Expiry(self.local + (moment + self.ttl - self.at), moment + self.ttl, self.ttl)


class Save(NamedTuple):
    """`memory_json` is None for a deletion."""

    id: int
    idempotency_key: str
    memory_json: str | None
    expiry: Expiry


class Notes(msgspec.Struct):
    """A row of `kestra_memories`, which explains the fields."""

    stream: str
    history: History
    expiry: Expiry = Expiry()
    held_at: str | None = None


def checked_name(name: str) -> str:
    """The table that Kestra means by this name."""
    if not _NAME.fullmatch(name):
        raise Invalid(f"The table name {name!r} does not match Kestra's pattern ^{_NAME.pattern}$.")
    return name.lower()


class Memory:
    """One memory ID, inside a transaction that keeps other bridges off it."""

    def __init__(self, tx: Sql, table: str, memory_id: str) -> None:
        self.id = memory_id
        self._tx = tx
        self._table = table
        self._key = (table, memory_id)

    async def next_save(self) -> Save | None:
        columns = "id, idempotency_key, memory_json, expires_local, expires_at, ttl"
        query = f"SELECT {columns} FROM turnlog_ops.kestra_saves {_ONE} ORDER BY id LIMIT 1"
        row = await self._tx.fetchrow(query, *self._key)
        return Save(row[0], row[1], row[2], Expiry(*row[3:])) if row else None

    async def finish(self, save: Save) -> None:
        await self._tx.execute("DELETE FROM turnlog_ops.kestra_saves WHERE id = $1", save.id)

    async def notes(self) -> Notes | None:
        columns = "stream, history, held_at, expires_local, expires_at, ttl"
        row = await self._tx.fetchrow(f"SELECT {columns} FROM turnlog_ops.kestra_memories {_ONE}", *self._key)
        return Notes(row[0], msgspec.msgpack.decode(row[1], type=History), Expiry(*row[3:]), row[2]) if row else None

    async def keep(self, notes: Notes) -> None:
        history = msgspec.msgpack.encode(notes.history)
        await self._tx.execute(_KEEP, *self._key, notes.stream, history, *notes.expiry, notes.held_at)

    async def forget(self) -> None:
        await self._tx.execute(f"DELETE FROM turnlog_ops.kestra_memories {_ONE}", *self._key)

    async def lock_row(self) -> bool:
        """Make Kestra's saves wait. Returns whether there is a row to lock."""
        return bool(await self._tx.fetch(f"SELECT FROM {self._table} WHERE memory_id = $1 FOR UPDATE", self.id))

    async def insert_row(self, memory_json: str, expiry: Expiry) -> bool:
        """False if Kestra was quicker."""
        query = f"""
            INSERT INTO {self._table} (memory_id, memory_json, expires_at) VALUES ($1, $2, $3)
            ON CONFLICT (memory_id) DO NOTHING RETURNING true"""
        return bool(await self._tx.fetchval(query, self.id, memory_json, expiry.local))

    async def update_row(self, memory_json: str, expiry: Expiry) -> None:
        query = f"UPDATE {self._table} SET memory_json = $2, expires_at = $3 WHERE memory_id = $1"
        await self._tx.execute(query, self.id, memory_json, expiry.local)

    async def delete_row(self) -> None:
        await self._tx.execute(f"DELETE FROM {self._table} WHERE memory_id = $1", self.id)


class Table:
    """`name` is quoted and has its schema."""

    def __init__(self, db: Database, name: str) -> None:
        self.name = name
        self._db = db

    @classmethod
    async def open(cls, db: Database, name: str) -> "Table":
        """Find or create the table where the plugin would, if it connected as this user."""
        name = checked_name(name)
        query = "SELECT current_schema(), quote_ident(current_schema()) || '.' || quote_ident($1)"
        ((schema, quoted),) = await db.fetch(query, name)
        if schema in (None, db.schema):
            raise Misconfigured(
                "This user's first schema is missing or is Turnlog's own, so Kestra's table cannot go there. "
                "Give --kestra-postgres with the user that Kestra connects as."
            )
        await migrate(db, "turnlog_ops", [__package__])
        return cls(db, quoted)

    async def attach(self, target: str) -> bool:
        """Capture for `target`, a hash that names a log and a store. True if the table had to be taken over for it."""
        if await self._db.fetchval(_IS_ATTACHED, self.name, target):
            return False
        try:
            async with self._db.transaction() as tx:
                await tx.lock(f"turnlog_ops.kestra {self.name}")
                if await tx.fetchval(_IS_ATTACHED, self.name, target):
                    return False
                await tx.execute(f"CREATE TABLE IF NOT EXISTS {self.name} {_LAYOUT}")
                for trigger, when in _TRIGGERS.items():
                    await tx.execute(
                        f"CREATE OR REPLACE TRIGGER {trigger} {when.format(table=self.name)} "
                        f"EXECUTE FUNCTION turnlog_ops.kestra_capture('{target}')"
                    )
                # Notes about another target would make its sessions look deleted, and their rows with them.
                await tx.execute("DELETE FROM turnlog_ops.kestra_memories WHERE table_name = $1", self.name)
                await tx.execute(_ADOPT.format(table=self.name), self.name)
        except asyncpg.InsufficientPrivilegeError as error:
            raise Misconfigured(f"Cannot bridge {self.name} ({error}). Connect as the user that Kestra does.") from None
        except asyncpg.SyntaxOrAccessError as error:
            raise Misconfigured(f"{self.name} is not a table in Kestra's layout ({error.args[0]}).") from None
        return True

    async def detach(self) -> None:
        async with self._db.transaction() as tx:
            for trigger in _TRIGGERS:
                await tx.execute(f"DROP TRIGGER IF EXISTS {trigger} ON {self.name}")
            await tx.execute("DELETE FROM turnlog_ops.kestra_memories WHERE table_name = $1", self.name)

    async def due(self, now: datetime, limit: int) -> list[str]:
        """Memory IDs with a save to log, or whose time is up."""
        return [row[0] for row in await self._db.fetch(_DUE, self.name, limit, now)]

    async def followed(self, streams: Collection[str] | None = None) -> list[str]:
        """The memory IDs of these streams, or all, whose rows follow their sessions."""
        query = "SELECT memory_id FROM turnlog_ops.kestra_memories WHERE table_name = $1"
        if streams is None:
            return [row[0] for row in await self._db.fetch(query, self.name)]
        return [row[0] for row in await self._db.fetch(f"{query} AND stream = ANY ($2)", self.name, list(streams))]

    @asynccontextmanager
    async def memory(self, memory_id: str) -> AsyncIterator[Memory]:
        """What is written to the row in here is not captured, so nothing echoes."""
        async with self._db.transaction("SET LOCAL turnlog_bridge.writing = on") as tx:
            await tx.lock(f"turnlog_ops.kestra {self.name} {memory_id}")
            yield Memory(tx, self.name, memory_id)
