"""The operations on a store's settings."""

from datetime import timedelta

import msgspec

from turnlog.errors import Invalid
from turnlog.events.commits.stores import BUILT_IN_TYPES, StoreBody, StoreConfigured, StoreSettings
from turnlog.events.event import MAX_TTL_MS, Event
from turnlog.events.store import Store
from turnlog.exclusions import Exclusions
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.stores.lease import outlast_leases
from turnlog.projections.stores.reads import describe_store, read_revision, read_store
from turnlog.service.registry import handles
from turnlog.wire.base import NoArguments
from turnlog.wire.changes import check_unique, given
from turnlog.wire.stores import StoreChanges, StoreInfo, StoreOperations


@handles(StoreOperations.put_store, makes_store=True)
async def put_store(pipeline: Pipeline, store: Store, request: StoreChanges) -> StoreInfo:
    return await _configure(pipeline, store, request, keep_others=False)


@handles(StoreOperations.update_store)
async def update_store(pipeline: Pipeline, store: Store, request: StoreChanges) -> StoreInfo:
    return await _configure(pipeline, store, request, keep_others=True)


@handles(StoreOperations.get_store)
async def get_store(pipeline: Pipeline, store: Store, request: NoArguments) -> StoreInfo:
    return await describe_store(pipeline.db, store.id)


async def _configure(pipeline: Pipeline, store: Store, changes: StoreChanges, *, keep_others: bool) -> StoreInfo:
    await pipeline.catch_up(store.key)
    while True:  # until no other change has come between the read and the write
        previous = await read_revision(pipeline.db, store.id)
        current = await read_store(pipeline.db, store.id)
        base = current.settings if current and keep_others else StoreSettings()
        settings = msgspec.structs.replace(base, **given(changes))
        _check(settings)
        if current and current.settings == settings:
            break
        commit = StoreConfigured(stream=store.key, store=store.key, previous=previous)
        _, outcome = await pipeline.write(
            Event.of(commit, {commit.id: StoreBody(store_id=store.id, settings=settings)})
        )
        if not outcome.refusal:
            break
    info = await describe_store(pipeline.db, store.id)
    if current:
        await outlast_leases()
    return info


def _check(settings: StoreSettings) -> None:
    for name, ttl in (("sessionTtl", settings.session_ttl), ("memoryTtl", settings.memory_ttl)):
        if ttl is not None and not timedelta(milliseconds=1) <= ttl <= timedelta(milliseconds=MAX_TTL_MS):
            raise Invalid(f"`{name}` must be from a millisecond to 100 years, such as PT1H or P30D, or null for none.")
    if settings.summary_retain >= settings.summary_threshold:
        raise Invalid(
            f"`summaryRetain` ({settings.summary_retain}) must be below `summaryThreshold` "
            f"({settings.summary_threshold}), or no turn would be summarized. Set both."
        )
    check_unique("memoryTypes", (kind.name.lower() for kind in settings.memory_types))
    for index, kind in enumerate(settings.memory_types):
        if kind.name.lower() in BUILT_IN_TYPES:
            raise Invalid(f"`memoryTypes[{index}].name`: {kind.name!r} is a built-in type.")
        check_unique(f"memoryTypes[{index}].fields", (field.name for field in kind.fields))
    Exclusions(settings.exclusions)
