"""The operations that take turns, sessions and owners away."""

import asyncio

from turnlog.errors import NotFound
from turnlog.events.commits.sessions import OwnerErased, SessionDeleted, SessionNames
from turnlog.events.event import Event
from turnlog.events.keys import owner_key, session_stream
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.producers import sessions
from turnlog.projections.catalog import streams_of_owner
from turnlog.projections.window.reads import read_session
from turnlog.service.registry import handles
from turnlog.wire.sessions import DeleteLast, DeleteOwner, DeleteSession, SessionOperations, TurnAddress

_STREAMS_AT_ONCE = 2000


@handles(SessionOperations.delete_turn)
async def delete_turn(pipeline: Pipeline, store: Store, request: TurnAddress) -> None:
    if not await _erase(pipeline, store, request.session_id, turn=request.event_id):
        raise NotFound.of("event", request.event_id)


@handles(SessionOperations.delete_last)
async def delete_last(pipeline: Pipeline, store: Store, request: DeleteLast) -> None:
    await _erase(pipeline, store, request.session_id, last=request.last)


@handles(SessionOperations.delete_session)
async def delete_session(pipeline: Pipeline, store: Store, request: DeleteSession) -> None:
    stream = session_stream(store.id, request.session_id)
    await pipeline.write(Event.of(SessionDeleted(stream=stream, store=store.key, forget=request.forget)))


@handles(SessionOperations.delete_owner)
async def delete_owner(pipeline: Pipeline, store: Store, request: DeleteOwner) -> None:
    await pipeline.catch_up()  # an acknowledged write may not be in the projections yet
    owner = owner_key(store.id, request.owner_id)
    streams = await streams_of_owner(pipeline.db, owner)
    for start in range(0, len(streams), _STREAMS_AT_ONCE):
        commits = [
            OwnerErased(stream=s, store=store.key, owner=owner) for s in streams[start : start + _STREAMS_AT_ONCE]
        ]
        await asyncio.gather(*(pipeline.write(Event.of(commit)) for commit in commits))


async def _erase(pipeline: Pipeline, store: Store, session_id: str, *, turn: str | None = None, last: int = 0) -> bool:
    """Whether there was anything to erase."""
    stream = session_stream(store.id, session_id)
    await pipeline.catch_up(stream)
    while session := await read_session(pipeline.db, stream):
        names = SessionNames(
            store_id=store.id, session_id=session_id, owner_id=session.owner_id, namespace=session.label
        )
        _, outcome = await pipeline.write(sessions.erased(store, names, turn=turn, last=last))
        if outcome.refusal != "owner":  # else the session changed hands after it was read
            return outcome.refusal is None
    raise NotFound.of("session", session_id)
