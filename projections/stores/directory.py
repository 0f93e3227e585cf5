"""Finds a store without a query for each request."""

import time

from turnlog.database import Database
from turnlog.errors import NotFound
from turnlog.events.store import Store
from turnlog.projections.stores.lease import Lease
from turnlog.projections.stores.reads import read_store


class StoreDirectory:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._leases: dict[str, Lease[Store]] = {}

    async def get(self, store_id: str) -> Store:
        if lease := self._leases.get(store_id):
            return await lease.get()
        asked_at = time.monotonic()
        store = await read_store(self._db, store_id)
        if store is None:
            raise NotFound.of("store", store_id)
        self._leases.setdefault(store_id, Lease(store, self._renew, asked_at))
        return store

    async def _renew(self, known: Store) -> Store:
        # No store is ever removed: one that is missing is in projections that are catching up.
        found = await read_store(self._db, known.id)
        return known if found is None or found.revision in (None, known.revision) else found
