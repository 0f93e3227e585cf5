"""The events of the clean stream."""

from datetime import datetime
from typing import Any

from turnlog.wire.base import Reply
from turnlog.wire.turns import Part, ToolCall


class Change(Reply, tag_field="type", kw_only=True):
    """`store` and `stream` are hashes, which outlive the clear IDs. A tail from `position` yields what comes next."""

    store: str
    stream: str
    recorded_at: datetime
    position: str = ""


class TurnChange(Change, kw_only=True):
    """What the log knows of a turn for good."""

    event_id: str
    role: str
    characters: int
    created_at: datetime


class TurnAdded(TurnChange, tag="turn", kw_only=True):
    """`parts` is set only if the content is more than its `text`."""

    store_id: str
    session_id: str
    seq: int
    text: str
    owner_id: str | None = None
    namespace_id: str | None = None
    actor_id: str | None = None
    parts: list[Part] | None = None
    metadata: Any = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None


class TurnGone(TurnChange, tag="turn.gone", kw_only=True):
    """Stands for a turn that was stored, but had been erased or dropped by the time it was read."""


class TurnsRemoved(Change, tag="turns.removed", kw_only=True):
    """Forget these turns of the stream or, without `event_ids`, all of its turns so far."""

    cause: str
    event_ids: list[str] | None = None


class OtherChange(Change, tag="other", kw_only=True):
    """Any other event that took effect, such as a summary or a memory, as its commit: without text."""

    name: str
    commit: dict[str, Any]
