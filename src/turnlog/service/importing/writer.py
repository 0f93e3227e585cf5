"""Keeps many sessions' appends in flight at once, and each session's in order."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterator

from turnlog import limits
from turnlog.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge
from turnlog.producers.importers.source import BLOCK_BYTES, Entry
from turnlog.service.importing.report import Report
from turnlog.service.importing.sessions import Session, Sessions

Append = Callable[[Session, list[Entry]], Awaitable[None]]

# Turns are gathered into waves, so that a source whose sessions are interleaved still makes appends of many turns.
_WAVE_TURNS = 4000
_WAVE_BYTES = 4 * 2**20
# An append costs as much as several turns, so a wave of short ones goes on gathering.
_SHORT_APPEND = 8
_WAVE_SESSIONS = 4000
_WAVES_IN_FLIGHT = 6


class Writer:
    def __init__(self, append: Append, sessions: Sessions, report: Report) -> None:
        self._append = append
        self._sessions = sessions
        self._report = report
        self._wave: dict[str, list[Entry]] = {}
        self._turns = self._bytes = 0
        self._flying: deque[dict[str, asyncio.Task[None]]] = deque()
        self._stopped: set[str] = set()

    async def add(self, planned: list[tuple[Session, list[Entry]]]) -> None:
        for session, entries in planned:
            self._gather(session.id, entries)
        is_ripe = self._turns >= max(_WAVE_TURNS, _SHORT_APPEND * len(self._wave))
        if is_ripe or self._bytes >= _WAVE_BYTES or len(self._wave) >= _WAVE_SESSIONS:
            while len(self._flying) >= _WAVES_IN_FLIGHT:
                await self._land()
            self._launch(last=False)
        await asyncio.sleep(0)  # reading a file never waits, and the appends need their turn

    async def finish(self) -> None:
        """Returns once every turn added is readable or refused."""
        self._launch(last=True)
        while self._flying:
            await self._land()

    async def abandon(self) -> None:
        tasks = [task for wave in self._flying for task in wave.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _gather(self, session_id: str, entries: list[Entry]) -> None:
        self._wave.setdefault(session_id, []).extend(entries)
        self._turns += len(entries)
        self._bytes += sum([entry.size for entry in entries])

    def _launch(self, *, last: bool) -> None:
        wave, tasks = self._wave, {}
        self._wave, self._turns, self._bytes = {}, 0, 0
        for session_id, entries in reversed(wave.items()):
            session = self._session(session_id)
            if not (session.begun or session.owner_id):
                # The first append fixes the owner, whom a system prompt or a greeting often does not name.
                spoken = next((entry for entry in entries if entry.turn.role == "user"), None)
                if spoken is None and not last and self._turns < _WAVE_TURNS // 2 and self._bytes < _WAVE_BYTES // 2:
                    self._gather(session_id, entries)
                    continue
                session.owner_id = spoken.turn.actor_id if spoken and not spoken.ownerless else None
            session.begun = True
            self._sessions[session_id] = session
        for session_id, entries in wave.items():
            if session_id not in self._wave:
                before = next((flown[session_id] for flown in reversed(self._flying) if session_id in flown), None)
                tasks[session_id] = asyncio.create_task(self._write(self._session(session_id), entries, before))
        self._flying.append(tasks)

    async def _land(self) -> None:
        for task in self._flying[0].values():
            await task
        self._flying.popleft()

    async def _write(self, session: Session, entries: list[Entry], before: asyncio.Task[None] | None) -> None:
        if before:
            await before
        for part in _in_appends(entries):
            new = sum([not entry.repeated for entry in part])
            if session.id not in self._stopped:
                try:
                    await self._append(session, part)
                    self._report.imported += new
                    continue
                except (Conflict, Forbidden, Invalid, NotFound, TooLarge) as error:
                    self._stopped.add(session.id)
                    self._sessions.refuse(self._session(session.id), part[0], error.detail)
            self._report.refused += len(part)
            self._report.repeated -= len(part) - new

    def _session(self, session_id: str) -> Session:
        session = self._sessions.get(session_id)
        assert session is not None  # the planner has seen it
        return session


def _in_appends(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Split where an append would be too large, or the namespace changes."""
    start = size = 0
    for index, entry in enumerate(entries):
        moved = entry.namespace_id != entries[start].namespace_id and entry.namespace_id
        if moved or size >= BLOCK_BYTES or index - start == limits.TURNS_PER_REQUEST:
            yield entries[start:index]
            start, size = index, 0
        size += entry.size
    yield entries[start:]
