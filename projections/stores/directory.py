"""Finds a store without a query for each request."""

import asyncio
import time

import msgspec

from turnlog.database import Database, Sql
from turnlog.errors import NotFound, Unavailable
from turnlog.events.commits.stores import StoreSettings
from turnlog.events.keys import store_key
from turnlog.events.store import DEFAULT_STORE, Store

# Whoever changes a store waits this long before answering, so that no process still goes by the old settings.
LEASE_SECONDS = 0.5
_PATIENCE_SECONDS = 1.0


async def read_store(sql: Sql, store_id: str) -> Store | None:
    query = "SELECT settings, revision FROM turnlog.stores WHERE stream = $1 AND settings IS NOT NULL"
    if row := await sql.fetchrow(query, store_key(store_id)):
        return Store(store_id, msgspec.json.decode(row["settings"], type=StoreSettings), row["revision"])
    return Store(store_id) if store_id == DEFAULT_STORE else None


class StoreDirectory:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._leases: dict[str, tuple[Store, float]] = {}
        self._renewing = asyncio.Lock()

    async def get(self, store_id: str) -> Store:
        lease = self._leases.get(store_id)
        if lease is None:
            return await self._read(store_id)
        if time.monotonic() < lease[1]:
            return lease[0]
        async with self._renewing:
            store, until = self._leases[store_id]
            if time.monotonic() < until:
                return store
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    return await self._read(store_id)
            except (Unavailable, TimeoutError):
                # Writes to Kafka go on without Postgres, under the last settings known.
                retry_at = time.monotonic() + _PATIENCE_SECONDS
                self._leases = {name: (known, retry_at) for name, (known, _) in self._leases.items()}
                return store

    async def _read(self, store_id: str) -> Store:
        until = time.monotonic() + LEASE_SECONDS
        store = await read_store(self._db, store_id)
        if store is None:
            raise NotFound.of("store", store_id)
        self._leases[store_id] = (store, until)
        return store
