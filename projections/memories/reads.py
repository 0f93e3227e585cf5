"""Reads memories, with equal facts merged."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from turnlog.database import Row, Sql
from turnlog.events.store import Store
from turnlog.projections.base import columns
from turnlog.projections.memories.filters import IS_COPY, Arguments, condition
from turnlog.projections.memories.stored import StoredMemory, columns_of
from turnlog.wire.memory_filter import MemoryFilter

SORT_COLUMNS = {"createdAt": "created_at", "updatedAt": "updated_at"}

_SELECT = f"SELECT {columns_of('memory')}, memory.superseded_at FROM turnlog.resolved_memories AS memory"

# The rows named `copy` are those asked for. Each is answered by the row that stands for it and its equals.
_STANDING = f"""
LATERAL (
    {_SELECT} WHERE copy.fingerprint IS NULL AND memory.stream = copy.stream AND memory.memory = copy.memory
    UNION ALL ({_SELECT} WHERE {IS_COPY} ORDER BY memory.said_at DESC, memory.said_order DESC LIMIT 1)
) AS standing
"""

_BY_KEY = f"""
SELECT standing.*, copy.memory AS wanted FROM turnlog.live_memories AS copy, {_STANDING} WHERE copy.memory = ANY ($1)
"""

_FROM_SOURCE = f"""
SELECT standing.* FROM (
    SELECT * FROM (
        SELECT DISTINCT ON (namespace, fingerprint) stream, memory, owner, namespace, fingerprint, said_order
        FROM turnlog.live_memories WHERE stream = $1 AND owner = $2 AND cites <> '{{}}'
        ORDER BY namespace, fingerprint, said_order, memory
    ) AS first_copies ORDER BY said_order, memory OFFSET $3 LIMIT $4
) AS copy, {_STANDING} ORDER BY copy.said_order, copy.memory
"""

_WANTED = "unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY AS memory (owner, namespace, fingerprint, number)"

_COPIES = f"SELECT {columns_of('copy')} FROM {_WANTED} JOIN turnlog.live_memories AS copy ON {IS_COPY}"

_HISTORY = f"""
{_SELECT} WHERE owner = $1 AND namespace IS NOT DISTINCT FROM $2 AND (slot = $3 OR stream = $4 AND memory = $5)
ORDER BY said_at, said_order, memory OFFSET $6 LIMIT $7
"""

_EVIDENCE = f"""
SELECT number, evidence.* FROM {_WANTED}, LATERAL (
    SELECT *, dense_rank() OVER (ORDER BY first_said, stream) AS source_number FROM (
        SELECT stream, memory_id, cites, created_at, coalesce(origin ->> 'sessionId', session_id) AS session_id,
            coalesce(origin ->> 'producer', producer) AS producer,
            min(said_at) OVER (PARTITION BY stream) AS first_said,
            row_number() OVER (PARTITION BY stream ORDER BY read_through, said_order, copy.memory) AS evidence_number
        FROM turnlog.live_memories AS copy WHERE {IS_COPY} AND cites <> '{{}}' AND (stream = $4 OR $4 IS NULL)
    ) AS copies
) AS evidence
WHERE source_number > $5 AND source_number <= $6 AND evidence_number > $7 AND evidence_number <= $8
ORDER BY number, source_number, evidence_number
"""


class Selection(NamedTuple):
    store: Store
    filter: MemoryFilter | None
    superseded: bool = False

    def condition(self, argument: Arguments) -> str:
        current = "" if self.superseded else " AND (memory.slot IS NULL OR memory.superseded_at IS NULL)"
        return condition(self.store, self.filter, argument) + current


async def read_memories(sql: Sql, keys: Sequence[str]) -> dict[str, StoredMemory]:
    """By the key asked for, which may be that of any copy of a fact."""
    return {row["wanted"]: StoredMemory.of(row) for row in await sql.fetch(_BY_KEY, keys)}


async def read_copies(sql: Sql, fact: StoredMemory) -> list[StoredMemory]:
    """The rows that are merged with this one now, whether or not it is still among them."""
    return list(map(StoredMemory.of, await sql.fetch(_COPIES, *_merged([fact])))) if fact.fingerprint else []


async def list_memories(
    sql: Sql, selection: Selection, sort_by: str, descending: bool, after: tuple[datetime, str] | None, limit: int
) -> list[StoredMemory]:
    """`after` is a time and a memory's key."""
    argument, column, order = Arguments(), SORT_COLUMNS[sort_by], "DESC" if descending else "ASC"
    where = selection.condition(argument)
    if after:
        where += f" AND ({column}, memory) {'<' if descending else '>'} ({argument(after[0])}, {argument(after[1])})"
    query = f"{_SELECT} WHERE {where} ORDER BY {column} {order}, memory {order} LIMIT {limit:d}"
    return list(map(StoredMemory.of, await sql.fetch(query, *argument)))


async def list_candidates(sql: Sql, selection: Selection, characters: int, after: Row | None, limit: int) -> list[Row]:
    """Each memory's stream, key, body key, the start of its text, producer and time. The newest come first."""
    argument = Arguments()
    where = selection.condition(argument)
    if after:
        where += f" AND (created_at, memory) < ({argument(after['created_at'])}, {argument(after['memory'])})"
    query = f"""
        SELECT stream, memory, body_key, left(text, {characters:d}), producer, created_at
        FROM turnlog.resolved_memories AS memory WHERE {where} ORDER BY created_at DESC, memory DESC LIMIT {limit:d}
    """
    return await sql.fetch(query, *argument)


async def list_history(sql: Sql, memory: StoredMemory, offset: int, limit: int) -> list[StoredMemory]:
    names = (memory.owner, memory.namespace, memory.slot, memory.stream, memory.memory)
    return list(map(StoredMemory.of, await sql.fetch(_HISTORY, *names, offset, limit)))


async def list_from_source(sql: Sql, stream: str, owner: str, offset: int, limit: int) -> list[StoredMemory]:
    return list(map(StoredMemory.of, await sql.fetch(_FROM_SOURCE, stream, owner, offset, limit)))


async def read_evidence(
    sql: Sql, facts: Sequence[StoredMemory], sources: range, evidence: range, stream: str | None = None
) -> list[Row]:
    """A stretch of each fact's sessions, and a stretch of its copies in each. `number` counts `facts` from 1."""
    stretches = (sources.start, sources.stop, evidence.start, evidence.stop)
    return await sql.fetch(_EVIDENCE, *_merged(facts), stream, *stretches) if facts else []


async def holds_memories(sql: Sql, namespace: str) -> bool:
    return bool(await sql.fetchval("SELECT true FROM turnlog.live_memories WHERE namespace = $1 LIMIT 1", namespace))


def _merged(facts: Sequence[StoredMemory]) -> list[Sequence[object]]:
    return list(columns((fact.owner, fact.namespace, fact.fingerprint) for fact in facts))
