"""Builds the events that write to a session."""

from datetime import timedelta
from typing import Any

import msgspec

from turnlog.errors import Invalid
from turnlog.events import keys
from turnlog.events.commits.sessions import SessionNames, TurnBody, TurnRef, TurnsAppended, TurnsErased, TurnsReplaced
from turnlog.events.event import MAX_TTL_MS, Event, now
from turnlog.events.store import Store, milliseconds
from turnlog.producers.turns import CleanTurn
from turnlog.wire.sessions import SessionOptions

_encode = msgspec.json.Encoder().encode


def checked_ttl(ttl: timedelta | None, field: str = "ttl") -> int | None:
    """A TTL in milliseconds."""
    ttl_ms = milliseconds(ttl)
    if ttl_ms is not None and not 1 <= ttl_ms <= MAX_TTL_MS:
        raise Invalid(f"`{field}` must be an ISO 8601 duration, such as PT1H, from a millisecond to 100 years.")
    return ttl_ms


def proposed_owner(options: SessionOptions, turns: list[CleanTurn]) -> str | None:
    return options.owner_id or next((turn.actor_id for turn in turns if turn.actor_id), None)


def appended(
    store: Store,
    names: SessionNames,
    turns: list[CleanTurn],
    options: SessionOptions,
    all_or_none: bool,
    must_be_new: bool,
) -> tuple[TurnsAppended, Event]:
    fields, bodies = _written(store, names, turns, options)
    commit = TurnsAppended(
        **fields, owner_required=options.owner_id is not None, all_or_none=all_or_none, must_be_new=must_be_new
    )
    return commit, Event(commit, bodies)


def replaced(
    store: Store, names: SessionNames, turns: list[CleanTurn], options: SessionOptions
) -> tuple[TurnsReplaced, Event]:
    fields, bodies = _written(store, names, turns, options)
    key = options.idempotency_key and keys.idempotency_key(fields["stream"], options.idempotency_key)
    commit = TurnsReplaced(**fields, key=key)
    return commit, Event(commit, bodies | {commit.id: _encode(names)})


def erased(store: Store, names: SessionNames, *, turn: str | None = None, last: int = 0) -> Event:
    commit = TurnsErased(
        stream=keys.session_stream(store.id, names.session_id),
        store=store.key,
        owner=names.owner_id and keys.owner_key(store.id, names.owner_id),
        turn=turn,
        last=last,
    )
    return Event.of(commit, {commit.id: names})


def _written(
    store: Store, names: SessionNames, turns: list[CleanTurn], options: SessionOptions
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The commit's fields that an append and a replacement share, and the turns' bodies."""
    stream, recorded_at = keys.session_stream(store.id, names.session_id), now()
    commit_id, *turn_ids = keys.new_ids(len(turns) + 1)
    refs, bodies = [], {}
    for turn_id, turn in zip(turn_ids, turns, strict=True):
        key = turn.key and keys.idempotency_key(stream, turn.key)
        refs.append(TurnRef(turn_id, turn.role, turn.characters, key, turn.created_at))
        bodies[turn_id] = _encode(
            TurnBody(
                store_id=names.store_id,
                session_id=names.session_id,
                owner_id=names.owner_id,
                namespace=names.namespace,
                event_id=turn_id,
                role=turn.role,
                content=turn.content,
                created_at=turn.created_at or recorded_at,
                actor_id=turn.actor_id,
                metadata=turn.raw_metadata,
                tool_calls=msgspec.to_builtins(turn.tool_calls) if turn.tool_calls else None,
                tool_call_id=turn.tool_call_id,
            )
        )
    fields = {
        "id": commit_id,
        "stream": stream,
        "store": store.key,
        "recorded_at": recorded_at,
        "turns": refs,
        "policy": store.policy,
        "owner": names.owner_id and keys.owner_key(store.id, names.owner_id),
        "namespace": options.namespace_id,
        "ttl_ms": checked_ttl(options.ttl),
        "max_messages": options.max_messages,
    }
    return fields, bodies
