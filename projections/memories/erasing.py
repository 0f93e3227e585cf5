"""Memories go when they expire, and with the turns, session or owner that they came from if that is erased."""

from turnlog.events.commits.memories import MemoriesExpired
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, TurnsErased
from turnlog.projections.base import Batch, Entry
from turnlog.projections.memories import withdrawn
from turnlog.projections.memories.rows import delete_memories
from turnlog.projections.window.deriving import rewind_extraction

# A key is a stream and its store.
_DUE = "SELECT DISTINCT stream || ' ' || store AS key, now() AS ready_at FROM turnlog.{table} WHERE expires_at <= now()"
DUE_MEMORIES, DUE_REQUESTS = _DUE.format(table="memories"), _DUE.format(table="noted_requests")


async def follow_turns(batch: Batch, entries: list[Entry[TurnsErased]]) -> None:
    await withdrawn.erase_sources(
        batch, entries, [(e.commit.stream, turn) for e in entries for turn in e.outcome.detail]
    )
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
    streams = [(entry.commit.stream, None) for entry in entries if entry.commit.forget]
    await delete_memories(batch, entries, "true", streams)
    await withdrawn.forget(batch, entries, streams)


async def erase_owner(batch: Batch, entries: list[Entry[OwnerErased]]) -> None:
    owners = [(entry.commit.stream, entry.commit.owner) for entry in entries]
    await delete_memories(batch, entries, "owner = value", owners)
    await withdrawn.forget(batch, entries, owners)


async def expire(batch: Batch, entries: list[Entry[MemoriesExpired]]) -> None:
    times = [(entry.commit.stream, entry.commit.recorded_at) for entry in entries]
    await delete_memories(batch, entries, "expires_at <= value", times, "timestamptz")
