"""A message in no provider's form, and how a stored turn becomes one."""

from typing import Any

import msgspec

from turnlog.events.commits.sessions import Role
from turnlog.projections.window.recent import Recent
from turnlog.projections.window.turn import Rich
from turnlog.query.context.media import Media, read_part


class Call(msgspec.Struct, gc=False):
    id: str
    name: str
    arguments: str


class Message(msgspec.Struct, gc=False):
    role: Role
    text: str
    # Of the stored turn; 0 for a message that is not one.
    seq: int = 0
    # Text and media in order. Set only on a user's turn that has media; `text` then names the media in brackets.
    parts: list[str | Media] | None = None
    calls: list[Call] = []
    call_id: str | None = None


# Messages that stay or go together: one turn, or a turn with tool calls and their results.
Unit = list[Message]


def read_messages(recent: Recent) -> list[Message]:
    riches = recent.riches or [None] * len(recent.seqs)
    return [
        Message(role, text, seq) if rich is None else _rich_message(role, text, seq, rich)
        for seq, role, text, rich in zip(recent.seqs, recent.roles, recent.texts, riches, strict=True)
    ]


def _rich_message(role: Role, text: str, seq: int, raw: str) -> Message:
    rich = msgspec.json.decode(raw, type=Rich)
    message = Message(role, text, seq, calls=[_call(call) for call in rich.tool_calls or ()], call_id=rich.tool_call_id)
    if rich.parts:
        parts = [part for part in map(read_part, rich.parts) if part]
        message.text = "\n".join(map(str, parts))
        if role == "user" and any(isinstance(part, Media) for part in parts):
            message.parts = parts
    return message


def _call(call: dict[str, Any]) -> Call:
    arguments = call.get("arguments") or "{}"
    return Call(call["id"], call["name"], arguments if isinstance(arguments, str) else to_json(arguments))


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
