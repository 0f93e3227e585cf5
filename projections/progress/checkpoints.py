"""Checkpoints move by compare-and-set in the fold's own transaction, which fences out a stale worker."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from turnlog.database import Sql
from turnlog.errors import Misconfigured
from turnlog.log.base import Chunk, Log

# All of the checkpoints move or none. A write gets its rows through the gate, and so waits for the locks.
_ADVANCE = """
WITH chunk AS (
    SELECT * FROM unnest($1::int[], $2::bigint[], $3::bigint[], $4::text[]) AS _ (partition, start, next_offset, halted)
), held AS (
    SELECT FROM chunk JOIN turnlog.checkpoints AS checkpoint USING (partition)
    WHERE checkpoint.next_offset = chunk.start FOR NO KEY UPDATE OF checkpoint
), gate AS (
    SELECT FROM held HAVING count(*) = cardinality($1)
){writes}
UPDATE turnlog.checkpoints AS checkpoint SET next_offset = chunk.next_offset, halted = chunk.halted
FROM chunk WHERE checkpoint.partition = chunk.partition AND EXISTS (SELECT FROM gate)
RETURNING checkpoint.partition, checkpoint.next_offset, last_outcome, checkpoint.halted
"""


class Checkpoint(NamedTuple):
    next_offset: int = 0
    last_outcome: int = -1
    halted: str | None = None


class StaleCheckpoint(Exception):
    """Someone else has moved a checkpoint since it was read."""


async def read_checkpoints(sql: Sql) -> dict[int, Checkpoint]:
    rows = await sql.fetch("SELECT partition, next_offset, last_outcome, halted FROM turnlog.checkpoints ORDER BY 1")
    return {partition: Checkpoint(*checkpoint) for partition, *checkpoint in rows}


async def read_incarnation(sql: Sql) -> str:
    """Changes when the server is started again or another takes its place, and when the table is replaced."""
    query = "SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', pg_relation_filenode(to_regclass($1)))"
    return str(await sql.fetchval(query, sql.qualify("turnlog.checkpoints")))


async def advance(sql: Sql, chunks: Sequence[Chunk], writes: Sequence[tuple[str, str]]) -> dict[int, Checkpoint]:
    """`writes` are statements, each with the JSON that is its `$1`. They take effect only if the checkpoints move."""
    rows = await sql.fetch(
        _advance_with(*[statement for statement, _ in writes]),
        *zip(*sorted([(c.partition, c.start, c.end, c.halted) for c in chunks]), strict=True),
        *[given for _, given in writes],
    )
    if len(rows) != len(chunks):
        raise StaleCheckpoint
    return {partition: Checkpoint(*checkpoint) for partition, *checkpoint in rows}


@functools.cache
def _advance_with(*statements: str) -> str:
    gated = {n: statement.replace("$1", f"(SELECT ${n}::jsonb FROM gate)") for n, statement in enumerate(statements, 5)}
    return _ADVANCE.format(writes="".join(f", write_{n} AS ({statement})" for n, statement in gated.items()))


async def attach(sql: Sql, log: Log) -> None:
    """Tie new projections to a log, or check that old ones came from it."""
    await sql.execute(
        "INSERT INTO turnlog.checkpoints (partition, log_id, log_kind) SELECT generate_series(0, $1 - 1), $2, $3 "
        "WHERE NOT EXISTS (SELECT FROM turnlog.checkpoints) ON CONFLICT DO NOTHING",
        log.partitions,
        log.id,
        log.kind,
    )
    rows = await sql.fetch("SELECT partition, log_id, log_kind, next_offset FROM turnlog.checkpoints")
    ends = await log.ends()  # read second, so that a write in between cannot make the log look short
    for partition, log_id, log_kind, next_offset in rows:
        if log_id != log.id:
            raise Misconfigured(
                f"These projections were built from another log ({log_kind} log {log_id[:12]}, not {log.kind} log "
                f"{log.id[:12]}). Check --kafka and --topic, or give this log its own --schema."
            )
        if ends[partition] < next_offset:
            raise Misconfigured(
                f"The log is shorter than the projections: partition {partition} ends at {ends[partition]}, but was "
                f"folded up to {next_offset}. Restore the log; or, to accept the loss, drop the projections' schema."
            )
