"""Whether a summary or an extraction still fits its session."""

from collections.abc import Iterable
from datetime import datetime

from turnlog.database import Sql
from turnlog.events.commits.derived import ExtractionReset, FactsExtracted, SummaryWritten
from turnlog.projections.base import Entry, columns
from turnlog.projections.window.changes import Changes
from turnlog.projections.window.state import SessionState

_REWIND = """
UPDATE turnlog.sessions AS session
SET extracted_through = least(extracted_through, rewind.first_seq - 1), facts_due_at = coalesce(facts_due_at, rewind.at)
FROM unnest($1::text[], $2::bigint[], $3::timestamptz[]) AS rewind (stream, first_seq, at)
WHERE session.stream = rewind.stream
"""


def accept_summary(changes: Changes, entry: Entry[SummaryWritten], session: SessionState) -> None:
    commit = entry.commit
    if (commit.revision, commit.after) != (session.revision, session.summarized_through):
        return entry.refuse("stale")
    session.summarized_through = commit.through
    session.summarized_turns += commit.turns
    return changes.keep(session)


def accept_facts(changes: Changes, entry: Entry[FactsExtracted], session: SessionState) -> None:
    commit = entry.commit
    if (commit.revision, commit.after, commit.owner) != (session.revision, session.extracted_through, session.owner):
        return entry.refuse("stale")
    session.extracted_through = commit.through
    if commit.through >= session.last_seq:
        session.facts_due_at = None
    elif session.facts_due_at and not commit.more:
        # Turns that came in meanwhile wait for company like any others.
        session.facts_due_at = commit.recorded_at
    return changes.keep(session)


def reset_extraction(changes: Changes, entry: Entry[ExtractionReset], session: SessionState) -> None:
    if session.owner is None:
        return entry.refuse("missing")
    session.extracted_through, session.facts_due_at = 0, entry.commit.recorded_at
    return changes.keep(session)


async def rewind_extraction(tx: Sql, rewinds: Iterable[tuple[str, int, datetime]]) -> None:
    """Make each stream's turns due again from a seq on, as of a time."""
    await tx.execute(_REWIND, *columns(rewinds))
