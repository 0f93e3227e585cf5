"""Finds the turns that an earlier import has stored.

The fold would drop a repeated key by itself. Looking first keeps a rerun out of the log, and catches what keys cannot:
a source that only opens like another, a window that has slid, and an export that returns to its own store.
"""

from turnlog.database import Sql
from turnlog.events.keys import idempotency_key
from turnlog.producers.importers.identity import gist, key_after, salted
from turnlog.producers.importers.source import Entry
from turnlog.projections.window import history
from turnlog.projections.window.reads import read_turns
from turnlog.service.importing.sessions import Session

# A turn, and its key before any salt.
Keyed = tuple[Entry, str]

# How many turns of other writers may stand between two that one import stored.
_INTERLEAVED = 50


def stored_key(session: Session, key: str) -> str:
    return idempotency_key(session.stream, salted(session.salt, key))


async def find_stored(sql: Sql, groups: list[tuple[Session, list[Keyed]]]) -> list[list[int | None]]:
    """For each turn, its seq if it has been stored."""
    hashes = [[stored_key(session, key) for _, key in turns] for session, turns in groups]
    used = await history.read_used_keys(sql, [key for keys in hashes for key in keys])
    found = [[used.get(key) for key in keys] for keys in hashes]

    places, wanted, searched = [], [], []
    for (session, turns), seqs in zip(groups, found, strict=True):
        ids = [entry.event_id for (entry, _), seq in zip(turns, seqs, strict=True) if entry.event_id and not seq]
        if ids and session.begun and not session.salt and session.exported_here is not False:
            places.append((session.stream, session.last_seq if session.exported_here else 0, len(ids)))
            wanted += ids
            searched.append((session, turns, seqs))
    own = await history.find_event_ids(sql, places, wanted)
    for session, turns, seqs in searched:
        seqs[:] = [seq or own.get(entry.event_id or "") for (entry, _), seq in zip(turns, seqs, strict=True)]
        session.exported_here = session.exported_here or any(entry.event_id in own for entry, _ in turns)
    return found


async def goes_another_way(sql: Sql, session: Session, new_key: str) -> bool:
    """A new turn follows a repeated opening. Has the source grown, or is it another one that opens alike?

    It is another if the import that stored the opening went on differently, or if it was found to be before.
    """
    following = await history.read_turns_after(sql, session.stream, session.last_seq, _INTERLEAVED)
    keys = [stored_key(session, key_after(session.last_key, turn.as_event(session.id))) for turn in following]
    keys.append(idempotency_key(session.stream, salted(salted(session.salt, new_key), session.first_key)))
    return bool(await history.read_used_keys(sql, keys))


async def past_overlap(sql: Sql, session: Session, window: list[Entry]) -> list[Entry]:
    """Of a window on a conversation, what comes after the end of the stored turns.

    A window keeps its system message while the others slide, so that is matched apart from them.
    """
    stored = [turn.as_event(session.id) for turn in await read_turns(sql, session.stream, last=2 * len(window))]
    tail = [gist(turn) for turn in stored if turn.role != "SYSTEM"]
    head = [gist(entry.turn) for entry in window if entry.turn.role != "system"]
    overlap = next((n for n in range(min(len(tail), len(head)), 0, -1) if tail[-n:] == head[:n]), 0)
    fresh = []
    for entry in window:
        if entry.turn.role != "system" and overlap:
            overlap -= 1
        elif entry.turn.role != "system" or not overlap:
            fresh.append(entry)
    return fresh
