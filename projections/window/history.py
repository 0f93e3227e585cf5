"""Reads over many sessions at once: all their turns, for an export, and what an import has stored before."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from turnlog.database import Row, Sql
from turnlog.projections.window.turn import TURN_COLUMNS, StoredTurn

_PAGE_TURNS = 2000
_PAGE_BYTES = 4 * 2**20


@dataclass(frozen=True)
class Selection:
    """`store`, `owner` and `streams` are keys. `since` is included and `until` is not."""

    store: str
    owner: str | None = None
    streams: Sequence[str] | None = None
    since: datetime | None = None
    until: datetime | None = None


class HistoryTurn(msgspec.Struct, gc=False):
    stream: str
    seq: int
    session_id: str
    owner_id: str | None
    namespace_id: str | None
    namespace: str | None
    event_id: str
    role: str
    actor_id: str | None
    text: str
    rich: str | None
    metadata: str | None
    created_at: datetime
    recorded_at: datetime


async def read_history(sql: Sql, selection: Selection) -> AsyncIterator[list[HistoryTurn]]:
    """Session by session, each in its own order. No transaction stays open while the caller writes a page."""
    sessions, turns, arguments = _conditions(selection)
    stream, seq = f"${len(arguments) + 1}", f"${len(arguments) + 2}"
    query = f"""
    SELECT {", ".join(HistoryTurn.__struct_fields__)} FROM (
        SELECT *, sum(size) OVER (ORDER BY stream, seq ROWS UNBOUNDED PRECEDING) - size AS bytes_before FROM (
            SELECT s.stream, s.session_id, s.owner_id, s.namespace AS namespace_id, s.label AS namespace, t.*
            FROM turnlog.live_sessions s, LATERAL (
                SELECT {TURN_COLUMNS},
                    octet_length(text) + coalesce(octet_length(rich), 0) + coalesce(octet_length(metadata), 0) AS size
                FROM turnlog.turns
                WHERE stream = s.stream AND seq > CASE WHEN s.stream = {stream} THEN {seq}::bigint ELSE 0 END
                    AND {turns}
                ORDER BY seq LIMIT {_PAGE_TURNS}
            ) t
            WHERE s.stream >= {stream} AND {sessions}
            ORDER BY s.stream, t.seq LIMIT {_PAGE_TURNS}
        ) page
    ) sized WHERE bytes_before < {_PAGE_BYTES} ORDER BY stream, seq
    """
    after = ("", 0)
    while page := [HistoryTurn(*row) for row in await sql.fetch(query, *arguments, *after)]:
        yield page
        after = (page[-1].stream, page[-1].seq)


async def count_history(sql: Sql, selection: Selection) -> int | None:
    """How many turns there are to read, where that is known without reading them."""
    if selection.since or selection.until:
        return None
    sessions, _, arguments = _conditions(selection)
    return int(
        await sql.fetchval(
            f"SELECT coalesce(sum(turn_count), 0) FROM turnlog.live_sessions s WHERE {sessions}", *arguments
        )
    )


def _conditions(selection: Selection) -> tuple[str, str, list[object]]:
    sessions, turns = ["s.session_id IS NOT NULL"], ["text IS NOT NULL"]
    arguments: list[object] = []
    for conditions, condition, value in (
        (sessions, "s.store = {}", selection.store),
        (sessions, "s.owner = {}", selection.owner),
        (sessions, "s.stream = ANY ({})", selection.streams),
        (turns, "created_at >= {}", selection.since),
        (turns, "created_at < {}", selection.until),
    ):
        if value is not None:
            arguments.append(value)
            conditions.append(condition.format(f"${len(arguments)}"))
    return " AND ".join(sessions), " AND ".join(turns), arguments


async def read_used_streams(sql: Sql, streams: Sequence[str]) -> list[Row]:
    """Those that hold a session or once did, as `stream`, `live` and `owner_id`."""
    return await sql.fetch(
        "SELECT stream, l.stream IS NOT NULL AS live, l.owner_id FROM turnlog.sessions s "
        "LEFT JOIN turnlog.live_sessions l USING (stream) WHERE stream = ANY ($1)",
        streams,
    )


async def read_used_keys(sql: Sql, keys: Sequence[str]) -> dict[str, int]:
    """The seq of the turn that each was used for."""
    if not keys:
        return {}
    rows = await sql.fetch("SELECT key, seq FROM turnlog.idempotency_keys WHERE key = ANY ($1)", keys)
    return {key: seq for key, seq in rows}


async def read_turns_after(sql: Sql, stream: str, seq: int, limit: int) -> list[StoredTurn]:
    query = f"SELECT {TURN_COLUMNS} FROM turnlog.turns WHERE stream = $1 AND seq > $2 AND text IS NOT NULL"
    return [StoredTurn(*row) for row in await sql.fetch(f"{query} ORDER BY seq LIMIT $3", stream, seq, limit)]


async def find_event_ids(sql: Sql, places: Sequence[tuple[str, int, int]], event_ids: Sequence[str]) -> dict[str, int]:
    """The seqs of those that are stored. A place is a stream, the seq to search after, and how many to look for."""
    if not places:
        return {}
    rows = await sql.fetch(
        """
        SELECT t.* FROM unnest($1::text[], $2::bigint[], $3::int[]) AS s (stream, after, wanted), LATERAL (
            SELECT event_id, seq FROM turnlog.turns
            WHERE stream = s.stream AND seq > s.after AND event_id IN (SELECT unnest($4::text[]))
            ORDER BY seq LIMIT s.wanted
        ) t
        """,
        *zip(*places, strict=True),
        event_ids,
    )
    return {event_id: seq for event_id, seq in rows}
