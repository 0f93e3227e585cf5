"""Reads namespaces."""

from datetime import datetime

from turnlog.database import Sql
from turnlog.projections.memories.filters import Arguments
from turnlog.wire.namespaces import Namespace

# The column of each sort, and the field of a `Namespace` that holds it.
SORTS = {
    "id": ("id", "namespace_id"),
    "name": ("name", "name"),
    "createdAt": ("created_at", "created_at"),
    "updatedAt": ("updated_at", "updated_at"),
}

_SELECT = """
SELECT id, name, (
        SELECT string_agg((SELECT name FROM turnlog.namespaces WHERE id = step.id), '/' ORDER BY depth)
        FROM unnest(lineage) WITH ORDINALITY AS step (id, depth)
    ), lineage[1], CASE WHEN owner IS NULL THEN 'SHARED' ELSE 'PERSONAL' END,
    CASE WHEN archived THEN 'ARCHIVED' ELSE 'ACTIVE' END, revision, created_at, updated_at, parent, owner_id
FROM turnlog.namespaces WHERE name IS NOT NULL
"""


async def read_namespace(sql: Sql, store: str, namespace_id: str) -> Namespace | None:
    row = await sql.fetchrow(f"{_SELECT} AND id = $1 AND store = $2", namespace_id, store)
    return Namespace(*row) if row else None


async def is_archived(sql: Sql, store: str, namespace_id: str) -> bool | None:
    """None if there is no such namespace."""
    query = "SELECT archived FROM turnlog.namespaces WHERE id = $1 AND store = $2"
    archived: bool | None = await sql.fetchval(query, namespace_id, store)
    return archived


async def find_named(sql: Sql, stream: str, name_key: str) -> str | None:
    query = "SELECT id FROM turnlog.namespaces WHERE stream = $1 AND name_key = $2"
    found: str | None = await sql.fetchval(query, stream, name_key)
    return found


async def list_namespaces(
    sql: Sql,
    store: str,
    which: tuple[str | None, str | None, bool | None],
    sort_by: str,
    descending: bool,
    after: tuple[str | datetime, str] | None,
    limit: int,
) -> list[Namespace]:
    """`which` is a parent (None for roots), an owner's key, and whether they are to be shared ones."""
    (parent, owner, shared), (column, _), argument = which, SORTS[sort_by], Arguments()
    conditions = [f"store = {argument(store)}", f"parent = {argument(parent)}" if parent else "parent IS NULL"]
    if owner:
        conditions.append(f"owner = {argument(owner)}")
    if shared is not None:
        conditions.append("owner IS NULL" if shared else "owner IS NOT NULL")
    if after:
        conditions.append(f"({column}, id) {'<' if descending else '>'} ({argument(after[0])}, {argument(after[1])})")
    order = "DESC" if descending else "ASC"
    query = f"{_SELECT} AND {' AND '.join(conditions)} ORDER BY {column} {order}, id {order} LIMIT {limit:d}"
    return [Namespace(*row) for row in await sql.fetch(query, *argument)]
