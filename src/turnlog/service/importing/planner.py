"""Decides, a block at a time, which turns are to be written and under which keys."""

from collections.abc import Iterator

from turnlog.database import Sql
from turnlog.events.keys import session_stream
from turnlog.producers.importers.identity import Chain, known_by_place_alone, salted
from turnlog.producers.importers.source import Entry, Source
from turnlog.projections.window.history import read_used_streams
from turnlog.service.importing import repeats
from turnlog.service.importing.repeats import Keyed
from turnlog.service.importing.report import Report
from turnlog.service.importing.sessions import Session, Sessions


class Planner:
    """Without `sql`, as in a dry run, the store is taken to be empty."""

    def __init__(
        self,
        sql: Sql | None,
        store_id: str,
        sessions: Sessions,
        report: Report,
        *,
        salt: str,
        source: Source,
        store_tools: bool,
    ) -> None:
        self._sql = sql
        self._store_id = store_id
        self._sessions = sessions
        self._report = report
        self._salt = salt
        self._source = source
        self._store_tools = store_tools
        self.reading = 1
        self.last_reading = 1

    async def plan(self, block: list[Entry]) -> list[tuple[Session, list[Entry]]]:
        grouped: dict[str, list[Entry]] = {}
        for entry in block:
            grouped.setdefault(entry.session_id, []).append(entry)
        sessions = await self._find_sessions(list(grouped))
        groups = [
            (session, list(self._keyed(session, entries)))
            for session, entries in zip(sessions, grouped.values(), strict=True)
            if session.reading == self.reading
        ]
        planned = [(session, _with_keys(session, turns)) for session, turns in groups if not session.seen_before]
        if self._sql and (doubtful := [group for group in groups if group[0].seen_before]):
            for (session, turns), seqs in zip(doubtful, await repeats.find_stored(self._sql, doubtful), strict=True):
                choose = self._past_overlap if self._source.sliding else self._without_repeats
                planned.append((session, await choose(self._sql, session, turns, seqs)))
        for session, _ in groups:
            self._sessions[session.id] = session
        return [(session, entries) for session, entries in planned if entries]

    async def _find_sessions(self, ids: list[str]) -> list[Session]:
        sessions, new = [], {}
        for session_id in ids:
            session = self._sessions.get(session_id)
            if session is None:
                session = Session(session_id, session_stream(self._store_id, session_id), self._salt, self.reading)
                new[session.stream] = session
            sessions.append(session)
        self._report.sessions += len(new)
        if self._sql and new:
            for stream, live, owner_id in await read_used_streams(self._sql, list(new)):
                new[stream].seen_before, new[stream].begun, new[stream].owner_id = True, live, owner_id
        return sessions

    def _keyed(self, session: Session, entries: list[Entry]) -> Iterator[Keyed]:
        for entry in entries:
            if entry.owner_id != session.owner_id and entry.owner_id and not session.refused:
                if session.owner_id or session.begun:
                    whose = "another owner" if session.owner_id else "no owner"
                    self._sessions.refuse(session, entry, f"It has {whose}, and this turn names {entry.owner_id!r}.")
                else:
                    session.owner_id = entry.owner_id
            if session.refused:
                self._report.refused += 1
                continue
            key, turn = session.chain.key_for(entry), entry.turn
            if not self._store_tools and (turn.role == "tool" or turn.tool_calls):
                turn.tool_calls = None
                if turn.role == "tool" or not turn.content:
                    self._report.left_out += 1
                    session.left_out += 1
                    continue
            yield entry, key

    async def _without_repeats(
        self, sql: Sql, session: Session, turns: list[Keyed], seqs: list[int | None]
    ) -> list[Entry]:
        fresh = []
        for (entry, key), seq in zip(turns, seqs, strict=True):
            if session.opening is not None:
                by_place = known_by_place_alone(entry)
                if seq and by_place:
                    session.opening += 1
                    session.first_key, session.last_key = session.first_key or key, key
                elif by_place and session.opening and await repeats.goes_another_way(sql, session, key):
                    self._read_again(session, key)
                    return []
                else:
                    session.opening = None
            if seq:
                session.last_seq = seq
                self._report.repeated += 1
                entry.repeated = True
            # A key of the user's own is sent again, so that other content under it is refused and not passed over.
            if not seq or entry.turn.key:
                fresh.append((entry, key))
        return _with_keys(session, fresh)

    async def _past_overlap(
        self, sql: Sql, session: Session, turns: list[Keyed], seqs: list[int | None]
    ) -> list[Entry]:
        stored = max((index for index, seq in enumerate(seqs, 1) if seq), default=0)
        window = _with_keys(session, turns)
        past = {*map(id, window if session.salt else await repeats.past_overlap(sql, session, window))}
        fresh = [entry for entry in window[stored:] if id(entry) in past]
        self._report.repeated += len(window) - len(fresh)
        return fresh

    def _read_again(self, session: Session, new_key: str) -> None:
        """The opening was no repeat after all. The next reading stores it too, under keys of this source's own."""
        self._report.repeated -= session.opening or 0
        self._report.left_out -= session.left_out
        session.salt, session.chain = salted(session.salt, new_key), Chain()
        session.opening, session.first_key, session.left_out = 0, "", 0
        session.reading = self.last_reading = self.reading + 1


def _with_keys(session: Session, turns: list[Keyed]) -> list[Entry]:
    for entry, key in turns:
        entry.turn.key = salted(session.salt, key) if session.salt else key
    return [entry for entry, _ in turns]
