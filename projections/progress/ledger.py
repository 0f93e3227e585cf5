"""Outcomes, dead letters, and the bodies that wait to be erased from the log."""

from collections.abc import Sequence
from typing import Any

import orjson

from turnlog.database import Row, Sql
from turnlog.log.base import BodyAddress
from turnlog.projections.base import APPLIED, Batch, Entry, Outcome, columns

_RECORD_OUTCOMES = """
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::int[], $3::bigint[], $4::text[], $5::text[])
        AS new (commit_id, partition, log_offset, refusal, detail)
), stored AS (
    INSERT INTO turnlog.outcomes SELECT * FROM new ON CONFLICT DO NOTHING
)
UPDATE turnlog.checkpoints AS checkpoint SET last_outcome = last.log_offset
FROM (SELECT partition, max(log_offset) AS log_offset FROM new GROUP BY 1) AS last
WHERE checkpoint.partition = last.partition
RETURNING checkpoint.partition, last_outcome
"""

_ADDRESSES = "unnest($1::int[], $2::bigint[], $3::text[])"

DUE_PURGES = """
SELECT partition::text AS key, now() AS ready_at FROM turnlog.checkpoints AS checkpoint
WHERE (SELECT true FROM turnlog.purges WHERE partition = checkpoint.partition LIMIT 1)
"""


async def record(batch: Batch, decided: Sequence[Entry[Any]]) -> dict[int, int]:
    """Store what the folds left in `batch`, and the outcomes of `decided`. Returns each partition's last outcome."""
    if batch.purges:
        await batch.tx.execute(
            f"INSERT INTO turnlog.purges SELECT * FROM {_ADDRESSES} ON CONFLICT DO NOTHING", *columns(batch.purges)
        )
    if batch.dead_letters:
        await batch.tx.execute(
            f"INSERT INTO turnlog.dead_letters SELECT * FROM {_ADDRESSES} ON CONFLICT DO NOTHING",
            *columns(batch.dead_letters),
        )
    if not decided:
        return {}
    outcomes = [
        (e.commit.id, e.partition, e.offset, e.outcome.refusal, orjson.dumps(e.outcome.detail).decode())
        for e in decided
    ]
    return {partition: last for partition, last in await batch.tx.fetch(_RECORD_OUTCOMES, *columns(outcomes))}


async def read_outcomes(sql: Sql, commit_ids: Sequence[str]) -> list[Outcome]:
    """The outcomes of events that have been folded."""
    rows = await sql.fetch("SELECT * FROM turnlog.outcomes WHERE commit_id = ANY ($1)", commit_ids)
    found = {row["commit_id"]: Outcome(row["refusal"], orjson.loads(row["detail"])) for row in rows}
    return [found.get(commit_id, APPLIED) for commit_id in commit_ids]


async def pending_purges(sql: Sql, partition: int, limit: int) -> list[BodyAddress]:
    rows = await sql.fetch(
        "SELECT * FROM turnlog.purges WHERE partition = $1 ORDER BY log_offset, body_key LIMIT $2", partition, limit
    )
    return [BodyAddress(*row) for row in rows]


async def finish_purges(sql: Sql, bodies: Sequence[BodyAddress]) -> None:
    await sql.execute(
        f"DELETE FROM turnlog.purges WHERE (partition, log_offset, body_key) IN (SELECT * FROM {_ADDRESSES})",
        *columns(bodies),
    )


async def count_dead_letters(sql: Sql) -> int:
    return int(await sql.fetchval("SELECT count(*) FROM turnlog.dead_letters"))


async def latest_dead_letters(sql: Sql, limit: int) -> list[Row]:
    return await sql.fetch("SELECT * FROM turnlog.dead_letters ORDER BY log_offset DESC, partition LIMIT $1", limit)
