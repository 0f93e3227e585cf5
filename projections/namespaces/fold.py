"""The rules for namespaces. A refusal is `missing`, `archived`, `taken` or `children`."""

from typing import Any

import msgspec

from turnlog.database import Row
from turnlog.events.commits.namespaces import NamespaceBody, NamespaceChanged, NamespaceDeleted, NamespacesCreated
from turnlog.events.commits.sessions import OwnerErased
from turnlog.projections.base import Batch, Entry, columns

_INSERT = """
INSERT INTO turnlog.namespaces
    (id, stream, store, owner, parent, lineage, name_key, created_at, updated_at, body_key, log_offset, name, owner_id)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $1, $9, $10, $11) ON CONFLICT DO NOTHING
"""

_RENAME = """
UPDATE turnlog.namespaces SET name_key = $2, body_key = $3, log_offset = $4, name = $5, owner_id = $6 WHERE id = $1
"""

_TOUCH = "UPDATE turnlog.namespaces SET archived = $2, updated_at = $3, revision = revision + 1 WHERE id = $1"
_REMOVED = "namespace.stream, log_offset, CASE WHEN name IS NOT NULL THEN body_key END AS body_key"
_DELETE = f"DELETE FROM turnlog.namespaces AS namespace WHERE id = $1 RETURNING {_REMOVED}"

_ERASE_OWNERS = f"""
DELETE FROM turnlog.namespaces AS namespace USING unnest($1::text[], $2::text[]) AS erased (stream, owner)
WHERE namespace.stream = erased.stream AND namespace.owner = erased.owner RETURNING {_REMOVED}
"""

_bodies = msgspec.json.Decoder(NamespaceBody)


async def create(batch: Batch, entries: list[Entry[NamespacesCreated]]) -> None:
    for entry in entries:
        commit, lineage = entry.commit, []
        if commit.parent:
            if not (parent := await _active(batch, entry, commit.parent)):
                continue
            lineage = parent["lineage"]
        if not await _name_is_free(batch, entry, commit.chain[0].id, commit.chain[0].name):
            continue
        for ref in commit.chain:
            above, lineage = lineage[-1] if lineage else None, [*lineage, ref.id]
            place = (commit.stream, commit.store, commit.owner, above, lineage, ref.name)
            await batch.tx.execute(_INSERT, ref.id, *place, commit.recorded_at, *_named(batch, entry, ref.id))


async def change(batch: Batch, entries: list[Entry[NamespaceChanged]]) -> None:
    for entry in entries:
        commit = entry.commit
        if not (old := await _active(batch, entry, commit.namespace)):
            continue
        if commit.name:
            if not await _name_is_free(batch, entry, commit.namespace, commit.name):
                continue
            if old["name"] is not None:
                batch.purge(entry.partition, old["log_offset"], old["body_key"])
            await batch.tx.execute(_RENAME, commit.namespace, commit.name, commit.id, *_named(batch, entry, commit.id))
        await batch.tx.execute(_TOUCH, commit.namespace, commit.archive, commit.recorded_at)


async def delete(batch: Batch, entries: list[Entry[NamespaceDeleted]]) -> None:
    for entry in entries:
        namespace = entry.commit.namespace
        if not await _existing(batch, entry, namespace):
            continue
        if await batch.tx.fetchval("SELECT true FROM turnlog.namespaces WHERE parent = $1 LIMIT 1", namespace):
            entry.refuse("children")
        else:
            await batch.delete([entry], _DELETE, namespace)


async def erase_owner(batch: Batch, entries: list[Entry[OwnerErased]]) -> None:
    await batch.delete(entries, _ERASE_OWNERS, *columns((entry.commit.stream, entry.commit.owner) for entry in entries))


async def _existing(batch: Batch, entry: Entry[Any], namespace: str) -> Row | None:
    """This and the two below refuse the event when they return nothing."""
    query = "SELECT * FROM turnlog.namespaces WHERE id = $1 AND stream = $2"
    if (row := await batch.tx.fetchrow(query, namespace, entry.commit.stream)) is None:
        entry.refuse("missing")
    return row


async def _active(batch: Batch, entry: Entry[Any], namespace: str) -> Row | None:
    row = await _existing(batch, entry, namespace)
    if row and row["archived"]:
        entry.refuse("archived")
        return None
    return row


async def _name_is_free(batch: Batch, entry: Entry[Any], namespace: str, name_key: str) -> bool:
    query = "SELECT true FROM turnlog.namespaces WHERE stream = $1 AND name_key = $2 AND id <> $3"
    if taken := await batch.tx.fetchval(query, entry.commit.stream, name_key, namespace):
        entry.refuse("taken")
    return not taken


def _named(batch: Batch, entry: Entry[Any], key: str) -> tuple[int, str | None, str | None]:
    body = batch.body(entry, key, _bodies)
    return (entry.offset, body.name, body.owner_id) if body else (entry.offset, None, None)
