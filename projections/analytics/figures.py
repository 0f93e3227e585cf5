"""A store's figures, from the views that users may query themselves."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from turnlog.database import Database
from turnlog.errors import Invalid
from turnlog.wire.analytics import Activity, Interval, Period, Spread, Stats

MAX_PERIODS = 20_000

_WITHIN = "store_id = $1 AND created_at >= $2 AND created_at < $3"


def _spread(column: str) -> str:
    ranks = f"percentile_disc(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY {column}::float8)"
    return f"ARRAY[count(*), avg({column})::float8] || {ranks}"


# Turns are first summed by session and period, so that what is sorted afterwards is small.
_ACTIVITY = f"""
WITH slices AS (
    SELECT date_trunc($4, created_at) AS start, stream, owner_id COLLATE "C" AS owner, count(*) AS turns,
        count(*) FILTER (WHERE role = 'user') AS asked, count(*) FILTER (WHERE role = 'assistant') AS answered,
        sum(tokens) AS tokens, min(created_at) AS first, max(created_at) AS last
    FROM turnlog.analytics_turns WHERE {_WITHIN} GROUP BY 1, 2, 3
), sessions AS (
    SELECT sum(turns) AS turns, date_part('epoch', max(last) - min(first)) AS seconds FROM slices GROUP BY stream
)
SELECT start, sum(turns), sum(asked), sum(answered), sum(tokens), count(DISTINCT stream), count(DISTINCT owner),
    CASE WHEN start IS NULL THEN (SELECT {_spread("turns")} FROM sessions) END,
    CASE WHEN start IS NULL THEN (SELECT {_spread("seconds")} FROM sessions) END
FROM slices GROUP BY ROLLUP (start) ORDER BY start NULLS FIRST LIMIT $5
"""

_REPLIES = f"""
SELECT date_trunc($4, created_at), {_spread("seconds")}
FROM turnlog.analytics_replies WHERE {_WITHIN} GROUP BY ROLLUP (1)
"""


async def read_stats(db: Database, store_id: str, since: datetime, until: datetime, by: Interval) -> Stats:
    async with db.snapshot() as sql:
        # The best plan depends on how much of the store the times select.
        await sql.execute("SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL work_mem = '64MB'")
        total, *periods = await sql.fetch(_ACTIVITY, store_id, since, until, by, MAX_PERIODS + 2)
        if len(periods) > MAX_PERIODS:
            raise Invalid(f"That is more than {MAX_PERIODS} periods. Choose a longer `by`, or set `since` and `until`.")
        replies = {start: _as_spread(values) for start, values in await sql.fetch(_REPLIES, store_id, since, until, by)}
    medians = {start: spread.median for start, spread in replies.items() if spread}
    return Stats(
        by,
        Activity(*_counts(total[1:7])),
        [Period(*_counts(row[1:7]), row["start"], medians.get(row["start"])) for row in periods],
        session_turns=_as_spread(total[7]),
        session_seconds=_as_spread(total[8]),
        reply_seconds=replies[None],
    )


def _counts(values: Sequence[Any]) -> tuple[int, int, int, int, int, int]:
    turns, asked, answered, tokens, sessions, owners = (int(value or 0) for value in values)
    return turns, asked, answered, tokens, sessions, owners


def _as_spread(values: Sequence[float]) -> Spread | None:
    return Spread(int(values[0]), *(round(value, 3) for value in values[1:])) if values[0] else None
