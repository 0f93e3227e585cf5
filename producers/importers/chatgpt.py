"""ChatGPT's `conversations.json`. A conversation is a tree, and its turns are the branch that was last on screen."""

from collections.abc import Iterator
from typing import Any

import msgspec

from turnlog.errors import Invalid
from turnlog.producers.importers.messages import UNKNOWN_CALL, Record
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import Entry
from turnlog.wire import codec

_REASONING = ("thoughts", "reasoning_recap")
_TEXT_FIELDS = ("text", "result", "content", "user_profile", "user_instructions", "model_set_context")


class _Author(msgspec.Struct):
    role: str


class _Message(msgspec.Struct):
    author: _Author
    content: dict[str, Any]
    create_time: float | None = None
    recipient: str | None = None


class _Node(msgspec.Struct):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(msgspec.Struct):
    mapping: dict[str, _Node]
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: float | None = None
    current_node: str | None = None


def entries(value: Record, number: int, records: Records) -> Iterator[Entry]:
    conversation = codec.convert(value, _Conversation)
    branch = _branch(conversation)
    if others := sum(node.message is not None for name, node in conversation.mapping.items() if name not in branch):
        records.notes["Edited or regenerated messages off a conversation's last branch were left out"] += others
    session_id = conversation.conversation_id or conversation.id or next(iter(conversation.mapping), None)
    moment, title, call_id = conversation.create_time, conversation.title, UNKNOWN_CALL
    for name in reversed(branch):
        message = conversation.mapping[name].message
        if message is None:
            continue
        if message.content.get("content_type") in _REASONING:
            records.notes["The model's reasoning was left out"] += 1
            continue
        role, content, moment = message.author.role, _content(message.content), message.create_time or moment
        if not content and role != "tool":
            continue
        turn: Record = {"sessionId": session_id, "role": role, "content": content, "createdAt": moment}
        if role == "assistant" and message.recipient not in (None, "all"):
            call_id = name
            turn |= {
                "content": None,
                "toolCalls": [{"id": name, "name": message.recipient, "args": {"input": content}}],
            }
        elif role == "tool":
            turn["toolCallId"] = call_id
        elif message.content.get("content_type") == "user_editable_context":  # custom instructions
            turn["role"] = "system"
        if title:
            turn["metadata"], title = {"title": title}, None
        for entry in records.entries(turn, number):
            entry.source_id = name
            yield entry


def _branch(conversation: _Conversation) -> dict[str, None]:
    """The nodes from the last one up to the root."""
    nodes, branch = conversation.mapping, dict[str, None]()
    name = conversation.current_node if conversation.current_node in nodes else _newest_leaf(nodes)
    while name is not None and name in nodes:
        if name in branch:
            raise Invalid("The conversation's `mapping` runs in a circle.")
        branch[name] = None
        name = nodes[name].parent
    return branch


def _newest_leaf(nodes: dict[str, _Node]) -> str | None:
    parents = {node.parent for node in nodes.values()}
    times = {name: node.message.create_time or 0 for name, node in nodes.items() if node.message}
    return max(reversed(times), key=lambda name: (name not in parents, times[name]), default=None)


def _content(content: Record) -> str:
    """The export only points at images and audio, so each leaves a mark in the text."""
    parts = content.get("parts")
    if not isinstance(parts, list):
        parts = [content.get(name) for name in _TEXT_FIELDS]
    return "\n".join(_part(part) for part in parts if part)


def _part(part: object) -> str:
    if isinstance(part, dict):
        return str(part.get("text") or f"[{part.get('asset_pointer') or part.get('content_type')}]")
    return str(part)
