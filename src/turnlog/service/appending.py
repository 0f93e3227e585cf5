"""Appends to one session, and settles what its idempotency keys mean."""

from typing import NamedTuple

from turnlog.errors import Conflict, Forbidden
from turnlog.events.commits.sessions import SessionNames, TurnsWritten
from turnlog.events.store import Store
from turnlog.processors.pipeline import Offsets, Pipeline
from turnlog.producers import sessions
from turnlog.producers.turns import CleanTurn, without_repeats
from turnlog.projections.window.reads import read_turns_at
from turnlog.service.memories.checking import check_one_place
from turnlog.service.placement import check_placement
from turnlog.wire.sessions import Ack, SessionOptions
from turnlog.wire.turns import TurnEvent


class Stored(NamedTuple):
    """`events` has one entry for each turn given."""

    events: list[TurnEvent]
    offsets: Offsets


async def append_to_session(
    pipeline: Pipeline,
    store: Store,
    session_id: str,
    turns: list[CleanTurn],
    options: SessionOptions,
    *,
    ack: Ack = "fold",
    must_be_new: bool = False,
    infer_owner: bool = True,
) -> Stored:
    owner_id = sessions.proposed_owner(options, turns) if infer_owner else options.owner_id
    names = await names_for(pipeline, store, session_id, options, owner_id)
    pending = without_repeats(turns) if len(turns) > 1 else turns
    settled: dict[str | None, TurnEvent] = {}
    offsets: Offsets = {}
    while pending:
        commit, event = sessions.appended(store, names, pending, options, ack == "fold", must_be_new)
        if ack == "log":
            offsets = await pipeline.publish(event)
            break
        offsets, (refusal, repeats) = await pipeline.write(event)
        if refusal is None:
            break
        if refusal == "owner":
            raise wrong_owner(session_id)
        if refusal == "exists":
            raise Conflict(f"The session {session_id!r} exists already.", existingId=session_id)
        settled |= await _settle(pipeline, session_id, commit, pending, repeats)
        pending = [turn for turn in pending if turn.key not in settled]
        if pending and options.idempotency_key:
            raise key_reused(options.idempotency_key)
    fresh = as_events(session_id, commit, pending) if pending else []
    if len(fresh) == len(turns):
        return Stored(fresh, offsets)
    settled |= {turn.key: event for turn, event in zip(pending, fresh, strict=True)}
    keyless = (event for turn, event in zip(pending, fresh, strict=True) if not turn.key)
    return Stored([settled[turn.key] if turn.key else next(keyless) for turn in turns], offsets)


async def names_for(
    pipeline: Pipeline, store: Store, session_id: str, options: SessionOptions, owner_id: str | None
) -> SessionNames:
    if options.namespace_id:
        check_one_place(options.namespace_id, options.namespace)
        await check_placement(pipeline, store, options.namespace_id, session_id)
    return SessionNames(store_id=store.id, session_id=session_id, owner_id=owner_id, namespace=options.namespace)


def as_events(session_id: str, commit: TurnsWritten, turns: list[CleanTurn]) -> list[TurnEvent]:
    return [
        turn.as_event(ref.id, session_id, commit.recorded_at) for ref, turn in zip(commit.turns, turns, strict=True)
    ]


def wrong_owner(session_id: str) -> Forbidden:
    return Forbidden(f"`ownerId` is not the owner of the session {session_id!r}.")


def key_reused(key: str | None) -> Conflict:
    return Conflict(f"`idempotencyKey` {key!r} was used in this session for other content.")


async def _settle(
    pipeline: Pipeline,
    session_id: str,
    commit: TurnsWritten,
    turns: list[CleanTurn],
    repeats: dict[str, tuple[str, int]],
) -> dict[str | None, TurnEvent]:
    """Answer each repeated key with its first turn. The fold sees no text, so content is compared here."""
    surviving = await read_turns_at(pipeline.db, commit.stream, [seq for _, seq in repeats.values()])
    firsts = {turn.event_id: turn.as_event(session_id) for turn in surviving}
    settled = {}
    for ref, turn in zip(commit.turns, turns, strict=True):
        if ref.id in repeats:
            first_id, _ = repeats[ref.id]
            first = firsts.get(first_id)
            if first and not turn.says_the_same(first):
                raise key_reused(turn.key and turn.key.partition("\n")[0])
            settled[turn.key] = first or turn.as_event(first_id, session_id, commit.recorded_at)
    return settled
