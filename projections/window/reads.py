"""Reads of sessions and turns. None of them shows a session that has expired."""

from collections.abc import Sequence
from datetime import datetime

from turnlog.database import Row, Sql
from turnlog.projections.window.state import COLUMNS, SessionState
from turnlog.projections.window.turn import TURN_COLUMNS, StoredTurn

SORT_COLUMNS = {"sessionId": "session_id", "createdAt": "created_at", "updatedAt": "updated_at"}

DUE_EXPIRIES = "SELECT stream AS key, expires_at AS ready_at FROM turnlog.sessions WHERE expires_at <= now()"

_TURNS = f"""
SELECT {TURN_COLUMNS} FROM turnlog.turns
WHERE stream = $1 AND text IS NOT NULL AND EXISTS (SELECT FROM turnlog.live_sessions WHERE stream = $1)
"""


async def read_session(sql: Sql, stream: str) -> SessionState | None:
    row = await sql.fetchrow(f"SELECT {COLUMNS} FROM turnlog.live_sessions WHERE stream = $1", stream)
    return SessionState(*row) if row else None


async def read_turns(sql: Sql, stream: str, *, after: int = 0, last: int | None = None) -> list[StoredTurn]:
    rows = await sql.fetch(f"{_TURNS} AND seq > $2 ORDER BY seq DESC LIMIT $3", stream, after, last)
    return [StoredTurn(*row) for row in reversed(rows)]


async def read_turn(sql: Sql, stream: str, event_id: str) -> StoredTurn | None:
    # An index on event IDs would slow every append, for a read that is rare and mostly of a recent turn.
    row = await sql.fetchrow(f"{_TURNS} AND event_id = $2 ORDER BY seq DESC LIMIT 1", stream, event_id)
    return StoredTurn(*row) if row else None


async def read_turns_at(sql: Sql, stream: str, seqs: Sequence[int]) -> list[StoredTurn]:
    return [StoredTurn(*row) for row in await sql.fetch(f"{_TURNS} AND seq = ANY ($2) ORDER BY seq", stream, seqs)]


async def read_turns_written_with(sql: Sql, stream: str, event_id: str, seq: int, limit: int) -> list[StoredTurn]:
    """The surviving turns of the event whose first turn this is; none if that turn is gone."""
    first = "SELECT log_offset FROM turnlog.turns WHERE stream = $1 AND seq = $3 AND event_id = $2"
    query = f"{_TURNS} AND seq >= $3 AND seq < $3 + $4 AND log_offset = ({first}) ORDER BY seq"
    return [StoredTurn(*row) for row in await sql.fetch(query, stream, event_id, seq, limit)]


async def list_sessions(
    sql: Sql,
    filters: dict[str, str],
    sort_by: str,
    descending: bool,
    after: tuple[str | datetime, str] | None,
    limit: int,
) -> tuple[list[Row], int]:
    """One page and the total. `filters` maps columns to values; `after` is the last row's sort value and stream."""
    where = " AND ".join(["session_id IS NOT NULL", *(f"{column} = ${n}" for n, column in enumerate(filters, 1))])
    total = await sql.fetchval(f"SELECT count(*) FROM turnlog.live_sessions WHERE {where}", *filters.values())
    column, order = SORT_COLUMNS[sort_by], "DESC" if descending else "ASC"
    if after:
        where += f" AND ({column}, stream) {'<' if descending else '>'} (${len(filters) + 2}, ${len(filters) + 3})"
    rows = await sql.fetch(
        f"SELECT {column}, stream, session_id, created_at, updated_at, turn_count, owner_id, namespace, label "
        f"FROM turnlog.live_sessions WHERE {where} ORDER BY {column} {order}, stream {order} LIMIT ${len(filters) + 1}",
        *filters.values(),
        limit,
        *(after or ()),
    )
    return rows, total
