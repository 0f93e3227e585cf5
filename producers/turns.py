"""Checks turns, and brings them into the form in which they are stored."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, get_args

import msgspec

from turnlog import limits
from turnlog.errors import Conflict, Invalid, TooLarge
from turnlog.events.commits.sessions import NO_METADATA, Role
from turnlog.events.event import YEARS
from turnlog.wire.codec import check_nesting
from turnlog.wire.sessions import AppendTurn, CreateSession
from turnlog.wire.turns import Content, Part, ToolCall, Turn, TurnEvent, text_of

GivenTurn = Turn | AppendTurn | CreateSession

_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}
_TOOL_PARTS = ("tool_use", "tool_result", "tool-call", "tool-result", "function_call", "function_call_output")


class CleanTurn(msgspec.Struct, gc=False):
    role: Role
    content: str | list[Part]
    actor_id: str | None
    created_at: datetime | None
    key: str | None
    metadata: Any
    raw_metadata: msgspec.Raw
    tool_calls: list[ToolCall] | None
    tool_call_id: str | None

    @property
    def characters(self) -> int:
        return len(self.content if isinstance(self.content, str) else text_of(self.content))

    def as_event(self, event_id: str, session_id: str, recorded_at: datetime) -> TurnEvent:
        return TurnEvent(
            event_id,
            session_id,
            self.role.upper(),
            [{"text": self.content}] if isinstance(self.content, str) else self.content,
            self.created_at or recorded_at,
            recorded_at,
            self.actor_id,
            self.metadata,
            self.tool_calls,
            self.tool_call_id,
        )

    def says_the_same(self, stored: TurnEvent) -> bool:
        """Times are not compared: a client may well take a new one for its retry."""
        again = self.as_event(stored.event_id, stored.session_id, stored.system_timestamp)
        return msgspec.structs.replace(again, created_at=stored.created_at) == stored


def clean_turn(turn: GivenTurn, store_tools: bool, where: str = "") -> CleanTurn | None:
    """None for a turn that is not to be stored. `where` leads the field's name in an error."""
    role = _ROLES.get(turn.role) or _ROLES.get(turn.role.lower())
    if role is None:
        raise Invalid(f"`{where}role` must be USER, ASSISTANT, SYSTEM or TOOL, not {turn.role!r}.")
    content, tool_calls = turn.content, turn.tool_calls or None
    if not isinstance(content, str) or len(content) > limits.TURN_BYTES // 4 or tool_calls:
        content = _clean_content(content, tool_calls, where)
    if tool_calls or turn.tool_call_id or role == "tool":
        _check_tools(turn, role, store_tools, where)
        if not store_tools:
            if role == "tool" or not content:
                return None
            tool_calls = None
    return CleanTurn(
        role,
        content,
        turn.actor_id,
        turn.created_at and _in_utc(turn.created_at, where),
        turn.idempotency_key,
        turn.metadata,
        NO_METADATA if turn.metadata is None else _encode_metadata(turn.metadata, where),
        tool_calls,
        turn.tool_call_id,
    )


def clean_turns(turns: Sequence[Turn], store_tools: bool) -> list[CleanTurn | None]:
    """One result a turn, with errors that name the turn."""
    try:
        return [clean_turn(turn, store_tools) for turn in turns]
    except (Invalid, TooLarge):
        return [clean_turn(turn, store_tools, f"events[{index}].") for index, turn in enumerate(turns)]


def without_repeats(turns: list[CleanTurn]) -> list[CleanTurn]:
    """Of the turns in one append that share an idempotency key, the first."""
    first: dict[object, CleanTurn] = {}
    for index, turn in enumerate(turns):
        earlier = first.setdefault(turn.key or index, turn)
        if earlier is not turn and msgspec.structs.replace(turn, created_at=earlier.created_at) != earlier:
            raise Conflict(f"`idempotencyKey` {turn.key!r} is on two turns that differ.")
    return list(first.values())


def _clean_content(content: Content, tool_calls: list[ToolCall] | None, where: str) -> str | list[Part]:
    if content is None and not tool_calls:
        raise Invalid(f"`{where}content` is required.")
    encoded = content.encode() if isinstance(content, str) else msgspec.json.encode(content)
    calls = msgspec.json.encode(tool_calls) if tool_calls else b""
    if len(encoded) + len(calls) > limits.TURN_BYTES:
        raise TooLarge(f"`{where}content` and tool calls are larger than {limits.TURN_BYTES} bytes.")
    check_nesting(calls, f"{where}toolCalls")
    if not isinstance(content, list) or not content:
        return content or ""
    check_nesting(encoded, f"{where}content")
    for index, part in enumerate(content):
        kind = part.get("type", "text")
        if kind in _TOOL_PARTS:
            raise Invalid(f"`{where}content[{index}]` is a tool part. Send `toolCalls`, or a turn with the role TOOL.")
        if not isinstance(kind, str) or (kind == "text" and not isinstance(part.get("text"), str)):
            raise Invalid(f"`{where}content[{index}]` needs a `text`, or a `type` other than text.")
    only = content[0]
    is_plain = len(content) == 1 and only.get("type", "text") == "text" and only.keys() <= {"type", "text"}
    return only["text"] if is_plain else content


def _check_tools(turn: GivenTurn, role: Role, store_tools: bool, where: str) -> None:
    if turn.tool_calls and role != "assistant":
        raise Invalid(f"`{where}toolCalls` belong on a turn with the role ASSISTANT.")
    if turn.tool_call_id and role != "tool":
        raise Invalid(f"`{where}toolCallId` belongs on a turn with the role TOOL.")
    if role == "tool" and store_tools and not turn.tool_call_id:
        raise Invalid(f"`{where}toolCallId` is required on a turn with the role TOOL.")


def _in_utc(moment: datetime, where: str) -> datetime:
    if not YEARS[0] < moment.year < YEARS[-1]:
        raise Invalid(f"`{where}createdAt` must be in a year from {YEARS[1]} to {YEARS[-2]}.")
    if moment.tzinfo is UTC:
        return moment
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _encode_metadata(metadata: object, where: str) -> msgspec.Raw:
    encoded = msgspec.json.encode(metadata)
    if len(encoded) > limits.METADATA_BYTES:
        raise TooLarge(f"`{where}metadata` is larger than {limits.METADATA_BYTES} bytes.")
    check_nesting(encoded, f"{where}metadata")
    return msgspec.Raw(encoded)
