"""Builds the events that write to memories."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from turnlog.events.commits.memories import (
    MemoryBody,
    MemoryChange,
    MemoryErased,
    MemoryWritten,
    RequestBody,
    RequestNoted,
    WithdrawalBody,
)
from turnlog.events.event import Body, Event, now
from turnlog.events.keys import hashed, memory_key, owner_key
from turnlog.events.store import Store

KEY_LIFE = timedelta(hours=24)


@dataclass
class Draft:
    """A memory as it is to be."""

    body: MemoryBody
    namespace_id: str | None
    expires_at: datetime | None


def expiry(store: Store) -> datetime | None:
    """Of a memory that is written now."""
    ttl = store.settings.memory_ttl
    return None if ttl is None else now() + ttl


def written(store: Store, draft: Draft, stream: str | None = None, source: str | None = None, **terms: Any) -> Event:
    """`stream` and `source` are those of an extracted fact. `terms` are the commit's key and preconditions."""
    memory = memory_key(store.id, draft.body.memory_id)
    commit = MemoryWritten(
        stream=stream or memory,
        store=store.key,
        memory=memory,
        owner=owner_key(store.id, draft.body.owner_id),
        namespace=draft.namespace_id,
        expires_at=draft.expires_at,
        **terms,
    )
    return Event.of(commit, {commit.id: draft.body} | _withdrawal(commit, source))


def erased(store: Store, stream: str, memory: str, source: str | None = None, key: str | None = None) -> Event:
    commit = MemoryErased(stream=stream, store=store.key, memory=memory, key=key)
    return Event.of(commit, _withdrawal(commit, source))


def noted(store: Store, idempotency_key: str, digest: str) -> Event:
    stream = hashed("request", store.id, idempotency_key)
    commit = RequestNoted(stream=stream, store=store.key, expires_at=now() + KEY_LIFE)
    return Event.of(commit, {commit.id: RequestBody(digest=digest)})


def _withdrawal(commit: MemoryChange, source: str | None) -> dict[str, Body]:
    return {commit.withdrawal_key: WithdrawalBody(source=source)} if source else {}
