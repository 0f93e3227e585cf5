"""What has changed since the views were last compared with the memories."""

from collections.abc import Iterable, Sequence
from typing import Any

from turnlog.database import Row, Sql
from turnlog.events.commits.derived import FactsExtracted
from turnlog.events.event import Commit
from turnlog.projections.base import Batch, Entry, columns

_NOTE = """
INSERT INTO turnlog.view_changes SELECT * FROM unnest($1::text[], $2::text[]) AS changed (store, stream)
WHERE $3 OR (SELECT true FROM turnlog.views WHERE store = changed.store COLLATE "C" AND NOT deleted LIMIT 1)
"""

DUE_REVIEWS = "SELECT DISTINCT store AS key, now() AS ready_at FROM turnlog.view_changes WHERE due_at <= now()"

_SCHEDULE = """
WITH replaced AS (DELETE FROM turnlog.view_changes WHERE stream = $2 AND due_at > now())
INSERT INTO turnlog.view_changes SELECT $1, $2, now() + interval '1 s' * $3::int WHERE $3 IS NOT NULL
"""


async def note(batch: Batch, entries: Iterable[Entry[Any]], *, always: bool = True) -> None:
    if changed := [(entry.commit.store, entry.commit.stream) for entry in entries if not entry.outcome.refusal]:
        await batch.tx.execute(_NOTE, *columns(changed), always)


async def note_memories(batch: Batch, entries: list[Entry[Any]]) -> None:
    """A store without views needs no notes: a new view begins by reading all memories."""
    await note(batch, (entry for entry in entries if _may_change_memories(entry.commit)), always=False)


def _may_change_memories(commit: Commit) -> bool:
    return not isinstance(commit, FactsExtracted) or bool(commit.facts or commit.replaces)


async def read_changes(sql: Sql, store: str, limit: int) -> list[Row]:
    query = "SELECT id, stream FROM turnlog.view_changes WHERE store = $1 AND due_at <= now() LIMIT $2"
    return await sql.fetch(query, store, limit)


async def forget_changes(sql: Sql, changes: Sequence[Row]) -> None:
    await sql.execute("DELETE FROM turnlog.view_changes WHERE id = ANY ($1)", [change["id"] for change in changes])


async def schedule_review(sql: Sql, store: str, view: str, seconds: int | None) -> None:
    """Have all of a view's groups looked at again after a time, or with None not unless it changes."""
    await sql.execute(_SCHEDULE, store, view, seconds)
