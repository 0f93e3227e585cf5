"""Decisions are made in memory, then written with a few statements whatever their number."""

from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any

import msgspec

from turnlog.events.commits.sessions import SessionNames
from turnlog.projections.base import Batch, C, Entry, Fold, Removal, columns
from turnlog.projections.transaction import Table
from turnlog.projections.window.state import LOAD, SAVE, SessionState, as_states

REMOVED_TURN = "turn.stream, turn.seq, event_id, log_offset, CASE WHEN text IS NOT NULL THEN event_id END AS body_key"

_READ_KEYS = """
SELECT key, event_id, seq FROM turnlog.idempotency_keys WHERE key = ANY (ARRAY(SELECT jsonb_array_elements_text($1)))
"""

_DROP_TURNS = f"""
DELETE FROM turnlog.turns AS turn USING unnest($1::text[], $2::bigint[]) AS dropped (stream, through)
WHERE turn.stream = dropped.stream AND turn.seq <= through
RETURNING {REMOVED_TURN}
"""

_names = msgspec.json.Decoder(SessionNames)


class TurnRow(msgspec.Struct, omit_defaults=True, gc=False):
    stream: str
    seq: int
    event_id: str
    role: str
    log_offset: int
    recorded_at: datetime
    created_at: datetime
    actor_id: str | None = None
    text: str | None = None
    rich: str | None = None
    metadata: str | None = None


class _KeyRow(msgspec.Struct, gc=False):
    key: str
    event_id: str
    seq: int


_TURNS, _KEYS = Table("turnlog.turns", TurnRow), Table("turnlog.idempotency_keys", _KeyRow)


class Changes:
    def __init__(self, batch: Batch, entries: list[Entry[Any]], sessions: dict[str, SessionState]) -> None:
        self.batch = batch
        # The first turn stored under each idempotency key: its ID and seq.
        self.keys: dict[str, tuple[str, int]] = {}
        self.turns: list[TurnRow] = []
        self._entries = entries
        self._sessions = sessions
        self._changed: set[str] = set()
        self._new_keys: list[_KeyRow] = []
        self._dropped_through: dict[str, int] = {}

    @classmethod
    async def load(cls, batch: Batch, entries: list[Entry[Any]], keys: Iterable[str] = ()) -> "Changes":
        streams = list({entry.commit.stream for entry in entries})
        changes = cls(batch, entries, as_states(await batch.tx.peek(LOAD, streams)))
        if wanted := list(keys):
            rows = await batch.tx.peek(_READ_KEYS, msgspec.json.encode(wanted).decode())
            changes.keys = {key: (event_id, seq) for key, event_id, seq in rows}
        return changes

    def session(self, entry: Entry[Any]) -> SessionState:
        return self._sessions.get(entry.commit.stream) or SessionState(entry.commit.stream, entry.commit.store)

    def keep(self, session: SessionState) -> None:
        self._sessions[session.stream] = session
        self._changed.add(session.stream)

    def use_key(self, key: str, event_id: str, seq: int) -> None:
        self.keys[key] = (event_id, seq)
        self._new_keys.append(_KeyRow(key, event_id, seq))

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
        await tx.insert(_TURNS, self.turns)
        await tx.insert(_KEYS, self._new_keys)
        if self._dropped_through:
            await self.batch.delete(self._entries, _DROP_TURNS, *columns(self._dropped_through.items()))
        if self._changed:
            await tx.write(SAVE, [self._sessions[stream] for stream in sorted(self._changed)])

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
