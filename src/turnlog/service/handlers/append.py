"""The operations that add turns."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from turnlog import limits
from turnlog.errors import Conflict, Invalid, TurnlogError, Unavailable
from turnlog.events.keys import hashed, new_id, session_stream
from turnlog.events.store import Store
from turnlog.log.position import write_position
from turnlog.processors.pipeline import Offsets, Pipeline
from turnlog.producers import sessions
from turnlog.producers.turns import CleanTurn, clean_turn, clean_turns
from turnlog.projections.window.reads import read_session, read_turns_written_with
from turnlog.service.appending import Stored, append_to_session, as_events, key_reused, names_for, wrong_owner
from turnlog.service.registry import handles
from turnlog.wire.sessions import (
    Append,
    Appended,
    AppendedTurn,
    AppendMany,
    AppendTurn,
    CreateSession,
    Replace,
    SessionError,
    SessionOperations,
    SessionOptions,
    SessionTurn,
)
from turnlog.wire.turns import TurnEvent


@handles(SessionOperations.append_turn, while_behind=True)
async def append_turn(pipeline: Pipeline, store: Store, request: AppendTurn) -> AppendedTurn:
    turn = clean_turn(request, request.store_tools)
    events, offsets = await append_to_session(
        pipeline, store, request.session_id, [turn] if turn else [], request, ack=request.ack
    )
    return AppendedTurn(write_position(pipeline.log, offsets), *events)


@handles(SessionOperations.create_session)
async def create_session(pipeline: Pipeline, store: Store, request: CreateSession) -> AppendedTurn:
    turn = clean_turn(request, request.store_tools)
    if turn is None:
        raise Invalid("A session cannot begin with a tool turn unless `storeTools` is set.")
    session_id = request.session_id or new_id()
    if turn.key and not request.session_id:  # a key holds within a session, so a retry must find the same one
        session_id = hashed("new session", store.id, sessions.proposed_owner(request, [turn]) or "", turn.key)
    events, offsets = await append_to_session(pipeline, store, session_id, [turn], request, must_be_new=True)
    return AppendedTurn(write_position(pipeline.log, offsets), *events)


@handles(SessionOperations.append, while_behind=True)
async def append(pipeline: Pipeline, store: Store, request: Append) -> Appended:
    turns = list(filter(None, clean_turns(request.events, request.store_tools)))
    if key := request.idempotency_key:
        for index, turn in enumerate(turns):
            turn.key = turn.key or f"{key}\n{index}"  # no key of a user's holds a newline
    events, offsets = await append_to_session(pipeline, store, request.session_id, turns, request, ack=request.ack)
    return Appended(events, write_position(pipeline.log, offsets))


@handles(SessionOperations.append_many, while_behind=True)
async def append_many(pipeline: Pipeline, store: Store, request: AppendMany) -> Appended:
    by_session: dict[str, dict[int, CleanTurn]] = defaultdict(dict)
    for index, turn in enumerate(clean_turns(request.events, request.store_tools)):
        if turn:
            by_session[request.events[index].session_id][index] = turn

    async def append_one(session_id: str, turns: dict[int, CleanTurn]) -> Stored | SessionError:
        try:
            options = _shared_options(session_id, [request.events[index] for index in turns])
            return await append_to_session(pipeline, store, session_id, list(turns.values()), options, ack=request.ack)
        except Unavailable:
            raise
        except TurnlogError as error:
            return SessionError(session_id, f"/errors/{error.slug}", error.title, error.status, error.detail)

    results = await asyncio.gather(*(append_one(*session) for session in by_session.items()))
    events: dict[int, TurnEvent] = {}
    offsets: Offsets = {}
    for turns, result in zip(by_session.values(), results, strict=True):
        if isinstance(result, Stored):
            events.update(zip(turns, result.events, strict=True))
            offsets |= {partition: max(end, offsets.get(partition, 0)) for partition, end in result.offsets.items()}
    errors = [result for result in results if isinstance(result, SessionError)]
    return Appended([events[index] for index in sorted(events)], write_position(pipeline.log, offsets), errors or None)


@handles(SessionOperations.replace)
async def replace(pipeline: Pipeline, store: Store, request: Replace) -> Appended:
    session_id, turns = request.session_id, list(filter(None, clean_turns(request.events, request.store_tools)))
    if any(turn.key for turn in turns):
        raise Invalid("A replacement takes one `idempotencyKey`, beside `events`, and none on its turns.")
    while True:
        session = await read_session(pipeline.db, session_stream(store.id, session_id))
        if session and request.owner_id not in (None, session.owner_id):
            raise wrong_owner(session_id)
        names = await names_for(pipeline, store, session_id, request, sessions.proposed_owner(request, turns))
        if session:
            names.owner_id, names.namespace = session.owner_id, session.label
        commit, event = sessions.replaced(store, names, turns, request)
        offsets, (refusal, repeats) = await pipeline.write(event)
        if refusal != "owner":  # else the session changed hands after it was read
            break
    if refusal:
        events = await _first_replacement(pipeline, commit.stream, request, turns, *repeats[commit.id])
    else:
        events = as_events(session_id, commit, turns)
    return Appended(events, write_position(pipeline.log, offsets))


async def _first_replacement(
    pipeline: Pipeline, stream: str, request: Replace, turns: list[CleanTurn], first_id: str, seq: int
) -> list[TurnEvent]:
    """What a repeated replacement answers: the first one's turns, as far as they survive."""
    surviving = await read_turns_written_with(pipeline.db, stream, first_id, seq, limits.TURNS_PER_REQUEST)
    events = [turn.as_event(request.session_id) for turn in surviving]
    for stored, event in zip(surviving, events, strict=True):
        if stored.seq - seq >= len(turns) or not turns[stored.seq - seq].says_the_same(event):
            raise key_reused(request.idempotency_key)
    return events


def _shared_options(session_id: str, turns: Sequence[SessionTurn]) -> SessionOptions:
    owners = {turn.owner_id for turn in turns} - {None}
    namespaces = {turn.namespace_id for turn in turns} - {None}
    if len(owners) > 1:
        raise wrong_owner(session_id)
    if len(namespaces) > 1:
        raise Conflict(f"The turns of the session {session_id!r} differ in `namespaceId`.")
    return SessionOptions(owner_id=next(iter(owners), None), namespace_id=next(iter(namespaces), None))
