"""The list of stores, which is the one request that belongs to none of them."""

from turnlog.processors.pipeline import Pipeline
from turnlog.projections.stores import reads
from turnlog.wire.paging import first_page, read_cursor
from turnlog.wire.stores import ListStores, Stores


async def list_stores(pipeline: Pipeline, request: ListStores) -> Stores:
    after = read_cursor(request.cursor, "stores", str) or ""
    stores = await reads.list_stores(pipeline.db, after, request.limit + 1)
    return Stores(*first_page(stores, request.limit, "stores", lambda store: store.store_id))
