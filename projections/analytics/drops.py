"""Notes which events emptied a session, for the clean stream to announce."""

from collections.abc import Sequence
from typing import Any

from turnlog.database import Sql
from turnlog.projections.base import Batch, Entry


async def note_drops(batch: Batch, entries: list[Entry[Any]]) -> None:
    if dropping := [entry.commit.id for entry in entries if entry.removal and entry.removal.seqs is None]:
        await batch.tx.execute("INSERT INTO turnlog.drops SELECT unnest($1::text[]) ON CONFLICT DO NOTHING", dropping)


async def drops_among(sql: Sql, commit_ids: Sequence[str]) -> set[str]:
    rows = await sql.fetch("SELECT commit_id FROM turnlog.drops WHERE commit_id = ANY ($1)", commit_ids)
    return {commit_id for (commit_id,) in rows}
