"""Reads what a language model sent back, which is seldom quite what was asked for."""

import itertools
import json
import re
from dataclasses import dataclass
from typing import Any

import jiter
import msgspec

from turnlog import limits
from turnlog.errors import TurnlogError
from turnlog.wire import codec

_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_JSON_OPENING = re.compile(r'\{\s*["}]|\[\s*\{|\A(?:```\w*\s*)?(?=\[\s*\])')
_OPENINGS_TRIED = 8


class Unusable(Exception):
    """The message completes "its reply ...", and quotes none of it."""


class Usage(msgspec.Struct, frozen=True):
    prompt_tokens: int | None = 0
    completion_tokens: int | None = 0


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_off: bool
    usage: Usage


@dataclass(frozen=True, slots=True)
class JsonReply:
    """If the JSON was `cut_off`, `value` holds what came before its last closing brace."""

    value: Any
    cut_off: bool


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Response(msgspec.Struct):
    choices: list[_Choice]
    usage: Usage | None = None


def read_completion(raw: bytes) -> Completion:
    try:
        response: _Response = codec.loads(raw, _Response)
        choice = response.choices[0]
    except (TurnlogError, IndexError):
        raise Unusable("is not a chat completion") from None
    text = _THINKING.sub("", choice.message.content or "").strip()
    return Completion(text, choice.finish_reason == "length", response.usage or Usage())


def find_json(text: str) -> JsonReply:
    """The first JSON document in `text`, which may be fenced, among prose, or cut off."""
    text = codec.scrub_json(text.encode()).decode()
    for opening in itertools.islice(_JSON_OPENING.finditer(text), _OPENINGS_TRIED):
        start = opening.start() if opening[0].startswith(("{", "[")) else opening.end()
        if reply := _parse(text[start:]):
            return reply
    raise Unusable("holds no JSON")


def _parse(text: str) -> JsonReply | None:
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text)
        codec.check_nesting(codec.dumps(value), "reply")
        return JsonReply(value, cut_off=False)
    except (RecursionError, TurnlogError):
        raise Unusable(f"nests deeper than {limits.NESTING} levels") from None
    except ValueError:
        end = text.rfind("}") + 1
    try:
        return JsonReply(jiter.from_json(text[:end].encode(), partial_mode=True), cut_off=True)
    except ValueError:
        return None
