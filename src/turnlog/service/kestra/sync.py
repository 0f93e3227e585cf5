"""Brings one Kestra row and its session into agreement: saves go to the log, then the row takes the window."""

import asyncio
import logging
from datetime import timedelta

from turnlog import limits
from turnlog.errors import Invalid, TooLarge, Unavailable
from turnlog.events.event import now
from turnlog.events.keys import session_stream
from turnlog.processors.vigil import Vigil
from turnlog.producers.kestra.history import WIDEST_ROW, History, Version, row_window
from turnlog.producers.kestra.messages import came_from_kestra, read_messages, write_messages
from turnlog.producers.kestra.table import Expiry, Memory, Notes, Save, Table
from turnlog.producers.turns import CleanTurn, clean_turn
from turnlog.projections.window import reads
from turnlog.service.appending import append_to_session
from turnlog.service.turnlog import Turnlog
from turnlog.wire import codec
from turnlog.wire.base import Id
from turnlog.wire.sessions import SessionOptions
from turnlog.wire.turns import Turn, TurnEvent

logger = logging.getLogger(__name__)

# After a session is erased, a run that had loaded it has this long to save without bringing the erased turns back.
_LONGEST_RUN = timedelta(days=1)
_NO_SESSION = "none"


class Sync:
    def __init__(self, turnlog: Turnlog, table: Table, store_tools: bool) -> None:
        self._turnlog = turnlog
        self._pipeline = turnlog.pipeline
        self._table = table
        self._store_tools = store_tools

    async def __call__(self, memory_id: str) -> None:
        is_settled = False
        while not is_settled:
            async with self._table.memory(memory_id) as memory:
                if save := await memory.next_save():
                    await self._log(memory, save)
                    await memory.finish(save)
                else:
                    is_settled = await self._follow(memory)

    async def _log(self, memory: Memory, save: Save) -> None:
        """Safe to repeat after a crash: the notes have not changed then, and the turns have idempotency keys."""
        if not _is_id(memory.id):
            logger.warning("A row whose memory ID is empty or not printable is left as it is.")
        elif save.memory_json is None:
            await self._turnlog.delete_session(memory.id)
            await memory.forget()
        else:
            notes = await memory.notes() or await self._first_notes(memory.id)
            refusals = await self._append_new(memory.id, save.memory_json, save.idempotency_key, notes.history)
            notes.expiry, notes.held_at = save.expiry, None
            if refusals:
                logger.warning("The row %r is left as Kestra saved it, for the log refuses: %s", memory.id, refusals[0])
                notes.held_at, _ = await self._window(notes.stream, memory.id, 0)
            await memory.keep(notes)

    async def _first_notes(self, memory_id: str) -> Notes:
        """The session may hold the row's messages already, from an import or an earlier bridge."""
        stream = session_stream(self._turnlog.store_id, memory_id)
        _, turns = await self._window(stream, memory_id, WIDEST_ROW)
        return Notes(stream, History([Version.of(read_messages(write_messages(turns)))]))

    async def _append_new(self, memory_id: str, memory_json: str, key: str, history: History) -> list[str]:
        """Returns why the log cannot take some part of the save."""
        try:
            turns = read_messages(memory_json)
        except Invalid as error:
            return [error.detail]
        new = set(history.take_save(turns))
        refusals, accepted = [], []
        for index, turn in enumerate(turns):
            turn.idempotency_key = f"kestra/{key}/{index}"
            try:
                clean = clean_turn(codec.checked(turn, Turn), self._store_tools, f"[{index}].")
            except (Invalid, TooLarge) as error:
                refusals.append(error.detail)
            else:
                accepted += [clean] if clean and index in new else []
        if accepted:
            await self._append(memory_id, accepted)
        return refusals

    async def _append(self, memory_id: str, turns: list[CleanTurn]) -> None:
        store = await self._pipeline.stores.get(self._turnlog.store_id)
        try:
            async with asyncio.timeout(limits.WRITE_SECONDS):
                await append_to_session(self._pipeline, store, memory_id, turns, SessionOptions())
        except TooLarge:  # each turn fits an event, so halving ends
            await self._append(memory_id, turns[: len(turns) // 2])
            await self._append(memory_id, turns[len(turns) // 2 :])
        except TimeoutError:
            raise Unavailable("A save was not folded in time. Check that the log and a worker are running.") from None

    async def _follow(self, memory: Memory) -> bool:
        """False if Kestra saved meanwhile."""
        has_row = await memory.lock_row()
        if await memory.next_save():
            return False
        notes = await memory.notes()
        if notes is None:
            return True
        revision, turns = await self._window(notes.stream, memory.id, notes.history.row_limit)
        for turn in turns:
            if not came_from_kestra(turn):
                # An expiry without a row only says when to forget an erased session, and this is a new one.
                notes.expiry = notes.expiry.slid_from(turn.system_timestamp) if notes.expiry.local else Expiry()
        if notes.expiry.at and notes.expiry.at <= now():
            await self._expire(memory, notes, has_row)
            return True
        if notes.held_at != revision:  # an erasure counts for more than what the log refused
            notes.held_at = None
            if not await self._write_row(memory, notes, turns, has_row):
                return False
        await memory.keep(notes)
        return True

    async def _expire(self, memory: Memory, notes: Notes, has_row: bool) -> None:
        if notes.expiry.local:
            await self._turnlog.delete_session(memory.id)
        if has_row:
            await memory.delete_row()
        await memory.forget()

    async def _write_row(self, memory: Memory, notes: Notes, turns: list[TurnEvent], has_row: bool) -> bool:
        memory_json = write_messages(turns)
        version = Version.of(read_messages(memory_json))
        if version == notes.history.versions[0] and (has_row or not turns):
            return True
        notes.history.remember(version)
        if not turns:
            notes.expiry = Expiry(at=now() + _LONGEST_RUN)
            if has_row:
                await memory.delete_row()
        elif has_row:
            await memory.update_row(memory_json, notes.expiry)
        else:
            return await memory.insert_row(memory_json, notes.expiry)
        return True

    async def _window(self, stream: str, memory_id: str, limit: int) -> tuple[str, list[TurnEvent]]:
        """The session's revision, and the turns for its row. Projections that went back in time must not cut a row."""
        vigil = self._pipeline.part(Vigil)
        while True:
            holds = await vigil.readable()
            window = await self._read_window(stream, memory_id, limit)
            if await vigil.readable() == holds:
                return window

    async def _read_window(self, stream: str, memory_id: str, limit: int) -> tuple[str, list[TurnEvent]]:
        async with self._pipeline.db.snapshot() as sql:
            session = await reads.read_session(sql, stream)
            if session is None:
                return _NO_SESSION, []
            limit = session.max_messages or limit
            # Twice as many, since system messages that were replaced take no place in the row.
            turns = await reads.read_turns(sql, stream, last=2 * limit)
            if turns and session.last_system_seq and session.last_system_seq < turns[0].seq:
                turns[:0] = await reads.read_turns_at(sql, stream, [session.last_system_seq])
        return session.revision or _NO_SESSION, row_window([turn.as_event(memory_id) for turn in turns], limit)


def _is_id(memory_id: str) -> bool:
    try:
        codec.checked(memory_id, Id)
    except Invalid:
        return False
    return True
