"""Frees the checkpoints from a fold whose process has frozen."""

from turnlog.database import Sql

# Postgres ends an idle transaction by itself, but waits for ever for the rest of a COPY or of a prepared statement.
_END_FROZEN = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity AS holder
WHERE datname = current_database() AND usename = session_user AND state = 'active' AND wait_event = 'ClientRead'
    AND state_change < now() - interval '10 s'
    AND pid IN (SELECT pid FROM pg_locks WHERE relation = to_regclass($1) AND mode = 'RowExclusiveLock')
    AND EXISTS (SELECT FROM pg_locks WHERE NOT granted AND holder.pid = ANY (pg_blocking_pids(pid)))
"""


async def end_frozen_folds(sql: Sql) -> int:
    """Only those that hold up another. Returns how many there were."""
    return len(await sql.fetch(_END_FROZEN, sql.qualify("turnlog.checkpoints")))
