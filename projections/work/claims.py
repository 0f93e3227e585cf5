"""Leases on due work. They only spare double effort: the fold refuses a result that comes second."""

from collections.abc import Sequence

from turnlog.database import Row, Sql

LEASE_SECONDS = 12
ATTEMPTS = 4
# Failed work is tried again by itself, but rarely, so that a long outage heals and a bad input costs little.
FAILED_REST_SECONDS = 3600

_LEASE = f"now() + interval '{LEASE_SECONDS} s'"
_THESE = "kind = $1 AND key = ANY ($2)"

_CLAIM = f"""
INSERT INTO turnlog_ops.claims AS claim (kind, key, held_until)
SELECT $1, due.key, {_LEASE} FROM ({{due}}) AS due
WHERE due.ready_at <= now()
    AND (SELECT held_until <= now() FROM turnlog_ops.claims WHERE kind = $1 AND key = due.key COLLATE "C") IS NOT FALSE
LIMIT $2
ON CONFLICT (kind, key) DO UPDATE SET held_until = excluded.held_until WHERE claim.held_until <= now()
RETURNING key, attempts
"""

_FAIL = f"""
UPDATE turnlog_ops.claims SET attempts = attempts + 1, failed = attempts + 1 >= {ATTEMPTS}, error = $3,
    held_until = now() + interval '1 s' * CASE
        WHEN attempts + 1 >= {ATTEMPTS} THEN {FAILED_REST_SECONDS} ELSE $4::float * 2 ^ attempts END
WHERE {_THESE}
"""

# Work under way counts even when it is no longer due: its result is still to enter the log.
_JOINED = """
({due}) AS due FULL JOIN (SELECT * FROM turnlog_ops.claims WHERE kind = $1) AS claim ON claim.key = due.key COLLATE "C"
WHERE (due.key IS NOT NULL OR (held_until > now() AND NOT failed))
"""


async def claim(sql: Sql, kind: str, due: str, limit: int) -> dict[str, int]:
    """Take up to `limit` of the keys that `due` selects. Returns how often each has failed before."""
    return {key: attempts for key, attempts in await sql.fetch(_CLAIM.replace("{due}", due), kind, limit)}


async def renew(sql: Sql, kind: str, keys: Sequence[str]) -> None:
    await sql.execute(f"UPDATE turnlog_ops.claims SET held_until = {_LEASE} WHERE {_THESE}", kind, keys)


async def release(sql: Sql, kind: str, keys: Sequence[str]) -> None:
    await sql.execute(f"DELETE FROM turnlog_ops.claims WHERE {_THESE}", kind, keys)


async def fail(sql: Sql, kind: str, keys: Sequence[str], error: str, retry_seconds: float) -> None:
    await sql.execute(_FAIL, kind, keys, error, retry_seconds)


async def count(sql: Sql, kind: str, due: str) -> tuple[int, int]:
    """How much work is due or under way, and how much has failed."""
    counts = "SELECT count(*) FILTER (WHERE failed IS NOT TRUE), count(*) FILTER (WHERE failed) FROM "
    ((waiting, failed),) = await sql.fetch(counts + _JOINED.replace("{due}", due), kind)
    return waiting, failed


async def failed_work(sql: Sql, kind: str, due: str, limit: int) -> list[Row]:
    query = f"SELECT kind, claim.key, attempts, error FROM {_JOINED} AND failed ORDER BY 2 LIMIT $2"
    return await sql.fetch(query.replace("{due}", due), kind, limit)


async def forget_failures(sql: Sql) -> int:
    return len(await sql.fetch("DELETE FROM turnlog_ops.claims WHERE failed RETURNING 1"))


async def forget_abandoned(sql: Sql) -> None:
    """Claims on work that has since gone away."""
    await sql.execute("DELETE FROM turnlog_ops.claims WHERE held_until < now() - interval '1 day'")
