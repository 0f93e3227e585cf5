"""Long-term memories, whether written directly or extracted from turns."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.memory_filter import MemoryFilter
from turnlog.wire.operation import Operation

Text = Annotated[str, Meta(min_length=1, max_length=50_000)]
TypeName = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}(?![\s\S])")]
Topics = Annotated[list[Annotated[str, Meta(min_length=1, max_length=100)]], Meta(max_length=50)]
Limit = Annotated[int, Meta(ge=1, le=100)]
# An ID, or the empty string for none.
IdOrEmpty = Annotated[str, Meta(max_length=255, pattern=r"^[^\x00-\x1f\x7f-\x9f\ufffd]*(?![\s\S])")]
_Bulk = Meta(min_length=1, max_length=100)


class MemoryContent(Request, kw_only=True):
    owner_id: Id
    memory_type: TypeName | None = None
    session_id: Id | None = None
    namespace_id: Id | None = None
    # The free-text label that Redis Agent Memory's older dialect has in place of a namespace.
    namespace: Id | None = None
    topics: Topics | None = None
    attributes: dict[str, Any] | None = None


class NewMemory(MemoryContent):
    """Without `memory_id`, the server makes one."""

    text: Text
    memory_id: Id | None = None


class CreateMemories(Request):
    """An ID that exists is an error for that item, unless `overwrite` is set, which also resets `createdAt`."""

    memories: Annotated[Sequence[NewMemory], _Bulk]
    overwrite: bool = False
    idempotency_key: Id | None = None


class UpsertMemory(MemoryContent):
    memory_id: Id
    text: Text
    expected_revision: Id | None = None
    idempotency_key: Id | None = None


class MemoryAddress(Request):
    memory_id: Id


class UpdateMemory(MemoryAddress):
    """What is left out stays. An empty string clears `session_id`, `namespace_id` or `namespace`."""

    text: Text | None = None
    memory_type: TypeName | None = None
    topics: Topics | None = None
    owner_id: Id | None = None
    session_id: IdOrEmpty | None = None
    namespace_id: IdOrEmpty | None = None
    namespace: IdOrEmpty | None = None
    expected_revision: Id | None = None
    idempotency_key: Id | None = None


class UpdateMemoryFields(MemoryAddress):
    """The type and the namespace (or none) must be the memory's. Attributes left out stay, and null removes one."""

    memory_type: TypeName
    namespace_id: Id | None = None
    namespace: Id | None = None
    text: Text | None = None
    attributes: dict[str, Any] | None = None
    expected_revision: Id | None = None
    idempotency_key: Id | None = None


class DeleteMemories(Request):
    memory_ids: Annotated[Sequence[Id], _Bulk]
    idempotency_key: Id | None = None


class MoveMemories(Request):
    """To a namespace, or to a label: exactly one."""

    memory_ids: Annotated[Sequence[Id], _Bulk]
    namespace_id: Id | None = None
    namespace: Id | None = None
    idempotency_key: Id | None = None


class SearchMemories(Request):
    """With `query`, the most similar first. Without, a listing, by default the newest first."""

    query: Annotated[str, Meta(max_length=50_000)] | None = None
    filter: MemoryFilter | None = None
    min_score: Annotated[float, Meta(ge=0, le=1)] | None = None
    sort_by: str | None = None
    sort_order: str | None = None
    limit: Limit = 50
    cursor: str | None = None
    include_superseded: bool = False
    # Turnlog ingests no documents, so there is never anything to exclude.
    exclude_document_managed: bool = False


class ListSources(MemoryAddress):
    limit: Limit = 50
    cursor: str | None = None


class ListEvidence(MemoryAddress):
    source_id: Id
    limit: Limit = 50
    cursor: str | None = None


class ListSourceMemories(Request):
    source_id: Id
    owner_id: Id
    limit: Limit = 50
    cursor: str | None = None


class ListHistory(MemoryAddress):
    limit: Limit = 50
    cursor: str | None = None


