"""The rules for events that take turns away."""

from turnlog.database import Row
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, SessionExpired, TurnsErased
from turnlog.projections.base import Batch, Entry, Outcome, Removal, has_passed
from turnlog.projections.window.changes import REMOVED_TURN, Changes
from turnlog.projections.window.state import SessionState

_ERASE_ONE = f"DELETE FROM turnlog.turns AS turn WHERE stream = $1 AND event_id = $2 RETURNING {REMOVED_TURN}"

_ERASE_LAST = f"""
DELETE FROM turnlog.turns AS turn WHERE stream = $1
    AND seq IN (SELECT seq FROM turnlog.turns WHERE stream = $1 ORDER BY seq DESC LIMIT $2)
RETURNING {REMOVED_TURN}
"""

_LAST_SYSTEM = "SELECT max(seq) FROM turnlog.turns WHERE stream = $1 AND role = 'system'"


def delete(changes: Changes, entry: Entry[SessionDeleted], session: SessionState) -> None:
    changes.end(entry, session)


def expire(changes: Changes, entry: Entry[SessionExpired], session: SessionState) -> None:
    if session.last_append == entry.commit.last_append and has_passed(session.expires_at, entry.commit.recorded_at):
        changes.end(entry, session)
    else:
        entry.refuse("stale")


def erase_owner(changes: Changes, entry: Entry[OwnerErased], session: SessionState) -> None:
    if session.owner == entry.commit.owner:
        changes.end(entry, session)


async def erase_turns(batch: Batch, entries: list[Entry[TurnsErased]]) -> None:
    """The outcome's detail lists the erased turns' IDs."""
    changes = await Changes.load(batch, entries)
    for entry in entries:
        session = changes.session(entry)
        if not session.exists_at(entry.commit.recorded_at):
            entry.refuse("missing")
        elif session.owner != entry.commit.owner:
            entry.refuse("owner")
        elif erased := await _delete_rows(batch, entry):
            await _account_for(changes, entry, session, erased)
        else:
            entry.refuse("missing")
    await changes.save()


async def _delete_rows(batch: Batch, entry: Entry[TurnsErased]) -> list[Row]:
    commit = entry.commit
    statement, which = (_ERASE_ONE, commit.turn) if commit.turn else (_ERASE_LAST, commit.last)
    return sorted(await batch.delete([entry], statement, commit.stream, which), key=lambda row: row["seq"])


async def _account_for(changes: Changes, entry: Entry[TurnsErased], session: SessionState, erased: list[Row]) -> None:
    seqs = [row["seq"] for row in erased]
    session.turn_count -= len(seqs)
    session.revision = entry.commit.id
    if seqs[0] <= session.summarized_through:
        session.forget_summary()
    if session.last_system_seq in seqs:
        session.last_system_seq = await changes.batch.tx.fetchval(_LAST_SYSTEM, session.stream)
    changes.rename(entry, session)
    changes.keep(session)
    entry.removal = Removal(seqs)
    entry.outcome = Outcome(None, [row["event_id"] for row in erased])
