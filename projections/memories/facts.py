"""Stores the facts of an extraction that the session has accepted."""

from datetime import timedelta
from typing import Any

import msgspec

from turnlog.events.commits.derived import FactBody, FactRef, FactsExtracted
from turnlog.projections.base import Batch, Entry
from turnlog.projections.memories.erasing import delete_memories

# As JSON, because `unnest` cannot make columns that are arrays themselves.
_INSERT = """
INSERT INTO turnlog.memories SELECT * FROM json_populate_recordset(NULL::turnlog.memories, $1::text::json)
ON CONFLICT DO NOTHING
"""

_bodies = msgspec.json.Decoder(FactBody)


async def store(batch: Batch, entries: list[Entry[FactsExtracted]]) -> None:
    replaced = [(entry.commit.stream, memory) for entry in entries for memory in entry.commit.replaces]
    await delete_memories(batch, entries, "memory = value", replaced)
    if rows := [_row(batch, entry, fact) for entry in entries for fact in entry.commit.facts]:
        await batch.tx.execute(_INSERT, msgspec.json.encode(rows).decode())


def _row(batch: Batch, entry: Entry[FactsExtracted], fact: FactRef) -> dict[str, Any]:
    commit = entry.commit
    row = {
        "stream": commit.stream,
        "memory": fact.memory,
        "store": commit.store,
        "owner": commit.owner,
        "namespace": commit.namespace,
        "body_key": fact.id,
        "log_offset": entry.offset,
        "created_at": commit.recorded_at,
        "updated_at": commit.recorded_at,
        "expires_at": commit.recorded_at + timedelta(milliseconds=commit.ttl_ms) if commit.ttl_ms else None,
        "cites": fact.cites,
        "read_from": fact.read_from,
        "read_through": fact.read_through,
    }
    if body := batch.body(entry, fact.id, _bodies):
        return msgspec.structs.asdict(body) | {"label": body.namespace} | row
    return row
