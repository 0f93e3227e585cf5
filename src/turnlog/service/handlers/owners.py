"""Listing owners."""

from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.projections import owners
from turnlog.service.registry import handles
from turnlog.wire import paging
from turnlog.wire.owners import ListOwners, OwnerOperations, OwnerPage, OwnerRow


@handles(OwnerOperations.list_owners)
async def list_owners(pipeline: Pipeline, store: Store, request: ListOwners) -> OwnerPage:
    query = (store.key, request.prefix)
    after = paging.read_cursor(request.cursor, query, str) or ""
    rows = await owners.list_owners(pipeline.db, store.key, after, request.prefix or "", request.limit + 1)
    found = [OwnerRow(*row) for row in rows]
    return OwnerPage(*paging.first_page(found, request.limit, query, lambda owner: owner.owner_id))
