"""Reads of briefings. Each checks the inputs, so that a briefing is hidden in the moment that one of them goes."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from turnlog.database import Row, Sql
from turnlog.projections.briefings.groups import COLUMNS, GroupId
from turnlog.projections.briefings.sources import Sources
from turnlog.projections.briefings.views import StoredView

DUE_BRIEFINGS = """
SELECT stream AS key, due_at AS ready_at FROM turnlog.briefings AS briefing
WHERE due_at IS NOT NULL AND (SELECT active AND definition IS NOT NULL FROM turnlog.views WHERE stream = briefing.view)
ORDER BY due_at
"""

_BROKEN = """
source_count > 0 AND (value IS NULL OR EXISTS (
    SELECT FROM unnest(input_streams, input_memories, input_revisions) AS input (stream, memory, revision)
    WHERE input.revision IS DISTINCT FROM
        (SELECT body_key FROM turnlog.live_memories WHERE stream = input.stream AND memory = input.memory)
))
"""


class Briefing(NamedTuple):
    """The table explains the fields. It is `broken` if one of its inputs has been erased, changed or has expired."""

    stream: str
    store: str
    view: str
    revision: str
    request: str | None
    asked: bool
    computed_at: datetime | None
    definition_version: int | None
    sources: int | None
    source_count: int
    source_updated_at: datetime | None
    shortened: bool
    input_ids: list[str]
    group: GroupId
    broken: bool
    value: str | dict[str, Any] | None

    def is_behind(self, view: StoredView, present: Sources) -> bool:
        return (self.definition_version, self.sources) != (view.definition_version, present.hash)


_FIELDS = Briefing._fields[:-3]
_BRIEFINGS = f"SELECT {', '.join(_FIELDS)}, {COLUMNS}, value, {_BROKEN} FROM turnlog.briefings WHERE stream = ANY ($1)"


async def read_briefings(sql: Sql, streams: Sequence[str]) -> dict[str, Briefing]:
    """A broken one comes without its value."""
    return {row["stream"]: _briefing(row) for row in await sql.fetch(_BRIEFINGS, streams)}


async def read_briefing(sql: Sql, stream: str) -> Briefing | None:
    return (await read_briefings(sql, [stream])).get(stream)


async def read_broken(sql: Sql, limit: int) -> list[Briefing]:
    """Those that still hold their text. It looks at every briefing."""
    query = f"SELECT stream FROM turnlog.briefings WHERE value IS NOT NULL AND {_BROKEN} LIMIT $1"
    briefings = await read_briefings(sql, [stream for (stream,) in await sql.fetch(query, limit)])
    return [briefing for briefing in briefings.values() if briefing.broken]


async def briefings_touched_by(sql: Sql, streams: Sequence[str]) -> list[tuple[str, GroupId]]:
    """The view and group of those that are one of these streams, or have an input in one."""
    query = f"SELECT view, {COLUMNS} FROM turnlog.briefings WHERE stream = ANY ($1) OR input_streams && $1"
    return [(view, GroupId(*group)) for view, *group in await sql.fetch(query, streams)]


async def by_recency(sql: Sql, view: str, offset: int, limit: int) -> list[Row]:
    """The `stream` and `touched_at` of a view's groups, those to be evicted last first."""
    query = "SELECT stream, touched_at FROM turnlog.briefings WHERE view = $1 ORDER BY 2 DESC NULLS LAST, 1"
    return await sql.fetch(f"{query} OFFSET $2 LIMIT $3", view, offset, limit)


async def read_failure(sql: Sql, kind: str, stream: str) -> str | None:
    """Why the job of that kind has given up on a briefing, if it has."""
    query = "SELECT error FROM turnlog_ops.claims WHERE kind = $1 AND key = $2 AND failed"
    error: str | None = await sql.fetchval(query, kind, stream)
    return error


def _briefing(row: Row) -> Briefing:
    *fields, owner, session, namespace, memory_type, value, broken = row
    group = GroupId(owner, session, namespace, memory_type)
    return Briefing._make([*fields, group, broken, None if broken or value is None else msgspec.json.decode(value)])
