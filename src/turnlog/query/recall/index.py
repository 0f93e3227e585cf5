"""Keeps one owner's corpus in step with Postgres, reading only what has changed."""

import asyncio
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from turnlog.database import Row, Sql
from turnlog.exclusions import Exclusions
from turnlog.models.embedder import Embedder
from turnlog.projections.search import reads
from turnlog.projections.search.reads import Scope, Stretch, Versions
from turnlog.projections.search.vectors import decoded
from turnlog.query.recall.corpus import Corpus
from turnlog.query.recall.entries import ASSISTANT, MEMORY, USER, Entry, analyse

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
    bucket: int
    stream: str
    revision: str
    read_through: int = 0
    embedded_through: int = 0


@dataclass(slots=True)
class Memory:
    """`name` is its body key, stream and key. `embedded` is true once it has the stored vector."""

    group: int
    bucket: int
    name: tuple[str, str, str]
    embedded: bool = False


class OwnerIndex:
    """Hold `lock` to use it. Each page is taken in whole or not at all, so a cancelled update loses nothing."""

    def __init__(self, sql: Sql, embedder: Embedder, exclusions: Exclusions, scope: Scope) -> None:
        self.lock = asyncio.Lock()
        self.corpus = Corpus()
        self.actors: dict[str, int] = {}
        self.sessions: dict[str, Session] = {}
        self.memories: dict[str, Memory] = {}
        self.groups: dict[int, Session | Memory] = {}
        self._sql, self._embedder, self._exclusions, self._scope = sql, embedder, exclusions, scope
        self.versions = Versions({}, {})
        self._numbers = itertools.count()

    @property
    def nbytes(self) -> int:
        return self.corpus.nbytes + _BYTES_A_GROUP * (len(self.groups) + len(self.actors) + 20)

    async def update(self, versions: Versions) -> None:
        """`versions` were read before now, so the index ends at least as new as they are."""
        for known, wanted, listing, follow in (
            (self.versions.sessions, versions.sessions, reads.list_sessions, self._follow_sessions),
            (self.versions.memories, versions.memories, reads.list_memories, self._follow_memories),
        ):
            if known != wanted:
                buckets = {bucket for bucket, _ in known.items() ^ wanted.items()}
                listed = await listing(self._sql, self._scope, buckets)
                known |= dict.fromkeys(buckets, 0)  # matches nothing, should this be cut short
                await follow(buckets, listed)
                for bucket in buckets:
                    del known[bucket]
                for row in listed:
                    known[row["bucket"]] = known.get(row["bucket"], 0) ^ row["version"]

    async def _follow_sessions(self, buckets: set[int], listed: list[Row]) -> None:
        now = {row["stream"]: row for row in listed}
        held = [(session, now.get(session.stream)) for session in self.sessions.values() if session.bucket in buckets]
        # A session is shorter than it was only in a database that has been restored from a backup.
        gone = [session for session, row in held if row is None or row["last_seq"] < session.read_through]
        self._remove([self.sessions.pop(session.stream).group for session in gone])
        if cut := [session for session, row in held if row and row["revision"] != session.revision]:
            await self._remove_erased_turns(cut)
        unread, unembedded = [], []
        for stream, revision, last_seq, embedded_through, bucket, _ in listed:
            if (session := self.sessions.get(stream)) is None:
                session = self.sessions[stream] = Session(next(self._numbers), bucket, stream, revision)
                self.groups[session.group] = session
            session.revision = revision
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

    async def _remove_erased_turns(self, sessions: list[Session]) -> None:
        """A turn never changes, and its seq is never used again, so those that remain need not be read."""
        remaining = await reads.list_seqs(self._sql, [session.stream for session in sessions])
        rows = self.corpus.rows
        gone = np.zeros(len(rows), np.bool_)
        for session in sessions:
            own = rows["group"] == session.group
            gone[own] = ~np.isin(rows["seq"][own], remaining[session.stream])
        self.corpus.remove(gone)
        self._forget_silent_actors()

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
        if not (text := self._exclusions.screen(text)):
            return None
        actor = self.actors.setdefault(actor_id, hash(actor_id)) if actor_id else 0
        kind = USER if role == "user" else ASSISTANT
        return Entry(self.sessions[stream].group, seq, hash(event_id), created_at, kind, actor, text)

    async def _follow_memories(self, buckets: set[int], rows: list[Row]) -> None:
        listed = {row["body_key"]: row for row in rows}
        gone = [key for key, memory in self.memories.items() if memory.bucket in buckets and key not in listed]
        self._remove([self.memories.pop(key).group for key in gone])
        new = [row for key, row in listed.items() if key not in self.memories]
        waiting: list[Entry] = []
        for start in range(0, len(new), _PAGE_MEMORIES):
            entries = await self._read_memories(new[start : start + _PAGE_MEMORIES])
            waiting += [entry for key, entry in entries.items() if not entry.source and not listed[key]["embedded"]]
            del waiting[:-_EMBEDDED_AT_ONCE]

        # A memory that was written a moment ago is found by its meaning without waiting for the indexer.
        vectors = await self._embedder.at_once([entry.text for entry in waiting], "document") if waiting else None
        if vectors is not None:
            self.corpus.set_vectors([entry.group for entry in waiting], [0] * len(waiting), vectors)
        embedded = (self.memories[key] for key, row in listed.items() if row["embedded"])
        ready = [memory for memory in embedded if not memory.embedded]
        for start in range(0, len(ready), _PAGE_TURNS):
            await self._read_memory_vectors(ready[start : start + _PAGE_TURNS])

    async def _read_memories(self, listed: list[Row]) -> dict[str, Entry]:
        page = {row["body_key"]: Memory(next(self._numbers), row["bucket"], (row[0], row[1], row[2])) for row in listed}
        entries = {}
        for key, said_at, cites, extracted, text in await reads.read_memories(
            self._sql, [memory.name for memory in page.values()]
        ):
            if text := self._exclusions.screen(text) if extracted else text:
                source = hash(cites[-1]) if cites else 0
                entries[key] = Entry(page[key].group, 0, hash(key), said_at, MEMORY, 0, text, source)
        await self._add(list(entries.values()))
        self.memories |= page
        self.groups |= {memory.group: memory for memory in page.values()}
        return entries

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
            self.corpus.remove(np.isin(self.corpus.rows["group"], groups))
            for group in groups:
                del self.groups[group]
            self._forget_silent_actors()

    def _forget_silent_actors(self) -> None:
        speaking = set(np.unique(self.corpus.rows["actor"]).tolist())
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
