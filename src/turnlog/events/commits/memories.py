"""Writes to long-term memories.

A memory written directly is a stream of its own, so its `stream` and `memory` are equal. An extracted fact is changed
and erased in its session's stream. Each write brings the whole memory, so that the body before it can be erased.
"""

from typing import Any

from turnlog.events.event import Body, Commit, Key, Record, Time
from turnlog.events.keys import hashed


class Origin(Record):
    session_id: str
    producer: str


class MemoryBody(Body, tag="memory", kw_only=True):
    """The fields from `origin` on belong to a changed fact, as in `FactBody`. A user's text has no `producer`."""

    store_id: str
    memory_id: str
    owner_id: str
    text: str
    memory_type: str
    session_id: str | None = None
    namespace: str | None = None
    topics: list[str] = []
    attributes: dict[str, Any] | None = None
    origin: Origin | None = None
    producer: str | None = None
    fingerprint: str | None = None
    slot: str | None = None
    ends: str | None = None
    said_at: Time | None = None
    said_order: str | None = None


class WithdrawalBody(Body, tag="withdrawal", kw_only=True):
    """The `source` of a fact that is changed or erased, which keeps it from being learned from a copy of its turn."""

    source: str


class MemoryChange(Commit, kw_only=True):
    """Refused if the stream has had a change with this `key`."""

    memory: Key
    key: Key | None = None

    @property
    def withdrawal_key(self) -> str:
        return hashed("withdrawal", self.id)


class MemoryWritten(MemoryChange, tag="memory.written", kw_only=True):
    """Its body has the commit's ID as key, which is also the memory's new revision."""

    owner: Key
    namespace: Key | None = None
    expires_at: Time | None = None
    # Refuse unless this is the memory's revision.
    previous: Key | None = None
    # Refuse if the memory exists.
    must_be_new: bool = False
    # Count the memory as created now, even if it exists.
    anew: bool = False


class MemoryErased(MemoryChange, tag="memory.erased", kw_only=True):
    pass


class MemoriesExpired(Commit, tag="memories.expired", kw_only=True):
    """Drops the stream's memories that had expired by `recorded_at`."""


class RequestBody(Body, tag="request", kw_only=True):
    digest: str


class RequestNoted(Commit, tag="request.noted", kw_only=True):
    """Ties an idempotency key, whose stream this is, to a request. Refused while an earlier note holds.

    Its body has the commit's ID as key.
    """

    expires_at: Time


class RequestExpired(Commit, tag="request.expired", kw_only=True):
    """Drops the stream's note, if it had expired by `recorded_at`."""
