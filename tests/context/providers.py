"""What OpenAI and Anthropic demand of their input: the shapes of their own SDKs, and the rules that their APIs add."""

import itertools
import json
import re
from collections.abc import Iterable

import anthropic.types
import openai.types.chat
from pydantic import ConfigDict, TypeAdapter

from turnlog.models.tokenizer import count_tokens

_OPENAI = TypeAdapter(list[openai.types.chat.ChatCompletionMessageParam], config=ConfigDict(extra="forbid"))
_ANTHROPIC = TypeAdapter(list[anthropic.types.MessageParam], config=ConfigDict(extra="forbid"))
_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def check(context, format_name):
    if format_name == "anthropic":
        return check_anthropic(context.messages)
    if format_name == "text":
        labels = [line for line in context.text.splitlines() if not line.startswith("  ")]
        assert len(labels) == len(context.messages)
    return check_openai(context.messages)


def check_openai(messages):
    _exhaust(_OPENAI.validate_python(messages))
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            waiting.remove(message["tool_call_id"])
            continue
        assert not waiting
        assert message["content"] is not None or message["tool_calls"]
        assert message.get("tool_calls") != []
        waiting = [call["id"] for call in message.get("tool_calls", ())]
        assert len(set(waiting)) == len(waiting)
        assert all(
            _ID.fullmatch(c["id"]) and _NAME.fullmatch(c["function"]["name"]) for c in message.get("tool_calls", ())
        )
    assert not waiting


def check_anthropic(messages):
    _exhaust(_ANTHROPIC.validate_python(messages))
    assert all(message["role"] == role for message, role in zip(messages, itertools.cycle(["user", "assistant"])))
    waiting, seen = [], []
    for message in messages:
        blocks = _blocks(message)
        assert blocks
        assert all(block["text"].strip() for block in blocks if block["type"] == "text")
        assert [block.get("tool_use_id") for block in blocks[: len(waiting)]] == waiting
        assert all(block["type"] != "tool_result" for block in blocks[len(waiting) :])
        uses = [block for block in blocks if block["type"] == "tool_use"]
        assert all(_ID.fullmatch(use["id"]) and _NAME.fullmatch(use["name"]) for use in uses)
        waiting = [use["id"] for use in uses]
        seen += waiting
    assert not waiting
    assert len(set(seen)) == len(seen)
    if messages and messages[-1]["role"] == "assistant":
        assert not _blocks(messages[-1])[-1]["text"][-1].isspace()


def recount(context):
    """Tokens in the reply as it is sent, counted apart from the code that fitted it."""
    if context.text is not None:
        return count_tokens(context.text)
    strings = [context.system or ""]
    for message in context.messages:
        strings += [
            json.dumps(b["input"], separators=",:", ensure_ascii=False) for b in _blocks(message) if "input" in b
        ]
        strings += [block.get(key) or "" for block in _blocks(message) for key in ("text", "content", "name")]
        strings += [text for call in message.get("tool_calls", ()) for text in call["function"].values()]
    return sum(map(count_tokens, strings)) + 4 * len(context.messages)


def _blocks(message):
    content = message["content"]
    return content if isinstance(content, list) else [{"type": "text", "text": content}]


def _exhaust(value):
    # The SDKs declare lists as Iterable, which pydantic only checks as it is read.
    if isinstance(value, Iterable) and not isinstance(value, str):
        for child in value.values() if isinstance(value, dict) else value:
            _exhaust(child)
