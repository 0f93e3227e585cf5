"""Answers a query from an owner's facts and past turns."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from turnlog.database import Row
from turnlog.events.event import now
from turnlog.events.keys import owner_key
from turnlog.events.store import Store
from turnlog.models.embedder import Embedder
from turnlog.projections.search import reads
from turnlog.projections.search.reads import Scope
from turnlog.query.recall.corpus import Mask
from turnlog.query.recall.excerpts import EXCERPT_CHARACTERS, passage, recallable
from turnlog.query.recall.index import Memory, OwnerIndex, Session
from turnlog.query.recall.question import read_question
from turnlog.query.recall.ranking import Hit, rank
from turnlog.query.recall.signals import Meaning
from turnlog.query.recall.similarity import Candidate, similarities
from turnlog.query.recall.terms import words
from turnlog.resources import Resources
from turnlog.wire.recall import RecallItem

# For all owners' indexes together. The one in use stays, even if it is larger.
CACHE_BYTES = 128 * 2**20
# A smaller corpus is ranked in about the time that other requests would wait for the interpreter anyway.
_INLINE_PLACES = 3000
# Some hits turn out to be one fact, or to have just been erased.
_SPARE_HITS = 3


class _Found(NamedTuple):
    """A hit, by the names that Postgres knows."""

    score: float
    turn: tuple[str, int] | None
    memory: tuple[str, str, str] | None
    fact_suffices: bool


class Recaller:
    """Ranks in this process, but checks its index against Postgres on each request and reads all text from there."""

    def __init__(self, resources: Resources) -> None:
        self._db = resources.db
        self._embedder = resources.part(Embedder)
        self._indexes: OrderedDict[tuple[Scope, str | None], tuple[OwnerIndex, int]] = OrderedDict()
        self._bytes = 0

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
        index = await self._index(store, scope)
        if index is None or not len(index.corpus.rows):
            return []
        question = read_question(query, index.corpus.layout, index.actors, now().date())
        if not question.terms and not question.period:
            return []
        vectors = await self._embedder.query(question.text, list(question.words.values())) if question.terms else None
        meaning = None if vectors is None else Meaning(vectors, self._embedder.baseline(vectors[0]))

        async with index.lock:
            if not len(index.corpus.rows):
                return []
            visible = _visible(index, shown)
            hidden = index.corpus.layout.column["key"][~visible]
            arguments = (index.corpus, question, meaning, visible)
            wanted = limit + _SPARE_HITS
            is_small = index.corpus.layout.size < _INLINE_PLACES
            hits = rank(*arguments, wanted) if is_small else await asyncio.to_thread(rank, *arguments, wanted)
            found = [_named(index, hit) for hit in hits]

        turns = await reads.read_excerpts(self._db, scope.owner, [hit.turn for hit in found if hit.turn])
        facts = await reads.read_facts(self._db, scope.owner, [hit.memory for hit in found if hit.memory])
        if any(len(turn["text"]) > 10 * EXCERPT_CHARACTERS for turn in turns.values()):
            items = await asyncio.to_thread(list, _items(store, found, turns, facts, set(question.terms)))
        else:
            items = list(_items(store, found, turns, facts, set(question.terms)))
        return _distinct(items, set(hidden.tolist()))[:limit]

    async def similarities(self, query: str, memories: Sequence[Candidate]) -> list[float]:
        """From 0 to 1, for each memory, given as its stream, key, body key and text."""
        return await similarities(self._db, self._embedder, query, memories)

    async def _index(self, store: Store, scope: Scope) -> OwnerIndex | None:
        versions = await reads.read_versions(self._db, scope)
        # The store's settings decide what may be recalled.
        key = (scope, store.revision)
        index, size = self._indexes.pop(key, None) or (OwnerIndex(self._db, self._embedder, store, scope), 0)
        if versions == (None, None):
            self._bytes -= size
            return None
        self._indexes[key] = (index, size)
        try:
            async with index.lock:
                await index.update(versions)
        finally:
            self._account_for(key)
        return index

    def _account_for(self, key: tuple[Scope, str | None]) -> None:
        if key in self._indexes:
            index, size = self._indexes[key]
            self._indexes[key] = (index, index.nbytes)
            self._bytes += self._indexes[key][1] - size
            self._indexes.move_to_end(key)
        while self._bytes > CACHE_BYTES and len(self._indexes) > 1:
            self._bytes -= self._indexes.popitem(last=False)[1][1]


def _visible(index: OwnerIndex, shown: tuple[str, int] | None) -> Mask:
    layout = index.corpus.layout
    if shown is None or (session := index.sessions.get(shown[0])) is None:
        return np.ones(layout.size, np.bool_)
    visible: Mask = (layout.column["group"] != session.group) | (layout.column["seq"] < shown[1])
    return visible


def _named(index: OwnerIndex, hit: Hit) -> _Found:
    own, fact = index.groups[hit.group], None if hit.fact_group is None else index.groups[hit.fact_group]
    if isinstance(own, Session):
        return _Found(
            hit.score, (own.stream, hit.seq), fact.name if isinstance(fact, Memory) else None, hit.fact_suffices
        )
    return _Found(hit.score, None, own.name, True)


def _items(
    store: Store, found: list[_Found], turns: dict[tuple[str, int], Row], facts: dict[str, Row], terms: set[str]
) -> Iterator[RecallItem]:
    """A turn that has been overtaken comes straight after the fact that holds now."""
    for hit in found:
        turn, fact = hit.turn and turns.get(hit.turn), hit.memory and facts.get(hit.memory[0])
        if fact and (hit.fact_suffices or fact["supersedes"]):
            cited = list(dict.fromkeys(fact["cites"]))
            yield RecallItem(
                "fact", fact["text"], hit.score, fact["said_at"], fact["session_id"], cited, memory_id=fact["memory_id"]
            )
            if not fact["supersedes"]:
                continue
        if turn and (text := recallable(store, turn["text"])):
            said = (turn["created_at"], turn["session_id"], [turn["event_id"]], turn["role"], turn["actor_id"])
            yield RecallItem("excerpt", passage(text, terms), hit.score, *said)


def _distinct(items: list[RecallItem], shown: set[int]) -> list[RecallItem]:
    """Drops what is shown already, what repeats an earlier item, and an excerpt that an earlier item cites."""
    kept: dict[tuple[str, ...], RecallItem] = {}
    cited = set(shown)
    for item in items:
        keys = set(map(hash, item.event_ids))
        if not keys or not keys <= (cited if item.kind == "excerpt" else shown):
            kept.setdefault(tuple(words(item.text)), item)
            cited |= keys
    return list(kept.values())
