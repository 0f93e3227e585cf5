"""What a job knows of its own failures."""

from collections.abc import Sequence

from turnlog.database import Sql


async def failures_so_far(sql: Sql, kind: str, key: str) -> int:
    return await sql.fetchval("SELECT attempts FROM turnlog_ops.claims WHERE kind = $1 AND key = $2", kind, key) or 0


async def forget_failures_of(sql: Sql, kind: str, keys: Sequence[str]) -> None:
    await sql.execute("DELETE FROM turnlog_ops.claims WHERE kind = $1 AND key = ANY ($2) AND failed", kind, keys)
