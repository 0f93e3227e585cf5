"""A summary replaces the one before it, and goes when any turn in it goes."""

from typing import Any

import msgspec

from turnlog.events.commits.derived import SummaryBody, SummaryWritten
from turnlog.projections.base import Batch, Entry, columns

_DELETE = """
DELETE FROM turnlog.summaries AS summary USING unnest($1::text[], $2::bigint[]) AS removed (stream, first_seq)
WHERE summary.stream = removed.stream AND through >= first_seq
RETURNING summary.stream, log_offset, CASE WHEN text IS NOT NULL THEN body_key END AS body_key, created_at
"""

_INSERT = """
INSERT INTO turnlog.summaries SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[], $5::text[],
    $6::timestamptz[], $7::timestamptz[], $8::text[], $9::text[])
"""

_bodies = msgspec.json.Decoder(SummaryBody)


async def store(batch: Batch, entries: list[Entry[SummaryWritten]]) -> None:
    replaced = await batch.delete(entries, _DELETE, *columns((entry.commit.stream, 0) for entry in entries))
    first_written = {row["stream"]: row["created_at"] for row in replaced}
    rows = []
    for entry in entries:
        commit, body = entry.commit, batch.body(entry, entry.commit.id, _bodies)
        times = (first_written.get(commit.stream, commit.recorded_at), commit.recorded_at)
        said = (body.text, body.producer) if body else (None, None)
        rows.append((commit.stream, commit.id, entry.offset, commit.through, commit.through_id, *times, *said))
    await batch.tx.execute(_INSERT, *columns(rows))


async def follow_removals(batch: Batch, entries: list[Entry[Any]]) -> None:
    if removed := [(e.commit.stream, min(e.removal.seqs or [0])) for e in entries if e.removal]:
        await batch.delete(entries, _DELETE, *columns(removed))
