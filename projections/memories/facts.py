"""Stores the facts of an extraction that the session has accepted."""

from datetime import timedelta
from typing import Any

import msgspec

from turnlog.events.commits.derived import FactBody, FactRef, FactsExtracted
from turnlog.projections.base import Batch, Entry
from turnlog.projections.memories.rows import body_columns, delete_memories, insert
from turnlog.projections.memories.withdrawn import read_withdrawn
from turnlog.projections.window.deriving import rewind_extraction

_bodies = msgspec.json.Decoder(FactBody)


async def store(batch: Batch, entries: list[Entry[FactsExtracted]]) -> None:
    entries = [entry for entry in entries if entry.commit.facts or entry.commit.replaces]
    if not entries:
        return
    withdrawn = await read_withdrawn(batch.tx, [entry.commit.stream for entry in entries])
    replaced, rows, rewinds = [], [], []
    for entry in entries:
        commit, closed = entry.commit, withdrawn[entry.commit.stream]
        # A user changed or erased a fact while its successor was being extracted.
        if overtaken := not closed.memories.isdisjoint(commit.replaces):
            rewinds.append((commit.stream, commit.after + 1, commit.recorded_at))
        else:
            replaced += [(commit.stream, memory) for memory in commit.replaces]
        for fact in commit.facts:
            if overtaken or not closed.turns.isdisjoint(fact.cites):
                batch.purge(entry.partition, entry.offset, fact.id)
            else:
                rows.append(_row(batch, entry, fact))
    await delete_memories(batch, entries, "memory = value", replaced)
    await insert(batch, "memories", rows)
    if rewinds:
        await rewind_extraction(batch.tx, rewinds)


def _row(batch: Batch, entry: Entry[FactsExtracted], fact: FactRef) -> dict[str, Any]:
    commit = entry.commit
    return body_columns(batch.body(entry, fact.id, _bodies)) | {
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
