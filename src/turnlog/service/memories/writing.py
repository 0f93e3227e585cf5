"""Writes and erases one memory, be it a direct one or a fact with several copies."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import replace as replace_draft
from typing import Any

from msgspec.structs import replace

from turnlog.errors import Conflict, NotFound, RevisionConflict
from turnlog.events.commits.memories import MemoryBody
from turnlog.events.event import Event
from turnlog.events.keys import hashed, memory_key
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.processors.pipeline import Pipeline
from turnlog.producers import memories
from turnlog.producers.memories import Draft
from turnlog.projections.base import Outcome
from turnlog.projections.memories.reads import read_copies, read_memories
from turnlog.projections.memories.stored import StoredMemory
from turnlog.service.memories.idempotency import Item, Written
from turnlog.service.placement import check_placement

Revise = Callable[[StoredMemory], Draft]

_REVISION = re.compile("[0-9a-f]{32}")


class Writer:
    """Serves one request, and reads the memories that it names in one go."""

    def __init__(self, pipeline: Pipeline, store: Store) -> None:
        self._pipeline, self._store = pipeline, store
        self._found: dict[str, StoredMemory | None] = {}
        self._open_namespaces: set[str] = set()
        self._checking = asyncio.Lock()

    @classmethod
    async def of(cls, pipeline: Pipeline, store: Store, memory_ids: list[str]) -> "Writer":
        writer = cls(pipeline, store)
        await writer._load(memory_ids)
        return writer

    async def _load(self, memory_ids: list[str]) -> None:
        keys = {memory_id: memory_key(self._store.id, memory_id) for memory_id in memory_ids}
        found = await read_memories(self._pipeline.db, list(keys.values()))
        self._found |= {memory_id: found.get(key) for memory_id, key in keys.items()}

    async def _find(self, memory_id: str) -> StoredMemory | None:
        if memory_id not in self._found:
            await self._load([memory_id])
        return self._found[memory_id]

    async def check_move(self, old: StoredMemory | None, namespace_id: str | None) -> None:
        """A memory that is in an archived namespace already may still be written."""
        if namespace_id and (old is None or old.namespace != namespace_id):
            async with self._checking:  # one look serves all the items of a request
                if namespace_id not in self._open_namespaces:
                    await check_placement(self._pipeline, self._store, namespace_id)
                    self._open_namespaces.add(namespace_id)

    async def put(
        self, draft: Draft, item: Item, expected: str | None = None, *, must_be_new: bool = False, anew: bool = False
    ) -> Written:
        memory_id = draft.body.memory_id
        if item.first:
            return item.first
        old = await self._find(memory_id)
        if old and old.fingerprint:
            if must_be_new:
                raise _exists(memory_id)
            return await self.change(memory_id, lambda _: draft, item, expected, anew=anew)
        await self.check_move(old, draft.namespace_id)
        event = memories.written(
            self._store, draft, key=item.key, previous=_previous(expected), must_be_new=must_be_new, anew=anew
        )
        _, outcome = await self._pipeline.write(event)
        if outcome.refusal == "exists":
            raise _exists(memory_id)
        if outcome.refusal == "revision":
            raise _changed(memory_id, outcome.detail)
        return _written(event, outcome)

    async def change(
        self, memory_id: str, revise: Revise, item: Item, expected: str | None = None, *, anew: bool = False
    ) -> Written:
        if item.first:
            return item.first
        while old := await self._find(memory_id):  # until no other write has come between the read and this one
            if (shown := old.screened(exclusions_of(self._store))) is None:
                break
            draft = revise(shown)
            await self.check_move(old, draft.namespace_id)
            # A caller that stops waiting must not leave some of a fact's copies as they were.
            written = await asyncio.shield(self._rewrite(old, draft, expected, key=item.key, anew=anew))
            if written:
                return written
            self._found.pop(memory_id, None)
        raise NotFound.of("memory", memory_id)

    async def erase(self, memory_id: str, item: Item) -> None:
        if item.first:
            return
        key, old = memory_key(self._store.id, memory_id), await self._find(memory_id)
        while old and (copies := await read_copies(self._pipeline.db, old)):
            # The copy that was named goes last, so that a retry still finds the others.
            events = [
                memories.erased(self._store, copy.stream, copy.memory, copy.source)
                for copy in [copy for copy in copies if copy.memory != key] or copies
            ]
            await asyncio.gather(*map(self._pipeline.write, events))
        # Also where none was found: a write whose outcome was unknown may be in the log.
        await self._pipeline.write(memories.erased(self._store, key, key, key=item.key))

    async def _rewrite(self, old: StoredMemory, draft: Draft, expected: str | None, **terms: Any) -> Written | None:
        """The write to the copy that stands for the others decides. None if that has changed since it was read."""
        event = self._in_place_of(old, draft, old, _previous(expected) or old.body_key, **terms)
        _, outcome = await self._pipeline.write(event)
        if outcome.refusal == "revision":
            if expected:
                raise _changed(draft.body.memory_id, outcome.detail)
            return None
        if not outcome.refusal:
            others = [copy for copy in await read_copies(self._pipeline.db, old) if copy.memory != old.memory]
            events = [self._in_place_of(copy, draft, old, copy.body_key) for copy in others]
            await asyncio.gather(*map(self._pipeline.write, events))
        return _written(event, outcome)

    def _in_place_of(
        self, copy: StoredMemory, draft: Draft, standing: StoredMemory, previous: str, **terms: Any
    ) -> Event:
        body = _as_copy(draft.body, copy, standing) if copy.fingerprint else draft.body
        return memories.written(
            self._store, replace_draft(draft, body=body), copy.stream, copy.source, previous=previous, **terms
        )


def _as_copy(body: MemoryBody, copy: StoredMemory, standing: StoredMemory) -> MemoryBody:
    """A changed fact keeps its sources and its place in history. It merges with no other fact, which would hide it."""
    same_owner = body.owner_id == copy.owner_id
    still_ends = copy.ends is None or copy.ends.lower() in body.text.lower()
    return replace(
        body,
        memory_id=copy.memory_id,
        session_id=copy.session_id if body.session_id == standing.session_id else body.session_id,
        origin=copy.origin if same_owner else None,
        producer=copy.producer if body.producer else None,
        fingerprint=hashed("changed", standing.memory),
        slot=copy.slot if same_owner and still_ends else None,
        ends=copy.ends if still_ends else None,
        said_at=copy.said_at,
        said_order=copy.said_order,
    )


def _written(event: Event, outcome: Outcome) -> Written:
    return Written(*outcome.detail) if outcome.refusal else Written(event.commit.id, outcome.detail is None)


def _exists(memory_id: str) -> Conflict:
    return Conflict(f"The memory {memory_id!r} exists already.")


def _previous(expected: str | None) -> str | None:
    """Only the fold tells a repeat from a conflict, so even what cannot be a revision goes to it, as a hash."""
    return expected if expected is None or _REVISION.fullmatch(expected) else hashed("no revision", expected)


def _changed(memory_id: str, revision: str | None) -> RevisionConflict:
    if revision is None:
        return RevisionConflict(f"`expectedRevision` was given, but there is no memory {memory_id!r}.")
    return RevisionConflict(f"The memory {memory_id!r} has changed since `expectedRevision`.", currentRevision=revision)
