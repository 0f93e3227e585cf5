"""Keeps each tool call with its results, under names that every provider accepts."""

import itertools
import re
from collections import defaultdict

from msgspec.structs import replace

from turnlog.query.context.messages import Call, Message, Unit

# The strictest of OpenAI's and Anthropic's rules.
_FORBIDDEN = re.compile(r"[^A-Za-z0-9_-]")
_ID_CHARACTERS = 40
_NAME_CHARACTERS = 64


def pair(messages: list[Message]) -> list[Unit]:
    """Move each result up behind its call. Leave out a call without a result, and a result without a call."""
    results: dict[tuple[int, int], Message] = {}
    unanswered: dict[str | None, list[tuple[int, int]]] = defaultdict(list)
    for message in messages:
        # Some models use one ID again and again: a result answers the latest turn that has such a call open.
        for index in reversed(range(len(message.calls))):
            unanswered[message.calls[index].id].append((message.seq, index))
        if message.role == "tool" and unanswered[message.call_id]:
            results[unanswered[message.call_id].pop()] = message

    units: list[Unit] = []
    taken: set[str] = set()
    for message in messages:
        if message.calls:
            answers = [(call, results.get((message.seq, index))) for index, call in enumerate(message.calls)]
            answered = [_renamed(call, result, taken) for call, result in answers if result]
            if answered or message.text.strip():
                units.append([replace(message, calls=[call for call, _ in answered]), *(r for _, r in answered)])
        elif message.role != "tool":
            units.append([message])
    return units


def _renamed(call: Call, result: Message, taken: set[str]) -> tuple[Call, Message]:
    call_id = call.id
    if len(call_id) > _ID_CHARACTERS or _FORBIDDEN.search(call_id) or call_id in taken:
        call_id = next(name for n in itertools.count() if (name := f"call_{result.seq}_{n}") not in taken)
    taken.add(call_id)
    name = _FORBIDDEN.sub("_", call.name)[:_NAME_CHARACTERS]
    return Call(call_id, name, call.arguments), replace(result, call_id=call_id)
