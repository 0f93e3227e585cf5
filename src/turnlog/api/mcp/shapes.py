"""Where the tools of Redis Agent Memory differ from its HTTP requests, and so ours do."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from turnlog.wire.base import Id
from turnlog.wire.memories import CreateMemories, Memory, MemoryPage, NewMemory, SearchMemories
from turnlog.wire.memory_filter import MemoryFilter, NamespaceFilter, TagFilter, Value, Values


class NamedMemory(NewMemory):
    """Without `id`, the server makes one."""

    memory_id: Id | None = msgspec.field(default=None, name="id")


class Create(CreateMemories):
    """An ID that exists is an error for that item, unless `overwrite` is set."""

    memories: Annotated[Sequence[NamedMemory], Meta(min_length=1, max_length=100)]


class Search(SearchMemories):
    """`topics` asks for any of them. `filter` has more operators."""

    query: Annotated[str, Meta(max_length=50_000)] | None = msgspec.field(default=None, name="text")
    owner_id: Value | None = None
    session_id: Value | None = None
    memory_type: Value | None = None
    namespace_id: Value | None = None
    namespace: Value | None = None
    topics: Values | None = None

    def __post_init__(self) -> None:
        """Puts the plain conditions into `filter`."""
        tags = ("owner_id", "session_id", "memory_type", "namespace")
        conditions: dict[str, object] = {name: TagFilter(eq=value) for name in tags if (value := getattr(self, name))}
        if self.namespace_id:
            conditions["namespace_id"] = NamespaceFilter(eq=self.namespace_id)
        if self.topics:
            conditions["topics"] = TagFilter(in_=self.topics)
        for name, condition in conditions.items():
            self.filter = self.filter or MemoryFilter()
            if getattr(self.filter, name) not in (None, condition):
                raise ValueError(f"`{name}` differs from the one in `filter`")
            setattr(self.filter, name, condition)


def shown(result: object) -> Any:
    fields = msgspec.to_builtins(result)
    if isinstance(result, MemoryPage):
        fields["memories"] = list(map(_with_id, fields.pop("items")))
    return _with_id(fields) if isinstance(result, Memory) else fields


def _with_id(memory: dict[str, Any]) -> dict[str, Any]:
    return {"id": memory.pop("memoryId"), **memory}
