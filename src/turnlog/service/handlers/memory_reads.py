"""The operations that read memories."""

from datetime import datetime

from turnlog.errors import Invalid, NotFound
from turnlog.events.keys import owner_key
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.memories import reads
from turnlog.projections.memories.reads import Selection
from turnlog.projections.memories.stored import StoredMemory
from turnlog.query.recall import Recaller
from turnlog.query.recall.similarity import Candidate
from turnlog.service.memories import showing
from turnlog.service.registry import handles
from turnlog.wire import paging
from turnlog.wire.memories import (
    FoundSource,
    ListEvidence,
    ListHistory,
    ListSourceMemories,
    ListSources,
    Memory,
    MemoryAddress,
    MemoryOperations,
    MemoryPage,
    SearchMemories,
    SourcePage,
)

# Of a memory that has no vector yet, this much is compared with a query.
_COMPARED_CHARACTERS = 4000
_READ_AT_ONCE = 4000


@handles(MemoryOperations.get_memory)
async def get_memory(pipeline: Pipeline, store: Store, request: MemoryAddress) -> Memory:
    return await showing.show_one(pipeline.db, store, request.memory_id)


@handles(MemoryOperations.search_memories, is_large=True)
async def search_memories(pipeline: Pipeline, store: Store, request: SearchMemories) -> MemoryPage:
    # A client that lost its owner on the way must not get everyone's memories.
    if request.filter and request.filter.is_empty:
        raise Invalid("`filter` has no condition. Leave it out to search the whole store.")
    if request.sort_order and not request.sort_by:
        raise Invalid("`sortOrder` needs `sortBy`.")
    selection = Selection(store, request.filter, request.include_superseded)
    if not (request.query and request.query.strip()):
        return await _list(pipeline, selection, request)
    if request.sort_by:
        raise Invalid("`sortBy` is for a listing. With `query`, the most similar come first.")
    return await _rank(pipeline, selection, request.query, request)


async def _list(pipeline: Pipeline, selection: Selection, request: SearchMemories) -> MemoryPage:
    sort_by = paging.choose("sortBy", request.sort_by or "createdAt", reads.SORT_COLUMNS)
    sort = (sort_by, paging.descending(request.sort_order, default=True))
    query = (selection.store.key, request.filter, request.include_superseded, sort)

    def place(memory: StoredMemory) -> tuple[datetime, str]:
        return getattr(memory, reads.SORT_COLUMNS[sort_by]), memory.memory

    after: tuple[datetime, str] | None = paging.read_cursor(request.cursor, query, tuple[datetime, str])
    found: list[StoredMemory] = []
    while len(found) <= request.limit:  # more than once only if exclusions hide some
        rows = await reads.list_memories(pipeline.db, selection, *sort, after, request.limit + 1)
        found += showing.visible(selection.store, rows)
        if len(rows) <= request.limit:
            break
        after = place(rows[-1])
    page, cursor = paging.first_page(found, request.limit, query, place)
    return MemoryPage(await showing.show(pipeline.db, page), cursor)


async def _rank(pipeline: Pipeline, selection: Selection, text: str, request: SearchMemories) -> MemoryPage:
    """The filter comes first and every memory that passes is scored, so a rare owner's page is as full as any."""
    query = (selection.store.key, request.filter, request.include_superseded, text, request.min_score)
    offset = showing.read_offset(request.cursor, query)
    end = offset + request.limit
    candidates = await _candidates(pipeline, selection, text, end + 1)
    scores = await pipeline.part(Recaller).similarities(text, candidates)
    passing = [index for index, score in enumerate(scores) if score >= (request.min_score or 0)]
    passing.sort(key=lambda index: -scores[index])
    best = [(candidates[index], scores[index]) for index in passing[offset:end]]
    found = await reads.read_memories(pipeline.db, [candidate[1] for candidate, _ in best])
    # One that was written meanwhile may no longer pass the filter.
    unchanged = {
        key: score for (_, key, revision, _), score in best if key in found and found[key].body_key == revision
    }
    memories = showing.visible(selection.store, (found[key] for key in unchanged))
    items = await showing.show(pipeline.db, memories)
    for item, memory in zip(items, memories, strict=True):
        item.score = unchanged[memory.memory]
    return MemoryPage(items, paging.write_cursor(query, end) if len(passing) > end else None)


async def _candidates(pipeline: Pipeline, selection: Selection, text: str, places: int) -> list[Candidate]:
    """They are read in portions and thinned out on the way, so that a search of a whole store fits in memory."""
    exclusions, after = exclusions_of(selection.store), None
    candidates: list[Candidate] = []
    while True:
        rows = await reads.list_candidates(pipeline.db, selection, _COMPARED_CHARACTERS, after, _READ_AT_ONCE)
        candidates += [
            (stream, memory, body_key, shown)
            for stream, memory, body_key, start, producer, _ in rows
            if (shown := exclusions.screen(start) if producer and exclusions else start)
        ]
        if len(rows) < _READ_AT_ONCE:
            return candidates
        after, candidates = rows[-1], await pipeline.part(Recaller).shortlist(text, candidates, places)


@handles(MemoryOperations.list_memory_history)
async def list_memory_history(pipeline: Pipeline, store: Store, request: ListHistory) -> MemoryPage:
    memory = await showing.find_visible(pipeline.db, store, request.memory_id)
    query = ("history", store.key, request.memory_id)
    offset = showing.read_offset(request.cursor, query)
    found = await reads.list_history(pipeline.db, memory, offset, request.limit + 1)
    return await _page(pipeline, store, found, query, offset, request.limit)


@handles(MemoryOperations.list_source_memories)
async def list_source_memories(pipeline: Pipeline, store: Store, request: ListSourceMemories) -> MemoryPage:
    query = (request.source_id, owner_key(store.id, request.owner_id))
    offset = showing.read_offset(request.cursor, query)
    found = await reads.list_from_source(pipeline.db, *query, offset, request.limit + 1)
    return await _page(pipeline, store, found, query, offset, request.limit)


@handles(MemoryOperations.list_memory_sources)
async def list_memory_sources(pipeline: Pipeline, store: Store, request: ListSources) -> SourcePage:
    memory = await showing.find_visible(pipeline.db, store, request.memory_id)
    offset = showing.read_offset(request.cursor, showing.sources_query(memory))
    (page,) = await showing.read_sources(
        pipeline.db, [memory], range(offset, offset + request.limit), range(showing.NESTED)
    )
    return page


@handles(MemoryOperations.list_memory_evidence)
async def list_memory_evidence(pipeline: Pipeline, store: Store, request: ListEvidence) -> FoundSource:
    memory = await showing.find_visible(pipeline.db, store, request.memory_id)
    offset = showing.read_offset(request.cursor, showing.sources_query(memory, request.source_id))
    (page,) = await showing.read_sources(
        pipeline.db, [memory], range(1), range(offset, offset + request.limit), request.source_id
    )
    if not page.items:
        raise NotFound.of("source", request.source_id)
    return FoundSource(page.items[0])


async def _page(
    pipeline: Pipeline, store: Store, found: list[StoredMemory], query: object, offset: int, limit: int
) -> MemoryPage:
    items = await showing.show(pipeline.db, showing.visible(store, found[:limit]))
    return MemoryPage(items, paging.write_cursor(query, offset + limit) if len(found) > limit else None)
