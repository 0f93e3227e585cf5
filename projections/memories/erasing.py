"""Memories go with the turns, session or owner that they came from, when that is erased rather than dropped."""

from collections.abc import Iterable, Sequence
from typing import Any

from turnlog.database import Row
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, TurnsErased
from turnlog.projections.base import Batch, Entry, columns
from turnlog.projections.window.deriving import rewind_extraction

_DELETE = """
DELETE FROM turnlog.memories AS memory USING unnest($1::text[], $2::{kind}[]) AS erased (stream, value)
WHERE memory.stream = erased.stream AND {condition}
RETURNING memory.stream, log_offset, CASE WHEN text IS NOT NULL THEN body_key END AS body_key, read_from, read_through
"""


async def delete_memories(
    batch: Batch,
    entries: Sequence[Entry[Any]],
    condition: str,
    values: Iterable[tuple[str, object]],
    kind: str = "text",
) -> list[Row]:
    """Delete each stream's memories that meet `condition`, which is SQL about that stream's `value`."""
    arrays = list(columns(values))
    return await batch.delete(entries, _DELETE.format(kind=kind, condition=condition), *arrays) if arrays else []


async def follow_turns(batch: Batch, entries: list[Entry[TurnsErased]]) -> None:
    seqs = [(entry.commit.stream, seq) for entry in entries if entry.removal for seq in entry.removal.seqs or ()]
    erased = await delete_memories(batch, entries, "value BETWEEN read_from AND read_through", seqs, "bigint")
    # A fact that was read from many turns may still hold without the erased one, so the rest are read again.
    reread_from: dict[str, int] = {}
    for stream, first, last in ((row["stream"], row["read_from"], row["read_through"]) for row in erased):
        if first < last:
            reread_from[stream] = min(first, reread_from.get(stream, first))
    if reread_from:
        times = {entry.commit.stream: entry.commit.recorded_at for entry in entries}
        await rewind_extraction(batch.tx, [(stream, seq, times[stream]) for stream, seq in reread_from.items()])


async def forget_session(batch: Batch, entries: list[Entry[SessionDeleted]]) -> None:
    await delete_memories(batch, entries, "true", [(e.commit.stream, None) for e in entries if e.commit.forget])


async def erase_owner(batch: Batch, entries: list[Entry[OwnerErased]]) -> None:
    await delete_memories(batch, entries, "owner = value", [(e.commit.stream, e.commit.owner) for e in entries])
