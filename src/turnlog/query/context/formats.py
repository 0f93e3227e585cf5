"""The three output formats: how each writes messages, and how many tokens it spends on one."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

import msgspec

from turnlog import limits
from turnlog.query.context.media import anthropic_part, openai_part
from turnlog.query.context.messages import Call, Message, to_json
from turnlog.wire.context import FormatName

Json = dict[str, Any]

# Stands where a provider refuses to have nothing, and ends a text that was cut.
ELLIPSIS = "…"


class Rendered(NamedTuple):
    messages: list[Json]
    system: str | None = None
    text: str | None = None


class Format:
    """OpenAI's Chat Completions messages, which the other formats vary."""

    opens_with_user = False

    def render(self, messages: list[Message]) -> Rendered:
        return Rendered([self._message(message) for message in messages])

    def counted(self, message: Message) -> Iterator[str]:
        """The strings of a message that the model reads."""
        yield message.text
        yield message.call_id or ""
        for call in message.calls:
            yield from (call.id, call.name, call.arguments)

    def _message(self, message: Message) -> Json:
        written: Json = {"role": message.role, "content": message.text}
        if message.parts:
            written["content"] = [openai_part(part) for part in message.parts]
        elif message.calls:
            written["content"] = message.text or None
            written["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
                for call in message.calls
            ]
        elif message.role == "tool":
            written["tool_call_id"] = message.call_id
        return written


class Anthropic(Format):
    """Messages API input: `system` apart, then user and assistant in turn, with no blank text."""

    opens_with_user = True

    def render(self, messages: list[Message]) -> Rendered:
        system = "\n\n".join(message.text for message in messages if message.role == "system" and message.text.strip())
        spoken = [message for message in messages if message.role != "system"]
        if spoken and spoken[0].role == "assistant":
            spoken.insert(0, Message("user", ELLIPSIS))
        if spoken and spoken[-1].role == "assistant":  # the API takes it as the start of its reply, and is strict
            spoken[-1] = msgspec.structs.replace(spoken[-1], text=spoken[-1].text.rstrip())
        written = []
        for role, run in groupby(spoken, lambda message: "assistant" if message.role == "assistant" else "user"):
            blocks = [block for message in run for block in self._blocks(message)]
            is_plain = len(blocks) == 1 and blocks[0]["type"] == "text"
            written.append({"role": role, "content": blocks[0]["text"] if is_plain else blocks})
        return Rendered(written, system=system)

    def counted(self, message: Message) -> Iterator[str]:
        yield message.text if message.text.strip() else message.text + ELLIPSIS
        yield message.call_id or ""
        for call in message.calls:
            yield from (call.id, call.name, to_json(_input(call)))

    def _blocks(self, message: Message) -> list[Json]:
        if message.role == "tool":
            result: Json = {"type": "tool_result", "tool_use_id": message.call_id}
            return [result | {"content": message.text} if message.text.strip() else result]
        blocks = [anthropic_part(part) for part in message.parts or [message.text] if str(part).strip()]
        blocks += [{"type": "tool_use", "id": c.id, "name": c.name, "input": _input(c)} for c in message.calls]
        return blocks or [anthropic_part(ELLIPSIS)]


class Text(Format):
    """A transcript beside the OpenAI messages. Only a label starts a line, so no text can pass for another turn."""

    def render(self, messages: list[Message]) -> Rendered:
        return super().render(messages)._replace(text="\n".join(map(self._entry, messages)))

    def counted(self, message: Message) -> Iterator[str]:
        yield self._entry(message)

    def _entry(self, message: Message) -> str:
        label = message.role.title() if message.seq else "Context"
        lines = message.text.splitlines()
        lines += [line for c in message.calls for line in f"[{c.id}] {c.name}({c.arguments})".splitlines()]
        return f"{label}{f' [{message.call_id}]' if message.call_id else ''}: " + "\n  ".join(lines)


def _input(call: Call) -> Json:
    """Arguments as an object. Models sometimes write other JSON, or none."""
    try:
        if _is_shallow(arguments := msgspec.json.decode(call.arguments, type=Json)):
            return arguments
    except (msgspec.DecodeError, RecursionError):
        pass
    return {"arguments": call.arguments}


def _is_shallow(value: object, levels: int = limits.NESTING) -> bool:
    if not isinstance(value, dict | list):
        return True
    children = value.values() if isinstance(value, dict) else value
    return levels > 0 and all(_is_shallow(child, levels - 1) for child in children)


FORMATS: dict[FormatName, Format] = {"openai": Format(), "anthropic": Anthropic(), "text": Text()}
