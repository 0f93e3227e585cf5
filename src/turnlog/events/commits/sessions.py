"""Events that add turns to a session or take them away."""

from datetime import datetime
from typing import Any, Literal

import msgspec

from turnlog.events.event import Body, Commit, Key, Milliseconds, Number, Record, Time

Role = Literal["user", "assistant", "system", "tool"]
NO_METADATA = msgspec.Raw()


class SessionNames(Body, tag="session", kw_only=True):
    """A session's clear IDs. Its first turn brings them; an event that may remove that turn brings them again."""

    store_id: str
    session_id: str
    owner_id: str | None = None
    namespace: str | None = None


class TurnBody(SessionNames, tag="turn", kw_only=True):
    """`owner_id` is the owner that the append proposed. Only the session's first append decides."""

    event_id: str
    role: Role
    content: str | list[dict[str, Any]]
    created_at: Time
    actor_id: str | None = None
    metadata: msgspec.Raw = NO_METADATA
    tool_calls: list[dict[str, Any]] | None = None
    tool_call_id: str | None = None


class TurnRef(Record):
    """A turn as its commit lists it. `id` is also the key of its body; `created_at` is set if the writer gave one."""

    id: Key
    role: Role
    characters: Number
    key: Key | None = None
    created_at: Time | None = None


class Policy(Record):
    """The store's settings at the time of writing, so that no fold needs to look them up."""

    summarize_at: Number | None = None
    summary_retains: Number = 0
    ttl_ms: Milliseconds | None = None


class TurnsWritten(Commit, kw_only=True):
    turns: list[TurnRef]
    policy: Policy
    owner: Key | None = None
    namespace: Key | None = None
    ttl_ms: Milliseconds | None = None
    max_messages: Number | None = None

    def times(self) -> list[datetime | None]:
        return [self.recorded_at, *[turn.created_at for turn in self.turns]]


class TurnsAppended(TurnsWritten, tag="turns.appended", kw_only=True):
    # Refuse unless `owner` is the session's.
    owner_required: bool = False
    # Refuse if the session exists.
    must_be_new: bool = False
    # Refuse if only some turns are repeats: the writer, who can compare their content, decides what to do.
    all_or_none: bool = False


class TurnsReplaced(TurnsWritten, tag="turns.replaced", kw_only=True):
    """Refused unless `owner` is the session's. Its `SessionNames` body has the commit's ID as key."""

    key: Key | None = None


class TurnsErased(Commit, tag="turns.erased", kw_only=True):
    """Erases one turn or the `last` few. Refused unless `owner` is the session's; carries `SessionNames` likewise."""

    owner: Key | None = None
    turn: Key | None = None
    last: Number = 0


class SessionDeleted(Commit, tag="session.deleted", kw_only=True):
    forget: bool = False


class SessionExpired(Commit, tag="session.expired", kw_only=True):
    """Refused if anything was appended after `last_append`, the ID of the last such commit that the sweeper saw."""

    last_append: Key


class OwnerErased(Commit, tag="owner.erased", kw_only=True):
    """Sent to each stream that holds something of the owner's."""

    owner: Key


# An append is among them because it drops a session that has expired.
REMOVING_TURNS = (TurnsAppended, TurnsReplaced, TurnsErased, SessionDeleted, SessionExpired, OwnerErased)
