"""Kestra's `memory_json`, a list of LangChain4j messages, read as turns and written from them.

What a turn has no field for, such as a model's thinking, goes into its metadata under `kestra` and comes back.
A user's `name` goes there too: as an `actorId` it would become the owner, and join conversations that share it.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal

import msgspec

from turnlog.errors import Invalid
from turnlog.wire.codec import scrub_json
from turnlog.wire.turns import Part, ToolCall, Turn, TurnEvent

Json = dict[str, Any]

METADATA_KEY = "kestra"
# Some providers give tool calls no ID. One made from the tool's name pairs them all the same.
_NO_ID = "unnumbered-"
_DATA_URL = re.compile(r"data:([^;,]+);base64,(.*)", re.DOTALL)
_ROLES = {"SYSTEM": "SYSTEM", "USER": "USER", "AI": "ASSISTANT", "TOOL_EXECUTION_RESULT": "TOOL"}
# A part's type in a turn, and its type and field in Kestra.
_MEDIA = {
    "image": ("IMAGE", "image"),
    "audio": ("AUDIO", "audio"),
    "video": ("VIDEO", "video"),
    "document": ("PDF", "pdfFile"),
}


class _Stored(msgspec.Struct, rename="camel", omit_defaults=True):
    pass


class _Media(_Stored):
    url: str | None = None
    base64_data: str | None = None
    mime_type: str | None = None


class _Content(_Stored):
    type: Literal["TEXT", "IMAGE", "AUDIO", "VIDEO", "PDF"]
    text: str = ""
    detail_level: str = "LOW"
    image: _Media | None = None
    audio: _Media | None = None
    video: _Media | None = None
    pdf_file: _Media | None = None


class _Request(_Stored):
    name: str
    id: str | None = None
    arguments: str | None = None


class _Extras(_Stored, kw_only=True):
    name: str | None = None
    thinking: str | None = None
    tool_name: str | None = None
    is_error: bool | None = None
    attributes: Json | None = None


class _Message(_Extras):
    type: Literal["SYSTEM", "USER", "AI", "TOOL_EXECUTION_RESULT", "CUSTOM"]
    id: str | None = None
    text: str | None = None
    contents: list[_Content] | None = None
    tool_execution_requests: list[_Request] | None = None


def read_messages(memory_json: str) -> list[Turn]:
    """Oldest first. A CUSTOM message has neither role nor text, and is left out."""
    try:
        messages = msgspec.json.decode(scrub_json(memory_json.encode()), type=list[_Message])
    except (msgspec.DecodeError, RecursionError) as error:
        # Only the place is passed on, as the parser's message may quote the chat.
        place = re.search(r" at `\$[\w.\[\]]*`$| \(byte \d+\)$", str(error))
        raise Invalid(f"`memory_json` is not a list of Kestra's messages{place[0] if place else ''}.") from None
    return [_turn(message) for message in messages if message.type != "CUSTOM"]


def write_messages(turns: Sequence[Turn | TurnEvent]) -> str:
    """LangChain4j refuses to load blank text, so a system or user turn with nothing else is left out."""
    tool_names: dict[str | None, str] = {}
    messages = []
    for turn in turns:
        tool_names |= {call.id: call.name for call in turn.tool_calls or ()}
        if message := _message(turn, tool_names.get(turn.tool_call_id)):
            messages.append(message)
    return msgspec.json.encode(messages).decode()


def came_from_kestra(turn: Turn | TurnEvent) -> bool:
    return isinstance(turn.metadata, dict) and METADATA_KEY in turn.metadata


def _turn(message: _Message) -> Turn:
    parts = [_part(content) for content in message.contents or ()] or [{"text": message.text or ""}]
    extras = _Extras(
        name=message.name,
        thinking=message.thinking,
        tool_name=message.tool_name,
        is_error=message.is_error,
        attributes=message.attributes or None,
    )
    calls = [
        ToolCall(request.id or _NO_ID + request.name, request.name, request.arguments or "{}")
        for request in message.tool_execution_requests or ()
    ]
    is_result = message.type == "TOOL_EXECUTION_RESULT"
    return Turn(
        _ROLES[message.type],
        parts[0]["text"] if len(parts) == 1 and "text" in parts[0] else parts,
        metadata={METADATA_KEY: msgspec.to_builtins(extras)},
        tool_calls=calls or None,
        tool_call_id=(message.id or _NO_ID + (message.tool_name or "")) if is_result else None,
    )


def _part(content: _Content) -> Part:
    media = content.image or content.audio or content.video or content.pdf_file
    if content.type == "TEXT" or media is None:
        return {"text": content.text}
    if content.type == "IMAGE":
        url = media.url or f"data:{media.mime_type};base64,{media.base64_data}"
        return {"type": "image_url", "image_url": {"url": url, "detail": content.detail_level.lower()}}
    kind = "document" if content.type == "PDF" else content.type.lower()
    if media.url:
        return {"type": kind, "source": {"type": "url", "url": media.url}}
    return {"type": kind, "source": {"type": "base64", "media_type": media.mime_type, "data": media.base64_data}}


def _message(turn: Turn | TurnEvent, tool_name: str | None) -> Json | None:
    parts = turn.content if isinstance(turn.content, list) else [{"text": turn.content or ""}]
    contents = [content for content in map(_content, parts) if content]
    text = "\n".join(content["text"] for content in contents if "text" in content)
    extras = _extras(turn)
    message: Json
    match turn.role.upper():
        case "SYSTEM" if text:
            message = {"text": text, "type": "SYSTEM"}
        case "USER" if contents:
            message = {"name": extras.name, "contents": contents, "attributes": extras.attributes, "type": "USER"}
        case "ASSISTANT":
            requests = [_request(call) for call in turn.tool_calls or ()]
            message = {"text": text or (None if requests else ""), "thinking": extras.thinking}
            message |= {"toolExecutionRequests": requests, "attributes": extras.attributes or {}, "type": "AI"}
        case "TOOL":
            message = {"id": _own_id(turn.tool_call_id), "toolName": extras.tool_name or tool_name}
            message |= {"contents": contents} if contents else {"text": ""}
            message |= {"isError": extras.is_error, "attributes": extras.attributes or {}}
            message["type"] = "TOOL_EXECUTION_RESULT"
        case _:
            return None
    return _without_nulls(message)


def _extras(turn: Turn | TurnEvent) -> _Extras:
    try:
        return msgspec.convert(turn.metadata[METADATA_KEY], _Extras) if came_from_kestra(turn) else _Extras()
    except msgspec.ValidationError:  # metadata is free-form: another writer may use the key for something else
        return _Extras()


def _request(call: ToolCall) -> Json:
    arguments = call.arguments if isinstance(call.arguments, str) else msgspec.json.encode(call.arguments).decode()
    return _without_nulls({"id": _own_id(call.id), "name": call.name, "arguments": arguments})


def _content(part: Part) -> Json | None:
    match part:
        case {"text": str(text)}:
            return {"text": text, "type": "TEXT"} if text.strip() else None
        case {"image_url": {"url": str(url)} as image}:
            inline = _DATA_URL.fullmatch(url)
            source = {"base64Data": inline[2], "mimeType": inline[1]} if inline else {"url": url}
            detail = str(image.get("detail")).upper()
            known = detail in ("LOW", "MEDIUM", "HIGH", "ULTRA_HIGH")
            return {"image": source, "detailLevel": detail if known else "AUTO", "type": "IMAGE"}
        case {"type": kind, "source": {"url": str(url)}} if kind in _MEDIA:
            source = {"url": url}
        case {"type": kind, "source": {"media_type": str(media_type), "data": str(data)}} if kind in _MEDIA:
            source = {"base64Data": data, "mimeType": media_type}
        case _:
            return {"text": f"[{part.get('type')}]", "type": "TEXT"}
    name, field = _MEDIA[kind]
    return _without_nulls({field: source, "detailLevel": "AUTO" if kind == "image" else None, "type": name})


def _own_id(call_id: str | None) -> str | None:
    return None if call_id is None or call_id.startswith(_NO_ID) else call_id


def _without_nulls(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
