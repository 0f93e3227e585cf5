"""Which request each idempotency key stands for."""

from typing import Any

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.memories import RequestBody, RequestNoted
from turnlog.projections.base import Batch, Entry, columns
from turnlog.projections.memories.rows import insert

_DELETE_EXPIRED = """
DELETE FROM turnlog.noted_requests AS note USING unnest($1::text[], $2::timestamptz[]) AS event (stream, recorded_at)
WHERE note.stream = event.stream AND expires_at <= recorded_at
RETURNING note.stream, log_offset, CASE WHEN digest IS NOT NULL THEN body_key END AS body_key
"""

_bodies = msgspec.json.Decoder(RequestBody)


async def note(batch: Batch, entries: list[Entry[RequestNoted]]) -> None:
    await expire(batch, entries)
    streams = [entry.commit.stream for entry in entries]
    taken = {
        row[0]
        for row in await batch.tx.fetch("SELECT stream FROM turnlog.noted_requests WHERE stream = ANY ($1)", streams)
    }
    rows = []
    for entry in entries:
        commit = entry.commit
        if commit.stream in taken:
            entry.refuse("taken")
            continue
        body = batch.body(entry, commit.id, _bodies)
        rows.append(
            {
                "stream": commit.stream,
                "store": commit.store,
                "body_key": commit.id,
                "log_offset": entry.offset,
                "expires_at": commit.expires_at,
                "digest": body and body.digest,
            }
        )
    await insert(batch, "noted_requests", rows)


async def expire(batch: Batch, entries: list[Entry[Any]]) -> None:
    await batch.delete(entries, _DELETE_EXPIRED, *columns((e.commit.stream, e.commit.recorded_at) for e in entries))


async def read_note(sql: Sql, stream: str) -> Row | None:
    return await sql.fetchrow("SELECT body_key, digest FROM turnlog.noted_requests WHERE stream = $1", stream)
