"""What the folds made of a stretch of the log, and which of its turns are still there."""

from collections.abc import Iterable, Sequence

import orjson

from turnlog.database import Row, Sql
from turnlog.projections.base import Outcome, columns
from turnlog.projections.window.turn import TURN_COLUMNS

# No index covers log_offset, but within a stream it rises with seq. So a long session is searched by halves.
_SURVIVORS = f"""
SELECT turn.*, store_id, session_id, owner_id, namespace
FROM unnest($1::text[], $2::bigint[], $3::int[]) AS wanted (stream, first_offset, count)
JOIN turnlog.live_sessions AS session USING (stream), LATERAL (
    WITH RECURSIVE halves (low, high) AS (
        SELECT 0::bigint, session.last_seq
        UNION ALL
        SELECT CASE WHEN early THEN middle ELSE low END, CASE WHEN early THEN high ELSE middle END
        FROM halves, LATERAL (SELECT (low + high) / 2 AS middle) AS half, LATERAL (
            SELECT (
                SELECT log_offset < first_offset FROM turnlog.turns
                WHERE stream = wanted.stream AND seq >= middle ORDER BY seq LIMIT 1
            ) AS early OFFSET 0
        ) AS probe
        WHERE high - low > 32
    )
    SELECT {TURN_COLUMNS} FROM turnlog.turns
    WHERE stream = wanted.stream AND seq > (SELECT max(low) FROM halves) AND log_offset >= first_offset
    ORDER BY seq LIMIT wanted.count
) AS turn
WHERE text IS NOT NULL AND session_id IS NOT NULL
"""


async def read_survivors(sql: Sql, wanted: Iterable[tuple[str, int, int]]) -> dict[str, Row]:
    """Of each stream, up to so many turns from a log offset on, by ID. A row is a StoredTurn and its session's IDs."""
    arrays = list(columns(wanted))
    return {row["event_id"]: row for row in await sql.fetch(_SURVIVORS, *arrays)} if arrays else {}


async def read_decisions(sql: Sql, commit_ids: Sequence[str]) -> dict[str, tuple[int, Outcome]]:
    """Outcomes with their offsets: of a commit that is in the log twice, only the second may have been refused."""
    rows = await sql.fetch("SELECT * FROM turnlog.outcomes WHERE commit_id = ANY ($1)", commit_ids)
    return {row["commit_id"]: (row["log_offset"], Outcome(row["refusal"], orjson.loads(row["detail"]))) for row in rows}
