"""Keeps a fact that a user changed or erased from being learned again.

A model may word a fact differently each time, so it is the cited turns that are closed to extraction: they yield no
new facts, and the other facts that they gave stay as they are.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.memories import WithdrawalBody
from turnlog.projections.base import Batch, Entry, columns
from turnlog.projections.memories.rows import insert

_ERASE_SOURCES = """
UPDATE turnlog.withdrawn_facts AS fact SET source = NULL FROM unnest($1::text[], $2::text[]) AS erased (stream, turn)
WHERE fact.stream = erased.stream AND cites[1] = turn AND source IS NOT NULL
RETURNING fact.stream, log_offset, body_key
"""

_DELETE = """
DELETE FROM turnlog.withdrawn_facts AS fact USING unnest($1::text[], $2::text[]) AS erased (stream, owner)
WHERE fact.stream = erased.stream AND (fact.owner = erased.owner OR erased.owner IS NULL)
RETURNING fact.stream, log_offset, CASE WHEN source IS NOT NULL THEN body_key END AS body_key
"""

# While the turn itself is there, the same words in a later turn are a new statement.
_SOURCES = """
SELECT source FROM turnlog.withdrawn_facts AS fact JOIN turnlog.sessions AS session USING (stream, owner)
WHERE stream = ANY ($1) AND source IS NOT NULL
    AND read_through < (SELECT min(seq) FROM turnlog.turns WHERE stream = fact.stream)
"""

_bodies = msgspec.json.Decoder(WithdrawalBody)


@dataclass
class Withdrawn:
    """One stream's withdrawn facts, and the turns that they cite."""

    memories: set[str] = field(default_factory=set)
    turns: set[str] = field(default_factory=set)


async def read_withdrawn(sql: Sql, streams: Sequence[str]) -> defaultdict[str, Withdrawn]:
    withdrawn: defaultdict[str, Withdrawn] = defaultdict(Withdrawn)
    query = "SELECT stream, memory, cites FROM turnlog.withdrawn_facts WHERE stream = ANY ($1)"
    for stream, memory, cites in await sql.fetch(query, streams):
        withdrawn[stream].memories.add(memory)
        withdrawn[stream].turns.update(cites)
    return withdrawn


async def withdrawn_sources(sql: Sql, streams: Sequence[str]) -> set[str]:
    """A fact with one of these sources is from a copy of a closed turn, in a session that was replaced."""
    return {source for (source,) in await sql.fetch(_SOURCES, streams)}


async def withdraw(batch: Batch, changes: Sequence[tuple[Entry[Any], Row | None]]) -> None:
    """Each change comes with the row that it takes the place of."""
    rows = []
    for entry, old in changes:
        key = entry.commit.withdrawal_key
        if old and old["cites"] and not old["withdrawn"]:
            body = batch.body(entry, key, _bodies)
            rows.append(dict(old, body_key=key, log_offset=entry.offset, source=body and body.source))
        elif key in entry.bodies:
            batch.purge(entry.partition, entry.offset, key)
    await insert(batch, "withdrawn_facts", rows)


async def erase_sources(batch: Batch, entries: Sequence[Entry[Any]], turns: Sequence[tuple[str, str]]) -> None:
    """`turns` are the streams and IDs of erased turns, of whose text no hash may stay."""
    if turns:
        await batch.delete(entries, _ERASE_SOURCES, *columns(turns))


async def forget(batch: Batch, entries: Sequence[Entry[Any]], owners: Sequence[tuple[str, str | None]]) -> None:
    """`owners` are streams, each with an owner or None for all."""
    if owners:
        await batch.delete(entries, _DELETE, *columns(owners))
