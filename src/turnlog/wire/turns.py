"""A turn as it is sent, and as it is read back."""

from datetime import datetime
from typing import Annotated, Any

from msgspec import Meta, json

from turnlog.wire.base import Id, Reply, Request

# `{"text": ...}`, or a provider's own part such as `{"type": "image_url", ...}`.
Part = dict[str, Any]
Content = str | list[Part] | None
RoleName = Annotated[str, Meta(max_length=32, description="USER, ASSISTANT, SYSTEM or TOOL, in any letter case.")]


class ToolCall(Request):
    id: Id
    name: Id
    arguments: str | dict[str, Any] = "{}"

    @property
    def arguments_json(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else json.encode(self.arguments).decode()


class Turn(Request, gc=False):
    role: RoleName
    content: Content = None
    actor_id: Id | None = None
    created_at: datetime | None = None
    idempotency_key: Id | None = None
    metadata: Any = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: Id | None = None


class TurnEvent(Reply, gc=False):
    event_id: str
    session_id: str
    role: str
    content: list[Part]
    created_at: datetime
    system_timestamp: datetime
    actor_id: str | None = None
    metadata: Any = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None

    @property
    def text(self) -> str:
        return text_of(self.content)


def text_of(parts: list[Part]) -> str:
    return "\n".join(part["text"] for part in parts if isinstance(part.get("text"), str))
