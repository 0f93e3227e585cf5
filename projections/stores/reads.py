"""Reads of stores."""

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.stores import StoreSettings
from turnlog.events.keys import store_key
from turnlog.events.store import DEFAULT_STORE, Store
from turnlog.wire.stores import StoreInfo

_STORES = """
SELECT * FROM (
    SELECT store_id, settings, created_at, updated_at FROM turnlog.stores WHERE settings IS NOT NULL
    UNION ALL
    SELECT $1::text, '{}', NULL, NULL WHERE NOT EXISTS (SELECT FROM turnlog.stores WHERE store_id = $1)
) AS store
"""

_settings = msgspec.json.Decoder(StoreSettings)


async def read_store(sql: Sql, store_id: str) -> Store | None:
    query = "SELECT settings, revision FROM turnlog.stores WHERE stream = $1 AND settings IS NOT NULL"
    if row := await sql.fetchrow(query, store_key(store_id)):
        return Store(store_id, _settings.decode(row["settings"]), row["revision"])
    return Store(store_id) if store_id == DEFAULT_STORE else None


async def read_revision(sql: Sql, store_id: str) -> str | None:
    """What the next change must name, even if the settings' body is gone from the log."""
    revision: str | None = await sql.fetchval(
        "SELECT revision FROM turnlog.stores WHERE stream = $1", store_key(store_id)
    )
    return revision


async def describe_store(sql: Sql, store_id: str) -> StoreInfo:
    (row,) = await sql.fetch(_STORES + "WHERE store_id = $2", DEFAULT_STORE, store_id)
    return _info(row)


async def list_stores(sql: Sql, after: str, limit: int) -> list[StoreInfo]:
    rows = await sql.fetch(_STORES + "WHERE store_id > $2 ORDER BY store_id LIMIT $3", DEFAULT_STORE, after, limit)
    return [_info(row) for row in rows]


def _info(row: Row) -> StoreInfo:
    return StoreInfo(row["store_id"], _settings.decode(row["settings"]), row["created_at"], row["updated_at"])
