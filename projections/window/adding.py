"""The rules for events that add turns."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import msgspec

from turnlog.events.commits.sessions import TurnBody, TurnRef, TurnsAppended, TurnsReplaced, TurnsWritten
from turnlog.projections.base import Entry, Outcome
from turnlog.projections.window.changes import Changes, TurnRow
from turnlog.projections.window.state import SessionState
from turnlog.projections.window.turn import text_and_rich

_bodies = msgspec.json.Decoder(TurnBody)


def append_keys(entries: list[Entry[TurnsAppended]]) -> Iterator[str]:
    return (turn.key for entry in entries for turn in entry.commit.turns if turn.key)


def replace_keys(entries: list[Entry[TurnsReplaced]]) -> Iterator[str]:
    return (entry.commit.key for entry in entries if entry.commit.key)


def append(changes: Changes, entry: Entry[TurnsAppended], session: SessionState) -> None:
    """The outcome's detail maps each repeated turn's ID to the first turn's ID and seq."""
    commit = entry.commit
    exists = session.exists_at(commit.recorded_at)
    if exists and commit.owner_required and commit.owner != session.owner:
        return entry.refuse("owner")
    repeats = {turn.id: changes.keys[turn.key] for turn in commit.turns if turn.key in changes.keys}
    fresh = [turn for turn in commit.turns if turn.id not in repeats] if repeats else commit.turns
    if not fresh or (repeats and commit.all_or_none):
        return entry.refuse("repeat", repeats)
    if exists and commit.must_be_new:
        return entry.refuse("exists")
    if repeats:
        entry.outcome = Outcome(None, repeats)
        for turn_id in repeats:
            changes.batch.purge(entry.partition, entry.offset, turn_id)
    if not exists:
        session = _begin(changes, entry, session)
        session.name(changes.batch.body(entry, fresh[0].id, _bodies))
    return _add(changes, entry, session, fresh)


def replace(changes: Changes, entry: Entry[TurnsReplaced], session: SessionState) -> None:
    commit = entry.commit
    exists = session.exists_at(commit.recorded_at)
    if exists and commit.owner != session.owner:
        return entry.refuse("owner")
    if commit.key in changes.keys:
        return entry.refuse("repeat", {commit.id: changes.keys[commit.key]})
    if exists:
        changes.drop_turns(entry, session)
    else:
        session = _begin(changes, entry, session)
    changes.rename(entry, session)
    if commit.key:
        changes.use_key(commit.key, commit.turns[0].id if commit.turns else commit.id, session.last_seq + 1)
    return _add(changes, entry, session, commit.turns)


def _begin(changes: Changes, entry: Entry[Any], previous: SessionState) -> SessionState:
    commit: TurnsWritten = entry.commit
    session = changes.end(entry, previous)
    session.live, session.owner, session.namespace = True, commit.owner, commit.namespace
    session.created_at, session.revision, session.extracted_through = commit.recorded_at, commit.id, session.last_seq
    return session


def _add(changes: Changes, entry: Entry[Any], session: SessionState, turns: list[TurnRef]) -> None:
    commit: TurnsWritten = entry.commit
    stream, offset, recorded_at = commit.stream, entry.offset, commit.recorded_at
    for seq, turn in enumerate(turns, session.last_seq + 1):
        body = changes.batch.body(entry, turn.id, _bodies)
        row = TurnRow(stream, seq, turn.id, turn.role, offset, recorded_at, turn.created_at or recorded_at)
        if body:
            row.actor_id, (row.text, row.rich) = body.actor_id, text_and_rich(body)
            if body.metadata:
                row.metadata = str(body.metadata, "utf-8")
        changes.turns.append(row)
        if turn.key and turn.key not in changes.keys:
            changes.use_key(turn.key, turn.id, seq)
        if turn.role == "system":
            session.last_system_seq = seq
        elif turn.role == "user" and session.owner and not session.facts_due_at:
            session.facts_due_at = recorded_at
    session.last_seq += len(turns)
    session.turn_count += len(turns)
    session.updated_at, session.last_append = recorded_at, commit.id
    session.summarize_at, session.summary_retains = commit.policy.summarize_at, commit.policy.summary_retains
    session.max_messages = commit.max_messages or session.max_messages
    session.ttl_ms = commit.ttl_ms or session.ttl_ms
    ttl_ms = session.ttl_ms or commit.policy.ttl_ms
    session.expires_at = recorded_at + timedelta(milliseconds=ttl_ms) if ttl_ms else None
    changes.keep(session)
