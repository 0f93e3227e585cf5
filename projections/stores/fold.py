"""New settings replace the ones that their writer saw."""

import msgspec

from turnlog.events.commits.stores import StoreBody, StoreConfigured
from turnlog.projections.base import Batch, Entry

_SAVE = """
INSERT INTO turnlog.stores VALUES ($1, $2, $3, $4, $4, $5, $6)
ON CONFLICT (stream) DO UPDATE SET revision = $2, log_offset = $3, updated_at = $4, store_id = $5, settings = $6
"""

_bodies = msgspec.json.Decoder(StoreBody)


async def configure(batch: Batch, entries: list[Entry[StoreConfigured]]) -> None:
    for entry in entries:
        commit = entry.commit
        old = await batch.tx.fetchrow(
            "SELECT revision, log_offset FROM turnlog.stores WHERE stream = $1", commit.stream
        )
        if commit.previous != (old["revision"] if old else None):
            entry.refuse("stale")
            continue
        if old:
            batch.purge(entry.partition, old["log_offset"], old["revision"])
        body = batch.body(entry, commit.id, _bodies)
        said = (body.store_id, msgspec.json.encode(body.settings).decode()) if body else (None, None)
        await batch.tx.execute(_SAVE, commit.stream, commit.id, entry.offset, commit.recorded_at, *said)
