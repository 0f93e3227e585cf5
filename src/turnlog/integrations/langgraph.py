"""A LangGraph store. Each item is one of Turnlog's memories."""

import hashlib
import json
import operator
from collections.abc import AsyncGenerator, Callable, Iterable, Mapping, Sequence
from contextlib import aclosing
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from turnlog import errors
from turnlog.integrations.bridge import AnyTurnlog, Bridge
from turnlog.integrations.packing import as_id
from turnlog.wire.memories import Memory
from turnlog.wire.memory_filter import AttributeFilter, MemoryFilter

Namespace = tuple[str, ...]

# Attributes: the item as JSON text, a hash of each prefix of its namespace, and whether a query may find it.
_ITEM, _PREFIXES, _INDEXED = "langgraph_item", "langgraph_prefixes", "langgraph_indexed"
_TEXT_CHARACTERS = 50_000
_PAGE = 100
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def _own_owner(namespace: Namespace) -> str:
    return as_id(f"langgraph:{'.'.join(namespace)}")


class TurnlogStore(BaseStore):
    """`owner` names the user that a namespace belongs to, whose recall then has its items and whose erasure takes them.

    By default each namespace is an owner of its own. `fields` are the paths that queries search; by default, all.
    """

    def __init__(
        self,
        turnlog: AnyTurnlog,
        *,
        owner: Callable[[Namespace], str] = _own_owner,
        fields: Sequence[str] | None = None,
    ) -> None:
        self._bridge = Bridge(turnlog)
        self._api = self._bridge.api
        self._owner = owner
        self._fields = fields

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._bridge.block(self._batch(list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._bridge.run(self._batch(list(ops)))

    async def _batch(self, ops: list[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads do not see the batch's writes, and an item's last write wins."""
        results = [await self._read(op) for op in ops]
        for put in {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values():
            await self._write(put)
        return results

    async def _read(self, op: Op) -> Result:
        match op:
            case GetOp():
                return await self._get(op)
            case SearchOp():
                return await self._search(op)
            case ListNamespacesOp():
                return await self._list_namespaces(op)
        return None

    async def _get(self, op: GetOp) -> Item | None:
        try:
            return Item(**_item_fields(await self._api.get_memory(_memory_id(op.namespace, op.key))))
        except errors.NotFound as error:
            if error.is_about("memory"):
                return None
            raise

    async def _search(self, op: SearchOp) -> list[SearchItem]:
        wanted, found = op.offset + op.limit, list[SearchItem]()
        page = _PAGE if op.filter else min(max(wanted, 1), _PAGE)
        async with aclosing(self._scan(op.namespace_prefix, op.query, page)) as items:
            async for item in items:
                if all(_matches(item.value.get(name), test) for name, test in (op.filter or {}).items()):
                    found.append(item)
                if len(found) >= wanted:
                    break
        return found[op.offset : wanted]

    async def _list_namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        path = next((tuple(condition.path) for condition in conditions if condition.match_type == "prefix"), ())
        namespaces = {
            item.namespace[: op.max_depth]
            async for item in self._scan(path[: path.index("*")] if "*" in path else path, None, _PAGE)
            if all(_fits(item.namespace, condition) for condition in conditions)
        }
        return sorted(namespaces)[op.offset : op.offset + op.limit]

    async def _scan(self, prefix: Namespace, query: str | None, limit: int) -> AsyncGenerator[SearchItem, None]:
        """The best match first, or without a query the latest write."""
        query = query if query and query.strip() else None
        attributes = {_PREFIXES: AttributeFilter(list=[_hash(prefix)])}
        if query:
            attributes[_INDEXED] = AttributeFilter(boolean=True)
        within, order, cursor = MemoryFilter(attributes=attributes), None if query else "updatedAt", None
        while True:
            page = await self._api.search_memories(query, within, sort_by=order, limit=limit, cursor=cursor)
            for memory in page.items:
                yield SearchItem(**_item_fields(memory), score=memory.score)
            if not (cursor := page.next_cursor):
                return

    async def _write(self, op: PutOp) -> None:
        memory_id = _memory_id(op.namespace, op.key)
        if op.ttl is not None:
            raise NotImplementedError("An item has no TTL of its own. Set the Turnlog store's `memory_ttl`.")
        if op.value is None:
            for failure in (await self._api.delete_memories([memory_id])).errors or ():
                raise errors.TurnlogError(failure.detail, title=failure.title)
            return
        try:
            item = json.dumps([op.namespace, op.key, dict(op.value)], ensure_ascii=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise errors.Invalid(f"The value cannot be written as JSON: {error}") from None
        text = "" if op.index is False else _text(op.value, self._fields if op.index is None else op.index).strip()
        prefixes = [_hash(op.namespace[:depth]) for depth in range(len(op.namespace) + 1)]
        await self._api.upsert_memory(
            memory_id,
            text[:_TEXT_CHARACTERS] or "…",  # a memory must have some
            owner_id=self._owner(op.namespace),
            attributes={_ITEM: item, _PREFIXES: prefixes, _INDEXED: bool(text)},
        )


def _hash(labels: Sequence[str]) -> str:
    return hashlib.blake2b(json.dumps(labels).encode(), digest_size=16).hexdigest()


def _memory_id(namespace: Namespace, key: str) -> str:
    return f"langgraph-{_hash([*namespace, key])}"


def _item_fields(memory: Memory) -> dict[str, Any]:
    namespace, key, value = json.loads((memory.attributes or {})[_ITEM])
    times = {"created_at": memory.created_at, "updated_at": memory.updated_at}
    return {"namespace": tuple(namespace), "key": key, "value": value} | times


def _text(value: Mapping[str, Any], fields: Sequence[str] | None) -> str:
    if fields is not None:
        return "\n".join(text for path in fields for text in get_text_at_path(dict(value), path))
    match list(value.values()):
        case [str(only)]:
            return only
    return "\n".join(f"{k}: {v if isinstance(v, str) else json.dumps(v, ensure_ascii=False)}" for k, v in value.items())


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    step = 1 if condition.match_type == "prefix" else -1
    pairs = zip(condition.path[::step], namespace[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(wanted in ("*", label) for wanted, label in pairs)


def _matches(value: object, test: object) -> bool:
    if isinstance(test, dict):
        if any(name.startswith("$") for name in test):
            return all(_compares(value, name, operand) for name, operand in test.items())
        return isinstance(value, dict) and all(_matches(value.get(name), inner) for name, inner in test.items())
    if isinstance(test, list | tuple):
        return isinstance(value, list) and len(value) == len(test) and all(map(_matches, value, test))
    return value == test


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in _ORDERINGS:
        raise errors.Invalid(f"A filter's operators are $eq, $ne, {', '.join(_ORDERINGS)}, and not {name}.")
    try:
        return bool(_ORDERINGS[name](float(value), float(operand)))
    except (TypeError, ValueError):  # a missing field matches nothing, and dates compare as text
        return isinstance(value, str) and isinstance(operand, str) and bool(_ORDERINGS[name](value, operand))
