"""Reads of summaries."""

from turnlog.database import Row, Sql


async def read_summary(sql: Sql, stream: str) -> Row | None:
    return await sql.fetchrow("SELECT * FROM turnlog.summaries WHERE stream = $1 AND text IS NOT NULL", stream)
