"""Makes stored memories into replies, with their sources."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta

from turnlog.database import Row, Sql
from turnlog.errors import NotFound
from turnlog.events.keys import memory_key
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.projections.memories import reads
from turnlog.projections.memories.stored import StoredMemory
from turnlog.wire import paging
from turnlog.wire.memories import Memory, Producer, SessionEvidence, Source, SourcePage, SourceSession

# How many sources a memory comes with, and how many pieces of evidence a source.
NESTED = 10


def read_offset(cursor: str | None, query: object) -> int:
    return paging.read_cursor(cursor, query, Annotated[int, Meta(ge=0, le=2**31)]) or 0


def sources_query(memory: StoredMemory, stream: str | None = None) -> object:
    """What a cursor over a memory's sources belongs to, or with `stream` one over a source's evidence."""
    return (memory.owner, memory.namespace, memory.fingerprint, stream)


def visible(store: Store, memories: Iterable[StoredMemory]) -> list[StoredMemory]:
    return [shown for memory in memories if (shown := memory.screened(exclusions_of(store)))]


async def find_visible(sql: Sql, store: Store, memory_id: str) -> StoredMemory:
    found = await reads.read_memories(sql, [memory_key(store.id, memory_id)])
    if shown := visible(store, found.values()):
        return shown[0]
    raise NotFound.of("memory", memory_id)


async def show_one(sql: Sql, store: Store, memory_id: str) -> Memory:
    """A merged fact answers to the ID of any of its copies."""
    (memory,) = await show(sql, [await find_visible(sql, store, memory_id)])
    memory.memory_id = memory_id
    return memory


async def show(sql: Sql, memories: Sequence[StoredMemory]) -> list[Memory]:
    facts = [memory for memory in memories if memory.fingerprint]
    pages = await read_sources(sql, facts, range(NESTED), range(NESTED))
    sources = {fact.memory: page for fact, page in zip(facts, pages, strict=True)}
    return [_memory(memory, sources.get(memory.memory, SourcePage([]))) for memory in memories]


async def read_sources(
    sql: Sql, facts: Sequence[StoredMemory], sources: range, evidence: range, stream: str | None = None
) -> list[SourcePage]:
    """For each fact, a stretch of its sessions in the order they were first said in, or the one with that `stream`."""
    rows = await reads.read_evidence(sql, facts, _one_more(sources), _one_more(evidence), stream)
    pages = [SourcePage([]) for _ in facts]
    for (number, _), copies in itertools.groupby(rows, key=lambda row: (row["number"], row["stream"])):
        fact, page = facts[number - 1], pages[number - 1]
        if len(page.items) < len(sources):
            page.items.append(_source(fact, list(copies), evidence))
        else:
            page.next_cursor = paging.write_cursor(sources_query(fact), sources.stop)
    return pages


def _one_more(stretch: range) -> range:
    return range(stretch.start, stretch.stop + 1)


def _source(fact: StoredMemory, copies: list[Row], stretch: range) -> Source:
    stream, shown = copies[0]["stream"], copies[: len(stretch)]
    evidence = [
        SessionEvidence(copy["memory_id"], copy["cites"], 1, copy["created_at"], Producer(copy["producer"]))
        for copy in shown
    ]
    cursor = paging.write_cursor(sources_query(fact, stream), stretch.stop) if len(copies) > len(shown) else None
    return Source(stream, "SESSION", SourceSession(copies[0]["session_id"], fact.owner_id), evidence, cursor)


def _memory(memory: StoredMemory, sources: SourcePage) -> Memory:
    return Memory(
        memory_id=memory.memory_id,
        text=memory.text,
        owner_id=memory.owner_id,
        memory_type=memory.memory_type,
        revision=memory.body_key,
        created_at=memory.created_at,
        updated_at=memory.updated_at,
        session_id=memory.session_id,
        namespace_id=memory.namespace,
        namespace=memory.label,
        topics=memory.topics or None,
        attributes=memory.attributes,
        expires_at=memory.expires_at,
        said_at=memory.said_at,
        superseded_at=memory.superseded_at,
        sources=sources.items or None,
        sources_next_cursor=sources.next_cursor,
    )
