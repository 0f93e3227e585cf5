"""Keeps one owner's corpus in step with Postgres, reading only what has changed."""

import asyncio
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from turnlog.database import Row, Sql
from turnlog.events.store import Store
from turnlog.models.embedder import Embedder
from turnlog.projections.search import reads
from turnlog.projections.search.reads import Scope, Stretch
from turnlog.projections.search.vectors import decoded
from turnlog.query.recall.corpus import ASSISTANT, MEMORY, USER, Corpus, Entry, analyse
from turnlog.query.recall.excerpts import recallable

_PAGE_TURNS = 2000
_PAGE_MEMORIES = 250
_PAGE_BYTES = 2**20
# Less text than this is analysed faster than it is handed to a thread.
_INLINE_CHARACTERS = 4000
_EMBEDDED_AT_ONCE = 16
_BYTES_A_GROUP = 600


@dataclass(slots=True)
class Session:
    group: int
    stream: str
    revision: str
    read_through: int = 0
    embedded_through: int = 0


@dataclass(slots=True)
class Memory:
    """`name` is its body key, stream and key. `embedded` is true once it has the stored vector."""

    group: int
    name: tuple[str, str, str]
    embedded: bool = False


class OwnerIndex:
    """Hold `lock` to use it. Each page is taken in whole or not at all, so a cancelled update loses nothing."""

    def __init__(self, sql: Sql, embedder: Embedder, store: Store, scope: Scope) -> None:
        self.lock = asyncio.Lock()
        self.corpus = Corpus()
        self.actors: dict[str, int] = {}
        self.sessions: dict[str, Session] = {}
        self.memories: dict[str, Memory] = {}
        self.groups: dict[int, Session | Memory] = {}
        self._sql, self._embedder, self._store, self._scope = sql, embedder, store, scope
        self._versions: list[int | None] = [None, None]
        self._numbers = itertools.count()

    @property
    def nbytes(self) -> int:
        return self.corpus.nbytes + _BYTES_A_GROUP * (len(self.groups) + len(self.actors) + 20)

    async def update(self, versions: Sequence[int | None]) -> None:
        """`versions` were read before now, so the index ends at least as new as they are."""
        for which, follow in enumerate((self._follow_sessions, self._follow_memories)):
            if self._versions[which] != versions[which]:
                self._versions[which] = 0  # matches nothing, should this be cut short
                await follow()
                self._versions[which] = versions[which]

    async def _follow_sessions(self) -> None:
        listed = await reads.list_sessions(self._sql, self._scope)
        revisions = {stream: revision for stream, revision, _, _ in listed}
        # A new revision means that turns were taken out, so the session is read again.
        gone = [stream for stream, session in self.sessions.items() if revisions.get(stream) != session.revision]
        self._remove([self.sessions.pop(stream).group for stream in gone])
        unread, unembedded = [], []
        for stream, revision, last_seq, embedded_through in listed:
            if (session := self.sessions.get(stream)) is None:
                session = self.sessions[stream] = Session(next(self._numbers), stream, revision)
                self.groups[session.group] = session
            if last_seq > session.read_through:
                unread.append(Stretch(stream, session.read_through, last_seq))
            if embedded_through > session.embedded_through:
                unembedded.append(Stretch(stream, session.embedded_through, embedded_through))
        for page in _pages(unread):
            while page:
                await self._read_turns(page)
                rest = (stretch._replace(after=self.sessions[stretch.stream].read_through) for stretch in page)
                page = [stretch for stretch in rest if stretch.after < stretch.through]
        for page in _pages(unembedded):
            if rows := await reads.read_turn_vectors(self._sql, page, self._scope.model):
                streams, seqs, vectors = zip(*rows, strict=True)
                self.corpus.set_vectors([self.sessions[stream].group for stream in streams], seqs, decoded(vectors))
            for stream, _, through in page:
                self.sessions[stream].embedded_through = through

    async def _read_turns(self, page: list[Stretch]) -> None:
        rows = await reads.read_turns(self._sql, page, _PAGE_BYTES)
        await self._add([entry for row in rows if (entry := self._turn_entry(row))])
        cut_at = rows[-1] if rows and rows[-1]["bytes"] >= _PAGE_BYTES else None
        for stream, _, through in page:
            if cut_at and stream == cut_at["stream"]:
                self.sessions[stream].read_through = cut_at["seq"]
                break
            self.sessions[stream].read_through = through

    def _turn_entry(self, row: Row) -> Entry | None:
        stream, seq, event_id, created_at, role, actor_id, text, _ = row
        if not (text := recallable(self._store, text)):
            return None
        actor = self.actors.setdefault(actor_id, hash(actor_id)) if actor_id else 0
        kind = USER if role == "user" else ASSISTANT
        return Entry(self.sessions[stream].group, seq, hash(event_id), created_at, kind, actor, text)

    async def _follow_memories(self) -> None:
        listed = {row["body_key"]: row for row in await reads.list_memories(self._sql, self._scope)}
        self._remove([self.memories.pop(body_key).group for body_key in self.memories.keys() - listed.keys()])
        new = [row for body_key, row in listed.items() if body_key not in self.memories]
        waiting: list[Entry] = []
        for start in range(0, len(new), _PAGE_MEMORIES):
            page = {
                row["body_key"]: Memory(next(self._numbers), tuple(row[:3]))
                for row in new[start : start + _PAGE_MEMORIES]
            }
            rows = await reads.read_memories(self._sql, [memory.name for memory in page.values()])
            entries = {
                body_key: Entry(
                    page[body_key].group, 0, hash(body_key), said_at, MEMORY, 0, text, hash(cites[-1]) if cites else 0
                )
                for body_key, said_at, cites, text in rows
            }
            await self._add(list(entries.values()))
            self.memories |= page
            self.groups |= {memory.group: memory for memory in page.values()}
            waiting += [entry for key, entry in entries.items() if not entry.source and not listed[key]["embedded"]]
            del waiting[:-_EMBEDDED_AT_ONCE]

        # A memory that was written a moment ago is found by its meaning without waiting for the indexer.
        if (
            waiting
            and (vectors := await self._embedder.at_once([entry.text for entry in waiting], "document")) is not None
        ):
            self.corpus.set_vectors([entry.group for entry in waiting], [0] * len(waiting), vectors)
        ready = [memory for key, memory in self.memories.items() if not memory.embedded and listed[key]["embedded"]]
        for start in range(0, len(ready), _PAGE_TURNS):
            await self._read_memory_vectors(ready[start : start + _PAGE_TURNS])

    async def _read_memory_vectors(self, page: list[Memory]) -> None:
        if rows := await reads.read_memory_vectors(self._sql, [memory.name for memory in page], self._scope.model):
            keys, vectors = zip(*rows, strict=True)
            self.corpus.set_vectors([self.memories[key].group for key in keys], [0] * len(keys), decoded(vectors))
        for memory in page:
            memory.embedded = True

    async def _add(self, entries: list[Entry]) -> None:
        is_little = sum(len(entry.text) for entry in entries) < _INLINE_CHARACTERS
        self.corpus.add(analyse(entries) if is_little else await asyncio.to_thread(analyse, entries))

    def _remove(self, groups: list[int]) -> None:
        if groups:
            self.corpus.remove(groups)
            for group in groups:
                del self.groups[group]
            speaking = set(self.corpus.rows["actor"].tolist())
            self.actors = {name: actor for name, actor in self.actors.items() if actor in speaking}


def _pages(stretches: Iterable[Stretch]) -> Iterator[list[Stretch]]:
    """The same turns, in pages of a bounded number of seqs. A session has one stretch in a page at most."""
    page: list[Stretch] = []
    room = _PAGE_TURNS
    for stream, after, through in stretches:
        while after < through:
            step = min(room, through - after)
            page.append(Stretch(stream, after, after + step))
            after, room = after + step, room - step
            if not room:
                yield page
                page, room = [], _PAGE_TURNS
    if page:
        yield page
