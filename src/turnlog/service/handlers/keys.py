"""The operations on a store's API keys. Each change is answered once every server goes by it."""

from turnlog.errors import NotFound
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.stores import keys
from turnlog.projections.stores.lease import outlast_leases
from turnlog.service.registry import handles
from turnlog.wire.base import NoArguments
from turnlog.wire.keys import CreateKey, KeyAddress, KeyOperations, Keys, NewKey


@handles(KeyOperations.create_key, while_behind=True)
async def create_key(pipeline: Pipeline, store: Store, request: CreateKey) -> NewKey:
    key = await keys.create_key(pipeline.db, store.id, request.access, request.name)
    await outlast_leases()
    return key


@handles(KeyOperations.list_keys, while_behind=True)
async def list_keys(pipeline: Pipeline, store: Store, request: NoArguments) -> Keys:
    return Keys(await keys.list_keys(pipeline.db, store.id))


@handles(KeyOperations.revoke_key, while_behind=True)
async def revoke_key(pipeline: Pipeline, store: Store, request: KeyAddress) -> None:
    if not await keys.revoke_key(pipeline.db, store.id, request.key_id):
        # It is not quoted, as it may be the key itself.
        raise NotFound(f"The store {store.id!r} has no key with that `keyId`.", title="Key Not Found")
    await outlast_leases()
