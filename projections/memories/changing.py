"""The rules for writing and erasing one memory."""

from typing import Any

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.memories import MemoryBody, MemoryErased, MemoryWritten
from turnlog.projections.base import Batch, Entry, Outcome, columns, has_passed
from turnlog.projections.memories.rows import body_columns, delete_memories, insert
from turnlog.projections.memories.withdrawn import withdraw

_OLD = """
SELECT old.* FROM unnest($1::text[], $2::text[]) AS wanted (stream, memory), LATERAL (
    SELECT stream, memory, owner, body_key, created_at, expires_at, cites, read_from, read_through,
        EXISTS (SELECT FROM turnlog.withdrawn_facts WHERE stream = old.stream AND memory = old.memory) AS withdrawn
    FROM turnlog.memories AS old WHERE stream = wanted.stream AND memory = wanted.memory OFFSET 0
) AS old
"""

_bodies = msgspec.json.Decoder(MemoryBody)


async def read_changes(sql: Sql, keys: list[str]) -> list[Row]:
    query = "SELECT key, stream, revision, created FROM turnlog.memory_changes WHERE key = ANY ($1)"
    return await sql.fetch(query, keys) if keys else []


async def write(batch: Batch, entries: list[Entry[MemoryWritten]]) -> None:
    """The outcome's detail is the revision that the event found, if the memory existed."""
    accepted, rows, created = [], [], set()
    for entry, old in await _with_old_rows(batch, entries):
        commit = entry.commit
        current = None if old is None or has_passed(old["expires_at"], commit.recorded_at) else old
        revision = current["body_key"] if current else None
        if commit.previous not in (None, revision):
            entry.refuse("revision", revision)
        elif commit.must_be_new and current:
            entry.refuse("exists", revision)
        else:
            if current:
                entry.outcome = Outcome(None, revision)
            else:
                created.add(commit.id)
            accepted.append((entry, old))
            rows.append(_row(batch, entry, current))
    await _remove(batch, accepted, created)
    await insert(batch, "memories", rows)


async def erase(batch: Batch, entries: list[Entry[MemoryErased]]) -> None:
    await _remove(batch, await _with_old_rows(batch, entries), set())


async def _with_old_rows(batch: Batch, entries: list[Entry[Any]]) -> list[tuple[Entry[Any], Row | None]]:
    """Repeats are refused and left out. Their outcome's detail is the first one's revision, and whether it created."""
    changes = await read_changes(batch.tx, [entry.commit.key for entry in entries if entry.commit.key])
    firsts = {(key, stream): first for key, stream, *first in changes}
    rows = await batch.tx.fetch(_OLD, *columns((entry.commit.stream, entry.commit.memory) for entry in entries))
    old = {row["stream"]: row for row in rows}
    for entry in entries:
        if first := firsts.get((entry.commit.key, entry.commit.stream)):
            entry.refuse("repeat", first)
    return [(entry, old.get(entry.commit.stream)) for entry in entries if not entry.outcome.refusal]


async def _remove(batch: Batch, changes: list[tuple[Entry[Any], Row | None]], created: set[str]) -> None:
    """A written memory's row is deleted too, which takes what was derived from its old text along."""
    entries = [entry for entry, _ in changes]
    await withdraw(batch, changes)
    await delete_memories(
        batch, entries, "memory = value", [(old["stream"], old["memory"]) for _, old in changes if old]
    )
    keyed = [entry.commit for entry in entries if entry.commit.key]
    done = [{"key": c.key, "stream": c.stream, "revision": c.id, "created": c.id in created} for c in keyed]
    await insert(batch, "memory_changes", done)


def _row(batch: Batch, entry: Entry[MemoryWritten], current: Row | None) -> dict[str, Any]:
    commit = entry.commit
    row: dict[str, Any] = body_columns(batch.body(entry, commit.id, _bodies)) | {
        "stream": commit.stream,
        "memory": commit.memory,
        "store": commit.store,
        "owner": commit.owner,
        "namespace": commit.namespace,
        "body_key": commit.id,
        "log_offset": entry.offset,
        "created_at": current["created_at"] if current and not commit.anew else commit.recorded_at,
        "updated_at": commit.recorded_at,
        "expires_at": commit.expires_at,
        "cites": [],
    }
    # A fact that is given to another owner no longer points at the first owner's turns.
    if current and current["owner"] == commit.owner:
        row |= {name: current[name] for name in ("cites", "read_from", "read_through")}
    return row
