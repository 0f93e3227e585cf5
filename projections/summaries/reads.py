"""Reads of summaries."""

from collections.abc import Sequence

from turnlog.database import Row, Sql


async def read_summary(sql: Sql, stream: str) -> Row | None:
    return await sql.fetchrow("SELECT * FROM turnlog.summaries WHERE stream = $1 AND text IS NOT NULL", stream)


async def read_summary_texts(sql: Sql, streams: Sequence[str]) -> dict[str, str]:
    query = "SELECT stream, text FROM turnlog.summaries WHERE stream = ANY ($1) AND text IS NOT NULL"
    return {stream: text for stream, text in await sql.fetch(query, streams)}
