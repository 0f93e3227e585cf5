"""Lists owners. They have no table: an owner exists while a session or a memory is theirs."""

from turnlog.database import Row, Sql

_SOME = """(
    SELECT DISTINCT owner_id COLLATE "C" AS owner_id, owner FROM turnlog.{table}
    WHERE store = $1 AND owner_id COLLATE "C" > $2 AND starts_with(owner_id, $3) ORDER BY 1 LIMIT $4
)"""

_PAGE = f"""
SELECT owner_id, sessions.count, sessions.turns, memories.count, greatest(sessions.last, memories.last)
FROM (
    {_SOME.format(table="live_sessions")} UNION {_SOME.format(table="live_memories")} ORDER BY 1 LIMIT $4
) AS page, LATERAL (
    SELECT count(*), coalesce(sum(turn_count), 0)::bigint AS turns, max(updated_at) AS last
    FROM turnlog.live_sessions WHERE owner = page.owner
) AS sessions, LATERAL (
    SELECT count(*) FILTER (WHERE superseded_at IS NULL), max(updated_at) AS last
    FROM turnlog.resolved_memories WHERE owner = page.owner
) AS memories
ORDER BY 1
"""


async def list_owners(sql: Sql, store: str, after: str, prefix: str, limit: int) -> list[Row]:
    return await sql.fetch(_PAGE, store, after, prefix, limit)
