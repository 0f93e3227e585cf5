"""A view's row: its fold and its reads."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.views import RefreshPlanned, RefreshRequested, ViewBody, ViewDefined, ViewDeleted
from turnlog.events.keys import hashed
from turnlog.projections.base import Batch, Entry, columns
from turnlog.projections.briefings.changes import note
from turnlog.wire.views import ViewDefinition

_SAVE = """
INSERT INTO turnlog.views AS view VALUES ($1, $2, $3, $4, $5, $6, false, NULL, $7, $7, $8, $9, $10)
ON CONFLICT (stream) DO UPDATE SET revision = $3, log_offset = $4, definition_version = $5, active = $6,
    refresh = CASE WHEN $6 THEN view.refresh END, updated_at = $7, store_id = $8, view_id = $9, definition = $10
"""

_DELETE = """
UPDATE turnlog.views
SET deleted = true, active = false, refresh = NULL, store_id = NULL, view_id = NULL, definition = NULL
WHERE stream = ANY ($1) AND NOT deleted RETURNING stream, log_offset, revision AS body_key
"""

_ASKED = 'unnest($1::text[], $2::text[]) AS asked (stream, refresh) WHERE view.stream = asked.stream COLLATE "C"'


class _CheckedBody(ViewBody, kw_only=True):
    definition: ViewDefinition  # type: ignore[assignment]  # events cannot import the type


_bodies = msgspec.json.Decoder(_CheckedBody)
_definitions = msgspec.json.Decoder(ViewDefinition)


class StoredView(NamedTuple):
    """The table explains the fields."""

    stream: str
    store: str
    revision: str
    definition_version: int
    active: bool
    refresh: str | None
    created_at: datetime
    updated_at: datetime
    store_id: str
    view_id: str
    definition: ViewDefinition

    @property
    def follows_changes(self) -> bool:
        return self.active and self.definition.refresh_policy.mode == "CONTINUOUS"


_VIEWS = f"SELECT {', '.join(StoredView._fields)} FROM turnlog.views WHERE NOT deleted AND definition IS NOT NULL"


def view_stream(store_id: str, view_id: str) -> str:
    return hashed("view", store_id, view_id)


async def define(batch: Batch, entries: list[Entry[ViewDefined]]) -> None:
    for entry in entries:
        commit = entry.commit
        old = await batch.tx.fetchrow("SELECT * FROM turnlog.views WHERE stream = $1", commit.stream)
        if commit.previous != (old["revision"] if old else None) or (old and old["deleted"]):
            entry.refuse("stale")
            continue
        if old:
            batch.purge(entry.partition, old["log_offset"], old["revision"])
        body = batch.body(entry, commit.id, _bodies)
        said = (body.store_id, body.view_id, msgspec.json.encode(body.definition).decode()) if body else (None,) * 3
        decided = (commit.id, entry.offset, commit.definition_version, commit.active, commit.recorded_at)
        await batch.tx.execute(_SAVE, commit.stream, commit.store, *decided, *said)
    await note(batch, entries)


async def delete(batch: Batch, entries: list[Entry[ViewDeleted]]) -> None:
    await batch.delete(entries, _DELETE, [entry.commit.stream for entry in entries])
    await note(batch, entries)


async def request_refresh(batch: Batch, entries: list[Entry[RefreshRequested]]) -> None:
    update = f"UPDATE turnlog.views AS view SET refresh = asked.refresh FROM {_ASKED} AND active RETURNING view.stream"
    rows = await batch.tx.fetch(update, *columns((entry.commit.stream, entry.commit.id) for entry in entries))
    accepted = {row["stream"] for row in rows}
    for entry in entries:
        if entry.commit.stream not in accepted:
            entry.refuse("inactive")
    await note(batch, entries)


async def finish_refresh(batch: Batch, entries: list[Entry[RefreshPlanned]]) -> None:
    update = f"UPDATE turnlog.views AS view SET refresh = NULL FROM {_ASKED} AND view.refresh = asked.refresh"
    await batch.tx.execute(update, *columns((entry.commit.stream, entry.commit.refresh) for entry in entries))


async def read_view(sql: Sql, stream: str) -> StoredView | None:
    row = await sql.fetchrow(f"{_VIEWS} AND stream = $1", stream)
    return _stored(row) if row else None


async def read_views(sql: Sql, store: str) -> list[StoredView]:
    """All of a store's, which are few, oldest first."""
    return [_stored(row) for row in await sql.fetch(f"{_VIEWS} AND store = $1 ORDER BY created_at, view_id", store)]


async def deleted_among(sql: Sql, streams: Sequence[str]) -> list[str]:
    rows = await sql.fetch("SELECT stream FROM turnlog.views WHERE stream = ANY ($1) AND deleted", streams)
    return [row["stream"] for row in rows]


def _stored(row: Row) -> StoredView:
    return StoredView(*row)._replace(definition=_definitions.decode(row["definition"]))
