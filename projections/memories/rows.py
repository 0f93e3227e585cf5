"""Inserts and deletes that the folds share."""

from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from turnlog.database import Row
from turnlog.events.commits.derived import FactBody
from turnlog.events.commits.memories import MemoryBody
from turnlog.projections.base import Batch, Entry, columns

# As JSON, because `unnest` cannot make columns that are arrays themselves.
_INSERT = """
INSERT INTO turnlog.{table} SELECT * FROM json_populate_recordset(NULL::turnlog.{table}, $1::text::json)
ON CONFLICT DO NOTHING
"""

_DELETE = """
DELETE FROM turnlog.memories AS memory USING unnest($1::text[], $2::{kind}[]) AS erased (stream, value)
WHERE memory.stream = erased.stream AND {condition}
RETURNING memory.stream, log_offset, CASE WHEN text IS NOT NULL THEN body_key END AS body_key, read_from, read_through
"""


async def insert(batch: Batch, table: str, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        await batch.tx.execute(_INSERT.format(table=table), msgspec.json.encode(rows).decode())


def body_columns(body: FactBody | MemoryBody | None) -> dict[str, Any]:
    """The commit's columns go on top of these: `namespace` is a label in a body, and an ID in a commit."""
    return msgspec.structs.asdict(body) | {"label": body.namespace} if body else {}


async def delete_memories(
    batch: Batch,
    entries: Sequence[Entry[Any]],
    condition: str,
    values: Iterable[tuple[str, object]],
    kind: str = "text",
) -> list[Row]:
    """Delete each stream's memories that meet `condition`, which is SQL about that stream's `value`."""
    arrays = list(columns(values))
    return await batch.delete(entries, _DELETE.format(kind=kind, condition=condition), *arrays) if arrays else []
