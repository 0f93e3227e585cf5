"""The operations on namespaces."""

from datetime import datetime
from operator import attrgetter

from turnlog.errors import Conflict, Invalid, NotFound, TurnlogError
from turnlog.events.keys import owner_key
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.producers.namespaces import Forest
from turnlog.projections.memories.reads import holds_memories
from turnlog.projections.namespaces import reads
from turnlog.service.placement import archived_namespace
from turnlog.service.registry import handles
from turnlog.wire import paging
from turnlog.wire.namespaces import (
    MAX_DEPTH,
    CreateNamespace,
    FoundNamespace,
    ListNamespaces,
    Namespace,
    NamespaceAddress,
    NamespaceOperations,
    NamespacePage,
    UpdateNamespace,
)

_SCOPES = ("PERSONAL", "SHARED")


@handles(NamespaceOperations.create_namespace)
async def create_namespace(pipeline: Pipeline, store: Store, request: CreateNamespace) -> FoundNamespace:
    if bool(request.name) == bool(request.path):
        raise Invalid("Give either `name` or `path`.")
    names = (request.path or request.name or "").split("/")
    if request.parent_id:
        if request.path or request.scope or request.owner_id:
            raise Invalid("A child takes only `name` and `parentId`: it inherits its scope and owner.")
        parent = await _find(pipeline, store, request.parent_id)
        forest, depth = Forest(store, parent.owner_id), parent.path.count("/") + 1
    else:
        if (paging.choose("scope", request.scope or "", _SCOPES) == "PERSONAL") != bool(request.owner_id):
            raise Invalid("A personal namespace needs `ownerId`, and a shared one takes none.")
        forest, depth = Forest(store, request.owner_id), 0
    if depth + len(names) > MAX_DEPTH:
        raise Invalid(f"Namespaces nest at most {MAX_DEPTH} deep.")
    return FoundNamespace(await _find(pipeline, store, await _create(pipeline, forest, request.parent_id, names)))


async def _create(pipeline: Pipeline, forest: Forest, parent: str | None, names: list[str]) -> str:
    while True:  # until nobody else has made a part of the path meanwhile
        while len(names) > 1 and (
            found := await reads.find_named(pipeline.db, forest.stream, forest.name_key(parent, names[0]))
        ):
            parent, names = found, names[1:]
        namespace_id, event = forest.created(parent, names)
        _, outcome = await pipeline.write(event)
        if outcome.refusal is None:
            return namespace_id
        if outcome.refusal != "taken" or len(names) == 1:
            raise _refused(outcome.refusal, parent or "", names[0])


@handles(NamespaceOperations.get_namespace)
async def get_namespace(pipeline: Pipeline, store: Store, request: NamespaceAddress) -> FoundNamespace:
    return FoundNamespace(await _find(pipeline, store, request.namespace_id))


@handles(NamespaceOperations.list_namespaces)
async def list_namespaces(pipeline: Pipeline, store: Store, request: ListNamespaces) -> NamespacePage:
    if request.parent_id:
        if request.scope or request.owner_id:
            raise Invalid("`scope` and `ownerId` choose among roots, and cannot go with `parentId`.")
        await _find(pipeline, store, request.parent_id)
    shared = paging.choose("scope", request.scope, _SCOPES) == "SHARED" if request.scope else None
    owner = owner_key(store.id, request.owner_id) if request.owner_id and not shared else None
    which = (request.parent_id, owner, shared)
    sort_by = paging.choose("sortBy", request.sort_by, reads.SORTS)
    query = (store.key, which, sort_by, paging.descending(request.sort_order, default=False))
    key = tuple[datetime, str] if sort_by.endswith("At") else tuple[str, str]
    found = await reads.list_namespaces(
        pipeline.db, *query, paging.read_cursor(request.cursor, query, key), request.limit + 1
    )
    place = attrgetter(reads.SORTS[sort_by][1], "namespace_id")
    return NamespacePage(*paging.first_page(found, request.limit, query, place))


@handles(NamespaceOperations.update_namespace)
async def update_namespace(pipeline: Pipeline, store: Store, request: UpdateNamespace) -> FoundNamespace:
    archive = request.state is not None and bool(paging.choose("state", request.state, ["ARCHIVED"]))
    if not (request.name or archive):
        raise Invalid("Give `name` or `state`.")
    old = await _find(pipeline, store, request.namespace_id)
    event = Forest(store, old.owner_id).changed(old.namespace_id, old.parent_id, request.name, archive)
    _, outcome = await pipeline.write(event)
    if outcome.refusal:
        raise _refused(outcome.refusal, old.namespace_id, request.name)
    return FoundNamespace(await _find(pipeline, store, old.namespace_id))


@handles(NamespaceOperations.delete_namespace)
async def delete_namespace(pipeline: Pipeline, store: Store, request: NamespaceAddress) -> None:
    old = await _find(pipeline, store, request.namespace_id)
    if await holds_memories(pipeline.db, old.namespace_id):
        raise Conflict(f"The namespace {old.namespace_id!r} holds memories. Move or delete them, superseded ones too.")
    _, outcome = await pipeline.write(Forest(store, old.owner_id).deleted(old.namespace_id))
    if outcome.refusal:
        raise _refused(outcome.refusal, old.namespace_id)


async def _find(pipeline: Pipeline, store: Store, namespace_id: str) -> Namespace:
    if found := await reads.read_namespace(pipeline.db, store.key, namespace_id):
        return found
    raise NotFound.of("namespace", namespace_id)


def _refused(refusal: str, namespace_id: str, name: str | None = None) -> TurnlogError:
    return {
        "missing": NotFound.of("namespace", namespace_id),
        "archived": archived_namespace(namespace_id),
        "taken": Conflict(f"A namespace named {name!r} exists there already."),
        "children": Conflict(f"The namespace {namespace_id!r} has children."),
    }[refusal]
