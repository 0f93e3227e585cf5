"""The memories that a view is about: those in force, with equal facts merged."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from turnlog.database import Sql
from turnlog.events.store import Store
from turnlog.projections.base import columns
from turnlog.projections.briefings.groups import COLUMNS, GroupId, group_of_memory, is_grouped, is_in_group
from turnlog.projections.briefings.views import StoredView
from turnlog.projections.memories.filters import Arguments, condition

# Every write gives a memory a new `body_key`, so any change to a group changes this.
_HASH = "bit_xor(hashtextextended(body_key, 0))"
_SAID_AT = "coalesce(said_at, created_at)"
_WANTED = (
    "(SELECT n, "
    + ", ".join(f'{column} COLLATE "C" AS {column}' for column in GroupId._fields)
    + f" FROM unnest($1::text[], $2::text[], $3::text[], $4::text[]) WITH ORDINALITY AS given ({COLUMNS}, n)) AS wanted"
)


class Sources(NamedTuple):
    """All of one group's memories."""

    total: int = 0
    hash: int | None = None
    updated_at: datetime | None = None


class Source(NamedTuple):
    stream: str
    revision: str
    memory_id: str
    owner: str
    owner_id: str
    memory_type: str
    text: str
    topics: list[str]
    said_at: datetime
    attributes: dict[str, Any]


async def measure_groups(sql: Sql, view: StoredView, groups: Sequence[GroupId]) -> dict[GroupId, Sources]:
    args = Arguments(columns(groups))
    if not args:
        return {}
    totals = f"SELECT count(*), {_HASH}, max(updated_at) {_in_group(view, args)}"
    rows = await sql.fetch(f"SELECT totals.* FROM {_WANTED}, LATERAL ({totals}) AS totals ORDER BY n", *args)
    return {group: Sources(*row) for group, row in zip(groups, rows, strict=True)}


async def read_newest(sql: Sql, view: StoredView, group: GroupId, limit: int) -> list[Source]:
    args = Arguments([*columns([group]), limit])
    newest = f"""
        SELECT stream, body_key, memory_id, owner, owner_id, memory_type, text, coalesce(topics, '{{}}'),
            {_SAID_AT} AS said_at, coalesce(attributes::text, '{{}}') {_in_group(view, args)}
        ORDER BY {_SAID_AT} DESC, said_order DESC, memory_id DESC LIMIT $5"""
    rows = await sql.fetch(f"SELECT newest.* FROM {_WANTED}, LATERAL ({newest}) AS newest", *args)
    return [Source._make([*fields, msgspec.json.decode(attributes) or {}]) for *fields, attributes in rows]


async def groups_in_streams(sql: Sql, view: StoredView, streams: Sequence[str]) -> list[GroupId]:
    """Whatever the view's filter: a memory outside it can supersede one inside."""
    group_by = view.definition.group_by
    query = f"""
        SELECT DISTINCT {group_of_memory(group_by)} FROM turnlog.live_memories
        WHERE stream = ANY ($1) AND {is_grouped(group_by)}"""
    return [GroupId(*row) for row in await sql.fetch(query, streams)]


async def groups_to_review(sql: Sql, view: StoredView) -> list[GroupId]:
    """Every group that may need something done. Only for a refresh, or a view that follows them, are memories read."""
    args = Arguments([view.stream, view.definition_version, view.refresh is not None])
    group_by = view.definition.group_by
    reads_memories = "true" if view.refresh or view.follows_changes else "false"
    query = f"""
        SELECT {COLUMNS} FROM (
            SELECT {group_of_memory(group_by)}, {_HASH} AS hash {_in_view(view, args)}
                AND {is_grouped(group_by)} AND {reads_memories} GROUP BY 1, 2, 3, 4
        ) AS present
        FULL JOIN (SELECT {COLUMNS}, sources, definition_version FROM turnlog.briefings WHERE view = $1) AS briefing
            USING ({COLUMNS})
        WHERE $3 OR (hash, $2::int) IS DISTINCT FROM (sources, definition_version)"""
    return [GroupId(*row) for row in await sql.fetch(query, *args)]


def _in_group(view: StoredView, args: Arguments) -> str:
    return f"{_in_view(view, args)} AND {is_in_group(view.definition.group_by)}"


def _in_view(view: StoredView, args: Arguments) -> str:
    """FROM and WHERE, whose values are added to `args`."""
    conditions = [condition(Store(view.store_id), view.definition.filter, args), "superseded_at IS NULL"]
    if seconds := view.definition.time_window_seconds:
        conditions.append(f"{_SAID_AT} > now() - interval '1 s' * {args(seconds)}::bigint")
    return f"FROM turnlog.resolved_memories AS memory WHERE {' AND '.join(conditions)}"
