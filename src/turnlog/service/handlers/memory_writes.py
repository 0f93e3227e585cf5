"""The operations that write memories."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import Any

from msgspec.structs import replace

from turnlog.errors import Conflict, Invalid, NotFound
from turnlog.events.commits.memories import MemoryBody
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.producers.memories import Draft, expiry
from turnlog.projections.memories.stored import StoredMemory
from turnlog.service.memories.checking import check_one_place, checked_attributes, checked_type
from turnlog.service.memories.idempotency import items_of
from turnlog.service.memories.showing import show_one
from turnlog.service.memories.writing import Writer
from turnlog.service.registry import handles
from turnlog.wire.memories import (
    CreatedMemories,
    CreateMemories,
    DeletedMemories,
    DeleteMemories,
    ItemError,
    Memory,
    MemoryOperations,
    MovedMemories,
    MoveMemories,
    NewMemory,
    UpdateMemory,
    UpdateMemoryFields,
    UpsertedMemory,
    UpsertMemory,
)


@handles(MemoryOperations.create_memories)
async def create_memories(pipeline: Pipeline, store: Store, request: CreateMemories) -> CreatedMemories:
    drafts = [_draft(store, memory) for memory in request.memories]
    items = await items_of(pipeline, store, request.idempotency_key, request, len(drafts))
    for draft, item in zip(drafts, items, strict=True):
        draft.body.memory_id = draft.body.memory_id or item.new_id
    memory_ids = [draft.body.memory_id for draft in drafts]
    writer = await Writer.of(pipeline, store, memory_ids)
    terms = {"must_be_new": not request.overwrite, "anew": request.overwrite}
    writes = [writer.put(draft, item, None, **terms) for draft, item in zip(drafts, items, strict=True)]
    return CreatedMemories(*await _each(memory_ids, writes))


@handles(MemoryOperations.upsert_memory)
async def upsert_memory(pipeline: Pipeline, store: Store, request: UpsertMemory) -> UpsertedMemory:
    draft = _draft(store, request)
    (item,) = await items_of(pipeline, store, request.idempotency_key, request, 1)
    written = await Writer(pipeline, store).put(draft, item, request.expected_revision)
    return UpsertedMemory(request.memory_id, written.created, written.revision)


@handles(MemoryOperations.update_memory)
async def update_memory(pipeline: Pipeline, store: Store, request: UpdateMemory) -> Memory:
    check_one_place(request.namespace_id, request.namespace)
    fields = ("text", "memory_type", "topics", "owner_id", "session_id")
    changes = {name: value for name in fields if (value := getattr(request, name)) is not None}
    if not changes and request.namespace_id is None and request.namespace is None:
        raise Invalid("Give at least one field to change.")
    if request.memory_type:
        changes["memory_type"] = checked_type(store, request.memory_type)
    if request.session_id == "":
        changes["session_id"] = None
    (item,) = await items_of(pipeline, store, request.idempotency_key, request, 1)

    def revise(old: StoredMemory) -> Draft:
        return _placed(_revised(store, old, changes), request.namespace_id, request.namespace)

    await Writer(pipeline, store).change(request.memory_id, revise, item, request.expected_revision)
    return await show_one(pipeline.db, store, request.memory_id)


@handles(MemoryOperations.update_memory_fields)
async def update_memory_fields(pipeline: Pipeline, store: Store, request: UpdateMemoryFields) -> Memory:
    check_one_place(request.namespace_id, request.namespace)
    memory_type = checked_type(store, request.memory_type)
    if request.text is None and not request.attributes:
        raise Invalid("Give `text` or `attributes`.")

    def revise(old: StoredMemory) -> Draft:
        if old.memory_type.lower() != memory_type.lower():
            raise Invalid(f"`memoryType` must be the memory's own, {old.memory_type!r}.")
        if (old.namespace, (old.label or "").lower()) != (request.namespace_id, (request.namespace or "").lower()):
            raise Conflict("The namespace given is not the memory's. Giving none says that it has none.")
        changes: dict[str, Any] = {"text": request.text} if request.text else {}
        if request.attributes:
            changes |= {"memory_type": memory_type, "attributes": (old.attributes or {}) | request.attributes}
        return _revised(store, old, changes)

    (item,) = await items_of(pipeline, store, request.idempotency_key, request, 1)
    await Writer(pipeline, store).change(request.memory_id, revise, item, request.expected_revision)
    return await show_one(pipeline.db, store, request.memory_id)


@handles(MemoryOperations.move_memories)
async def move_memories(pipeline: Pipeline, store: Store, request: MoveMemories) -> MovedMemories:
    if bool(request.namespace_id) == bool(request.namespace):
        raise Invalid("Give either `namespaceId` or the label `namespace`.")
    memory_ids = list(dict.fromkeys(request.memory_ids))
    writer = await Writer.of(pipeline, store, memory_ids)
    await writer.check_move(None, request.namespace_id)
    items = await items_of(pipeline, store, request.idempotency_key, request, len(memory_ids))

    def revise(old: StoredMemory) -> Draft:
        return _placed(_revised(store, old, {}), request.namespace_id, request.namespace)

    moves = [writer.change(memory_id, revise, item) for memory_id, item in zip(memory_ids, items, strict=True)]
    return MovedMemories(*await _each(memory_ids, moves))


@handles(MemoryOperations.delete_memories)
async def delete_memories(pipeline: Pipeline, store: Store, request: DeleteMemories) -> DeletedMemories:
    memory_ids = list(dict.fromkeys(request.memory_ids))
    items = await items_of(pipeline, store, request.idempotency_key, request, len(memory_ids))
    writer = await Writer.of(pipeline, store, memory_ids)
    await asyncio.gather(*map(writer.erase, memory_ids, items))
    return DeletedMemories(memory_ids)


def _draft(store: Store, given: NewMemory | UpsertMemory) -> Draft:
    check_one_place(given.namespace_id, given.namespace)
    memory_type = checked_type(store, given.memory_type)
    body = MemoryBody(
        store_id=store.id,
        memory_id=given.memory_id or "",
        owner_id=given.owner_id,
        text=given.text,
        memory_type=memory_type,
        session_id=given.session_id,
        namespace=given.namespace,
        topics=given.topics or [],
        attributes=checked_attributes(store, memory_type, given.attributes),
    )
    return Draft(body, given.namespace_id, expiry(store))


def _revised(store: Store, old: StoredMemory, changes: dict[str, Any]) -> Draft:
    """Any change restarts the TTL."""
    kept = MemoryBody(
        store_id=store.id,
        memory_id=old.memory_id,
        owner_id=old.owner_id,
        text=old.text,
        memory_type=old.memory_type,
        session_id=old.session_id,
        namespace=old.label,
        topics=old.topics,
        attributes=old.attributes,
        producer=None if "text" in changes else old.producer,
    )
    body = replace(kept, **changes)
    if "memory_type" in changes:
        body.attributes = checked_attributes(store, body.memory_type, body.attributes)
    return Draft(body, old.namespace, expiry(store) if changes else old.expires_at)


def _placed(draft: Draft, namespace_id: str | None, label: str | None) -> Draft:
    """A namespace and a label displace each other. None changes nothing, and the empty string clears."""
    if namespace_id is not None or label:
        draft.namespace_id = namespace_id or None
    if label is not None or namespace_id:
        draft.body.namespace = label or None
    return draft


async def _each(memory_ids: list[str], writes: Sequence[Awaitable[object]]) -> tuple[list[str], list[ItemError] | None]:
    """The IDs whose write was done, and the refusals."""

    async def attempt(memory_id: str, write: Awaitable[object]) -> str | ItemError:
        try:
            await write
        except (Conflict, NotFound) as error:
            return ItemError(memory_id, f"/errors/{error.slug}", error.title, error.status, error.detail)
        return memory_id

    results = await asyncio.gather(*map(attempt, memory_ids, writes))
    errors = [result for result in results if isinstance(result, ItemError)]
    return [result for result in results if isinstance(result, str)], errors or None
