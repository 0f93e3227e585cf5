"""A turn as the table holds it: its text in a column of its own, for the reads that need nothing else."""

from datetime import datetime
from typing import Any

import msgspec

from turnlog.events.commits.sessions import Role, TurnBody
from turnlog.wire.turns import ToolCall, TurnEvent, text_of


class Rich(msgspec.Struct, rename="camel", omit_defaults=True):
    """What a turn holds beyond plain text."""

    parts: list[dict[str, Any]] | None = None
    tool_calls: list[dict[str, Any]] | None = None
    tool_call_id: str | None = None


class StoredTurn(msgspec.Struct, gc=False):
    seq: int
    event_id: str
    role: Role
    actor_id: str | None
    text: str
    rich: str | None
    metadata: str | None
    created_at: datetime
    recorded_at: datetime

    def as_event(self, session_id: str) -> TurnEvent:
        rich = msgspec.json.decode(self.rich, type=Rich) if self.rich else _PLAIN
        return TurnEvent(
            self.event_id,
            session_id,
            self.role.upper(),
            [{"text": self.text}] if rich.parts is None else rich.parts,
            self.created_at,
            self.recorded_at,
            self.actor_id,
            msgspec.json.decode(self.metadata) if self.metadata else None,
            msgspec.convert(rich.tool_calls, list[ToolCall]) if rich.tool_calls else None,
            rich.tool_call_id,
        )


TURN_COLUMNS = ", ".join(StoredTurn.__struct_fields__)
_PLAIN = Rich()


def text_and_rich(body: TurnBody) -> tuple[str, str | None]:
    text, parts = (body.content, None) if isinstance(body.content, str) else (text_of(body.content), body.content)
    if parts is None and body.tool_calls is None and body.tool_call_id is None:
        return text, None
    return text, msgspec.json.encode(Rich(parts, body.tool_calls, body.tool_call_id)).decode()