class Producer(Reply):
    name: str


class SessionEvidence(Reply):
    """`event_ids` are the very turns that support the memory."""

    evidence_id: str
    event_ids: list[str]
    schema_version: int
    captured_at: datetime
    producer: Producer


class SourceSession(Reply):
    session_id: str
    owner_id: str


class Source(Reply):
    """A session that the memory was learned from. `kind` is always SESSION."""

    source_id: str
    kind: str
    session: SourceSession
    session_evidence: list[SessionEvidence]
    evidence_next_cursor: str | None = None


class Memory(Reply):
    """`score` comes with a query. `said_at` and `sources` belong to extracted facts."""

    memory_id: str
    text: str
    owner_id: str
    memory_type: str
    revision: str
    created_at: datetime
    updated_at: datetime
    session_id: str | None = None
    namespace_id: str | None = None
    namespace: str | None = None
    topics: list[str] | None = None
    attributes: dict[str, Any] | None = None
    expires_at: datetime | None = None
    said_at: datetime | None = None
    superseded_at: datetime | None = None
    sources: list[Source] | None = None
    sources_next_cursor: str | None = None
    score: float | None = None


class MemoryPage(Reply):
    items: list[Memory]
    next_cursor: str | None = None


class SourcePage(Reply):
    items: list[Source]
    next_cursor: str | None = None


class FoundSource(Reply):
    source: Source


class ItemError(Reply):
    memory_id: str
    type: str
    title: str
    status: int
    detail: str


class CreatedMemories(Reply):
    created: list[str]
    errors: list[ItemError] | None = None


class DeletedMemories(Reply):
    """An ID that did not exist counts as deleted."""

    deleted: list[str]
    errors: list[ItemError] | None = None


class MovedMemories(Reply):
    moved: list[str]
    errors: list[ItemError] | None = None


class UpsertedMemory(Reply):
    memory_id: str
    created: bool
    revision: str


_ONE = "/memories/{memoryId}"


class MemoryOperations:
    create_memories = Operation(
        "POST /memories", CreateMemories, CreatedMemories, "Create memories.", access="write", status=201
    )
    upsert_memory = Operation(f"PUT {_ONE}", UpsertMemory, UpsertedMemory, "Create or replace one.", access="write")
    update_memory = Operation(f"PATCH {_ONE}", UpdateMemory, Memory, "Change a memory.", access="write")
    update_memory_fields = Operation(
        f"PATCH {_ONE}/fields", UpdateMemoryFields, Memory, "Change a memory's text or attributes.", access="write"
    )
    delete_memories = Operation(
        "POST /memories/bulk-delete", DeleteMemories, DeletedMemories, "Erase memories.", access="write", seconds=30
    )
    move_memories = Operation(
        "POST /memories/move", MoveMemories, MovedMemories, "Move memories to a namespace.", access="write", seconds=30
    )

    get_memory = Operation(f"GET {_ONE}", MemoryAddress, Memory, "Read a memory.", access="read")
    search_memories = Operation(
        "POST /memories/search", SearchMemories, MemoryPage, "Search or list memories.", access="read", seconds=30
    )
    list_memory_history = Operation(
        f"GET {_ONE}/history",
        ListHistory,
        MemoryPage,
        "List a fact with those that it superseded or that superseded it, in the order they were said.",
        access="read",
    )
    list_memory_sources = Operation(
        f"GET {_ONE}/sources", ListSources, SourcePage, "List the sessions that a memory came from.", access="read"
    )
    list_memory_evidence = Operation(
        f"GET {_ONE}/sources/{{sourceId}}/evidence",
        ListEvidence,
        FoundSource,
        "List the turns of one source that support a memory.",
        access="read",
    )
    list_source_memories = Operation(
        "GET /sources/{sourceId}/memories",
        ListSourceMemories,
        MemoryPage,
        "List the memories that came from a source.",
        access="read",
    )
