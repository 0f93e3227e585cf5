"""Answers a query from an owner's facts and past turns."""

import asyncio
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from turnlog.errors import Unavailable
from turnlog.events.event import now
from turnlog.events.keys import owner_key
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.models.embedder import Embedder
from turnlog.projections.search import reads
from turnlog.projections.search.reads import Scope
from turnlog.query.recall.arrays import Mask
from turnlog.query.recall.index import Memory, OwnerIndex, Session
from turnlog.query.recall.items import Found, recalled
from turnlog.query.recall.question import Question, read_question
from turnlog.query.recall.ranking import Hit, rank
from turnlog.query.recall.signals import Meaning
from turnlog.query.recall.similarity import Candidate, shortlist, similarities
from turnlog.query.recall.terms import forget_words
from turnlog.resources import Resources
from turnlog.wire.recall import RecallItem

# What has been erased leaves this process's memory within two such rounds.
KEEP_SECONDS = 300
# Less work than this is done in about the time that other requests would wait for the interpreter anyway.
_INLINE_PLACES, _INLINE_CHARACTERS = 20_000, 20_000
# Some hits turn out to be one fact, or to have just been erased.
_SPARE_HITS = 3

# A store's revision is part of it, as its settings decide what may be recalled.
_Key = tuple[Scope, str | None]


class _Named(NamedTuple):
    """A hit, by the names that Postgres knows."""

    score: float
    turn: tuple[str, int] | None
    memories: list[tuple[str, str, str]]


class Recaller:
    """Ranks in this process, but checks its index against Postgres on each request and reads all text from there."""

    def __init__(self, resources: Resources) -> None:
        self._db = resources.db
        self._embedder = resources.part(Embedder)
        self._indexes: OrderedDict[_Key, tuple[OwnerIndex, int]] = OrderedDict()
        self._bytes, self._most_bytes = 0, resources.settings.recall_cache_mb * 2**20
        self._used: set[_Key] = set()
        resources.exits.callback(asyncio.create_task(self._keep_forgetting()).cancel)

    async def recall(
        self,
        store: Store,
        owner_id: str,
        query: str,
        limit: int,
        namespace_id: str | None = None,
        shown: tuple[str, int] | None = None,
    ) -> list[RecallItem]:
        """Best first. `shown` is a stream and a seq: the turns from there on are left out, and the facts in them."""
        scope = Scope(owner_key(store.id, owner_id), namespace_id, self._embedder.key)
        index = await self.index(store, scope)
        if index is None or not len(index.corpus.rows):
            return []
        question, meaning = await self.understand(index, query)
        if not question.terms and not question.period:
            return []

        async with index.lock:
            if not len(index.corpus.rows):
                return []
            visible = _visible(index, shown)
            hidden = set(index.corpus.layout.column["key"][~visible].tolist())
            ranking = (index.corpus, question, meaning, visible, limit + _SPARE_HITS)
            hits = rank(*ranking) if len(visible) < _INLINE_PLACES else await asyncio.to_thread(rank, *ranking)
            named = [_named(index, hit) for hit in hits]

        found = await self._read(scope, named)
        showing = (found, exclusions_of(store), set(question.terms), hidden)
        characters = sum(len(row["text"]) for hit in found for row in (hit.turn, *hit.facts) if row)
        items = recalled(*showing) if characters < _INLINE_CHARACTERS else await asyncio.to_thread(recalled, *showing)
        return items[:limit]

    async def similarities(self, query: str, memories: Sequence[Candidate]) -> list[float]:
        """From 0 to 1, for each memory, given as its stream, key, body key and text."""
        return await similarities(self._db, self._embedder, query, memories)

    async def shortlist(self, query: str, memories: Sequence[Candidate], places: int) -> list[Candidate]:
        return await shortlist(self._db, self._embedder, query, memories, places)

    async def understand(self, index: OwnerIndex, query: str) -> tuple[Question, Meaning | None]:
        question = read_question(query, index.corpus.layout, index.actors, now().date())
        vector = await self._embedder.query(question.text) if question.terms else None
        return question, None if vector is None else Meaning(vector, *self._embedder.baseline(vector))

    async def index(self, store: Store, scope: Scope) -> OwnerIndex | None:
        """Up to date. None if the owner has nothing."""
        versions = await reads.read_versions(self._db, scope)
        key = (scope, store.revision)
        index, size = self._indexes.pop(key, (None, 0))
        if not any(versions):
            self._bytes -= size
            return None
        index = index or OwnerIndex(self._db, self._embedder, exclusions_of(store), scope)
        self._indexes[key] = (index, size)
        self._used.add(key)
        try:
            async with index.lock:
                await index.update(versions)
        finally:
            self._account_for(key)
        return index

    async def _read(self, scope: Scope, hits: list[_Named]) -> list[Found]:
        turns = await reads.read_excerpts(self._db, scope.owner, [hit.turn for hit in hits if hit.turn])
        facts = await reads.read_facts(self._db, scope.owner, [name for hit in hits for name in hit.memories])
        return [
            Found(score, turns.get(turn) if turn else None, [facts[key] for key, _, _ in memories if key in facts])
            for score, turn, memories in hits
        ]

    async def _keep_forgetting(self) -> None:
        """An index in use follows erasures by itself. An idle one stays only while nothing has changed."""
        while True:
            await asyncio.sleep(KEEP_SECONDS)
            forget_words()
            self._embedder.forget_queries()
            idle, self._used = self._indexes.keys() - self._used, set()
            for key in idle:
                if not await self._is_unchanged(key) and key not in self._used:
                    self._bytes -= self._indexes.pop(key, (None, 0))[1]

    async def _is_unchanged(self, key: _Key) -> bool:
        try:
            versions = await reads.read_versions(self._db, key[0])
        except Unavailable:
            return False
        return key in self._indexes and self._indexes[key][0].versions == versions

    def _account_for(self, key: _Key) -> None:
        if key in self._indexes:
            index, size = self._indexes[key]
            self._indexes[key] = (index, index.nbytes)
            self._bytes += self._indexes[key][1] - size
            self._indexes.move_to_end(key)
        while self._bytes > self._most_bytes and len(self._indexes) > 1:
            self._bytes -= self._indexes.popitem(last=False)[1][1]


def _visible(index: OwnerIndex, shown: tuple[str, int] | None) -> Mask:
    layout = index.corpus.layout
    if shown is None or (session := index.sessions.get(shown[0])) is None:
        return np.ones(layout.size, np.bool_)
    visible: Mask = (layout.column["group"] != session.group) | (layout.column["seq"] < shown[1])
    return visible


def _named(index: OwnerIndex, hit: Hit) -> _Named:
    own, *facts = (index.groups[group] for group in (hit.group, *hit.facts))
    turn = (own.stream, hit.seq) if isinstance(own, Session) else None
    return _Named(hit.score, turn, [memory.name for memory in (own, *facts) if isinstance(memory, Memory)])
