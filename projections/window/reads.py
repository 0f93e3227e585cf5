"""Reads of sessions and turns. None of them shows a session that has expired."""

from collections.abc import Sequence
from datetime import datetime

from turnlog import limits
from turnlog.database import Row, Sql
from turnlog.projections.window.state import COLUMNS, SessionState
from turnlog.projections.window.turn import TURN_COLUMNS, StoredTurn

SORT_COLUMNS = {"sessionId": "session_id", "createdAt": "created_at", "updatedAt": "updated_at"}

# They take seconds since 1970, as the driver fails at the calendar's ends.
TIME_BOUNDS = {
    f"{column}_{name}": f"{column} {sign} to_timestamp({{}})"
    for column in ("created_at", "updated_at")
    for name, sign in (("gt", ">"), ("gte", ">="), ("lt", "<"), ("lte", "<="))
}

DUE_EXPIRIES = "SELECT stream AS key, expires_at AS ready_at FROM turnlog.sessions WHERE expires_at <= now()"

_SHOWN = """
turnlog.turns WHERE stream = $1 AND text IS NOT NULL AND EXISTS (SELECT FROM turnlog.live_sessions WHERE stream = $1)
"""
_TURNS = f"SELECT {TURN_COLUMNS} FROM {_SHOWN}"

# octet_length reads a long text's size without fetching the text.
_PAGE = f"""
SELECT {TURN_COLUMNS}, has_older FROM (
    SELECT *, lead(seq) OVER newest IS NOT NULL AS has_older,
        sum(octet_length(text) + coalesce(octet_length(rich), 0) + coalesce(octet_length(metadata), 0))
            OVER newest AS bytes
    FROM {_SHOWN} AND seq > $2 AND seq <= $3 WINDOW newest AS (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING)
    ORDER BY seq DESC LIMIT $4
) AS sized WHERE bytes <= $5 ORDER BY seq DESC
"""


async def read_session(sql: Sql, stream: str) -> SessionState | None:
    row = await sql.fetchrow(f"SELECT {COLUMNS} FROM turnlog.live_sessions WHERE stream = $1", stream)
    return SessionState(*row) if row else None


async def read_turns(sql: Sql, stream: str, *, last: int) -> list[StoredTurn]:
    rows = await sql.fetch(f"{_TURNS} ORDER BY seq DESC LIMIT $2", stream, last)
    return [StoredTurn(*row) for row in reversed(rows)]


async def read_page(sql: Sql, stream: str, after: int, through: int, last: int) -> tuple[list[StoredTurn], bool]:
    """Of the `last` turns between two seqs, the newest that fit a page, and whether any were left out."""
    rows = await sql.fetch(_PAGE, stream, after, through, min(last, limits.PAGE_TURNS), limits.PAGE_BYTES)
    return [StoredTurn(*row[:-1]) for row in reversed(rows)], 0 < len(rows) < last and rows[-1]["has_older"]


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
    filters: dict[str, str | float],
    sort_by: str,
    descending: bool,
    after: tuple[str | datetime, str] | None,
    limit: int,
) -> tuple[list[Row], int]:
    """One page and the total. `filters` is by column or time bound; `after` is the last row's sort key."""
    conditions = (TIME_BOUNDS.get(name, f"{name} = {{}}").format(f"${n}") for n, name in enumerate(filters, 1))
    where = " AND ".join(["session_id IS NOT NULL", *conditions])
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
