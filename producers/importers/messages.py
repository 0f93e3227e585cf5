"""The message shapes of OpenAI, Anthropic and LangChain, brought to one: a role, content, and tool calls."""

import json
from typing import Any

from turnlog.errors import Invalid

Record = dict[str, Any]

# A result that does not say which call it answers is stored, but no context can pair it.
UNKNOWN_CALL = "unknown"

_TEXT_PARTS = ("input_text", "output_text")
_LIBRARY_FIELDS = ("additional_kwargs", "response_metadata", "invalid_tool_calls", "tool_call_chunks", "example")


def flattened(record: Record) -> Record:
    """Lift a message out of the wrapping that its library gave it."""
    kind, inner = record.get("type"), record.get("data")
    if isinstance(kind, str) and isinstance(inner, dict) and "content" in inner:  # LangChain for Python
        record = {name: value for name, value in record.items() if name != "data"} | inner | {"type": kind}
    elif isinstance(inner := record.get("message"), dict) and ("content" in inner or "data" in inner):
        record = {name: value for name, value in record.items() if name != "message"} | flattened(inner)
    elif kind == "function_call":  # OpenAI's Responses API
        return {"role": "assistant", "tool_calls": [record | {"id": record.get("call_id")}]}
    elif kind == "function_call_output":
        return {"role": "tool", "content": record.get("output"), "tool_call_id": record.get("call_id")}
    if "additional_kwargs" in record:
        record = _without_empty_fields(record)
    if isinstance(call := record.get("function_call"), dict):  # before tool calls had IDs, the name paired them
        record = record | {"function_call": None, "tool_calls": [call | {"id": call.get("name")}]}
    elif "function" in (record.get("role"), record.get("type")) and "tool_call_id" not in record:
        record = record | {"tool_call_id": record.get("name")}
    return record


def tool_calls(calls: object) -> list[Record]:
    if not isinstance(calls, list) or not all(isinstance(call, dict) for call in calls):
        raise Invalid("`toolCalls` must be a list of objects.")
    found = []
    for call in calls:
        inner = call["function"] if isinstance(call.get("function"), dict) else call
        arguments = next((inner[name] for name in ("arguments", "args", "input") if inner.get(name) is not None), "{}")
        if not isinstance(arguments, str | dict):
            arguments = json.dumps(arguments)
        found.append({"id": call.get("id") or UNKNOWN_CALL, "name": inner.get("name"), "arguments": arguments})
    return found


def with_tool_parts_apart(turn: Record) -> list[Record]:
    """Make tool calls and tool turns of those that a turn holds as parts of its content."""
    parts, results, calls = [], [], list(turn.get("toolCalls", ()))
    for part in turn["content"]:
        kind = part.get("type") if isinstance(part, dict) else None
        if kind == "tool_result":
            call_id = part.get("tool_use_id") or UNKNOWN_CALL
            results.append(turn | {"role": "tool", "content": part.get("content") or "", "toolCallId": call_id})
        elif kind == "tool_use":
            calls += [call for call in tool_calls([part]) if all(call["id"] != other["id"] for other in calls)]
        elif kind in _TEXT_PARTS:
            parts.append({"type": "text", "text": part.get("text")})
        else:
            parts.append({"text": part} if isinstance(part, str) else part)
    if results and not parts:
        return results
    return [*results, turn | {"content": parts, "toolCalls": calls or None}]


def _without_empty_fields(record: Record) -> Record:
    more = record["additional_kwargs"]
    if isinstance(more, dict) and not record.get("tool_calls"):  # where older versions kept the calls
        record = record | {name: more[name] for name in ("tool_calls", "function_call") if name in more}
    return {name: value for name, value in record.items() if value or name not in _LIBRARY_FIELDS}
