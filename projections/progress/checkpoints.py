"""Checkpoints move by compare-and-set in the fold's own transaction, which fences out a stale worker."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog.database import Sql
from turnlog.errors import Misconfigured
from turnlog.log.base import Chunk, Log
from turnlog.projections.base import columns

_ADVANCE = """
UPDATE turnlog.checkpoints AS checkpoint SET next_offset = chunk.next_offset, halted = chunk.halted
FROM unnest($1::int[], $2::bigint[], $3::bigint[], $4::text[]) AS chunk (partition, start, next_offset, halted)
WHERE checkpoint.partition = chunk.partition AND checkpoint.next_offset = chunk.start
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


async def advance(tx: Sql, chunks: Sequence[Chunk]) -> dict[int, Checkpoint]:
    rows = await tx.fetch(_ADVANCE, *columns(sorted((c.partition, c.start, c.end, c.halted) for c in chunks)))
    if len(rows) != len(chunks):
        raise StaleCheckpoint
    return {partition: Checkpoint(*checkpoint) for partition, *checkpoint in rows}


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
