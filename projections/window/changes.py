"""Decisions are made in memory, then written with a few statements whatever their number."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from turnlog.events.commits.sessions import SessionNames
from turnlog.projections.base import Batch, C, Entry, Fold, Removal, columns
from turnlog.projections.window.state import SessionState, load_states, save_states

_TURN_COLUMNS = (
    *("stream", "seq", "event_id", "role", "log_offset", "recorded_at", "created_at"),
    *("actor_id", "text", "rich", "metadata"),
)

REMOVED_TURN = "turn.stream, turn.seq, event_id, log_offset, CASE WHEN text IS NOT NULL THEN event_id END AS body_key"

_DROP_TURNS = f"""
DELETE FROM turnlog.turns AS turn USING unnest($1::text[], $2::bigint[]) AS dropped (stream, through)
WHERE turn.stream = dropped.stream AND turn.seq <= through
RETURNING {REMOVED_TURN}
"""

_names = msgspec.json.Decoder(SessionNames)


class Changes:
    def __init__(self, batch: Batch, entries: list[Entry[Any]], sessions: dict[str, SessionState]) -> None:
        self.batch = batch
        # The first turn stored under each idempotency key: its ID and seq.
        self.keys: dict[str, tuple[str, int]] = {}
        self.turns: list[tuple[object, ...]] = []
        self._entries = entries
        self._sessions = sessions
        self._changed: set[str] = set()
        self._new_keys: list[tuple[str, str, int]] = []
        self._dropped_through: dict[str, int] = {}

    @classmethod
    async def load(cls, batch: Batch, entries: list[Entry[Any]], keys: Iterable[str] = ()) -> "Changes":
        changes = cls(batch, entries, await load_states(batch.tx, {entry.commit.stream for entry in entries}))
        if wanted := list(keys):
            rows = await batch.tx.fetch(
                "SELECT key, event_id, seq FROM turnlog.idempotency_keys WHERE key = ANY ($1)", wanted
            )
            changes.keys = {key: (event_id, seq) for key, event_id, seq in rows}
        return changes

    def session(self, entry: Entry[Any]) -> SessionState:
        return self._sessions.get(entry.commit.stream) or SessionState(entry.commit.stream, entry.commit.store)

    def keep(self, session: SessionState) -> None:
        self._sessions[session.stream] = session
        self._changed.add(session.stream)

    def use_key(self, key: str, event_id: str, seq: int) -> None:
        self.keys[key] = (event_id, seq)
        self._new_keys.append((key, event_id, seq))

    def drop_turns(self, entry: Entry[Any], session: SessionState) -> None:
        self._dropped_through[session.stream] = session.extracted_through = session.last_seq
        session.turn_count, session.last_system_seq, session.facts_due_at = 0, None, None
        session.revision = entry.commit.id
        session.forget_summary()
        entry.removal = Removal(None)

    def end(self, entry: Entry[Any], session: SessionState) -> SessionState:
        """Drop the session, if there is one. Returns the empty state that takes its place."""
        if not session.live:
            return session
        self.drop_turns(entry, session)
        self._purge_names(entry, session)
        ended = SessionState(session.stream, session.store, session.last_seq)
        self.keep(ended)
        return ended

    def rename(self, entry: Entry[Any], session: SessionState) -> None:
        """Take the session's clear IDs from this event, as the body that held them may be about to go."""
        self._purge_names(entry, session)
        session.names_key, session.names_offset = entry.commit.id, entry.offset
        session.name(self.batch.body(entry, entry.commit.id, _names))

    async def save(self) -> None:
        tx = self.batch.tx
        if self.turns:
            await tx.copy("turnlog.turns", _TURN_COLUMNS, self.turns)
        if self._new_keys:
            await tx.copy("turnlog.idempotency_keys", ("key", "event_id", "seq"), self._new_keys)
        if self._dropped_through:
            await self.batch.delete(self._entries, _DROP_TURNS, *columns(self._dropped_through.items()))
        if self._changed:
            await save_states(tx, [self._sessions[stream] for stream in sorted(self._changed)])

    def _purge_names(self, entry: Entry[Any], session: SessionState) -> None:
        if session.names_key is not None and session.names_offset is not None:
            self.batch.purge(entry.partition, session.names_offset, session.names_key)


def deciding(
    decide: Callable[[Changes, Entry[C], SessionState], None],
    keys: Callable[[list[Entry[C]]], Iterable[str]] | None = None,
) -> Fold:
    """Make a fold from a decision about one event. `keys` lists the idempotency keys that it will look up."""

    async def fold(batch: Batch, entries: list[Entry[C]]) -> None:
        changes = await Changes.load(batch, entries, keys(entries) if keys else ())
        for entry in entries:
            decide(changes, entry, changes.session(entry))
        await changes.save()

    return fold
