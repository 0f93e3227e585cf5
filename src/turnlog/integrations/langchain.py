"""A chat history for LangChain."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from langchain_core.chat_history import BaseChatMessageHistory
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    ChatMessage,
    HumanMessage,
    SystemMessage,
    ToolMessage,
    messages_from_dict,
)
from langchain_core.messages.tool import default_tool_parser

from turnlog.integrations.bridge import AnyTurnlog, Bridge
from turnlog.integrations.conversation import Conversation
from turnlog.integrations.packing import NO_CALL, as_id, image_urls, pack, unpack
from turnlog.wire.turns import ToolCall, Turn, TurnEvent

_FRAMEWORK = "langchain"
_CHAT_ROLES = {"user": "user", "human": "user", "system": "system", "developer": "system"}


class TurnlogChatMessageHistory(BaseChatMessageHistory):
    """Keeps each message as one turn. `recall` gives what the owner said in other sessions."""

    def __init__(
        self,
        session_id: str,
        turnlog: AnyTurnlog,
        *,
        owner_id: str | None = None,
        ttl: timedelta | None = None,
        recall_limit: int = 5,
    ) -> None:
        self.session_id = session_id
        self._recall_limit = recall_limit
        self._bridge = Bridge(turnlog)
        self._conversation = Conversation(self._bridge.api, session_id, owner_id, ttl)

    @property
    def messages(self) -> list[BaseMessage]:  # type: ignore[override]  # LangChain's own histories do the same
        return self._bridge.block(self._read())

    async def aget_messages(self) -> list[BaseMessage]:
        return await self._bridge.run(self._read())

    def add_messages(self, messages: Sequence[BaseMessage]) -> None:
        self._bridge.block(self._add(messages))

    async def aadd_messages(self, messages: Sequence[BaseMessage]) -> None:
        await self._bridge.run(self._add(messages))

    def clear(self) -> None:
        self._bridge.block(self._conversation.clear())

    async def aclear(self) -> None:
        await self._bridge.run(self._conversation.clear())

    def recall(self, query: str) -> list[BaseMessage]:
        """One message of quoted memories, or none, for a `MessagesPlaceholder`."""
        return self._bridge.block(self._recall(query))

    async def arecall(self, query: str) -> list[BaseMessage]:
        return await self._bridge.run(self._recall(query))

    async def _read(self) -> list[BaseMessage]:
        return [message for turn in await self._conversation.read() if (message := _message(turn))]

    async def _add(self, messages: Sequence[BaseMessage]) -> None:
        await self._conversation.add([_turn(message) for message in messages])

    async def _recall(self, query: str) -> list[BaseMessage]:
        memories = await self._conversation.recall(query, self._recall_limit)
        return [HumanMessage(memories)] if memories else []


def _turn(message: BaseMessage) -> Turn:
    extra: dict[str, Any] = {}
    match message:
        case HumanMessage():
            role = "user"
        case SystemMessage():
            role = "system"
        case ChatMessage():
            role = _CHAT_ROLES.get(message.role, "assistant")
        case AIMessage():
            role = "assistant"
            extra["tool_calls"] = [ToolCall(as_id(c["id"]), as_id(c["name"]), c["args"]) for c in message.tool_calls]
        case _:
            role = "tool"
            extra["tool_call_id"] = as_id(message.tool_call_id) if isinstance(message, ToolMessage) else NO_CALL
    return pack(_FRAMEWORK, role, message.model_dump(), "content", **extra)


def _message(turn: TurnEvent) -> BaseMessage | None:
    fields = unpack(_FRAMEWORK, turn)
    return _translated(turn) if fields is None else messages_from_dict([{"type": fields["type"], "data": fields}])[0]


def _translated(turn: TurnEvent) -> BaseMessage | None:
    """The message for a turn that was imported, or appended some other way."""
    match turn.role:
        case "SYSTEM":
            return SystemMessage(turn.text)
        case "TOOL":
            return None if turn.tool_call_id == NO_CALL else ToolMessage(turn.text, tool_call_id=turn.tool_call_id)
        case "ASSISTANT":
            calls = turn.tool_calls or ()
            valid, invalid = default_tool_parser(
                [{"id": call.id, "function": {"name": call.name, "arguments": call.arguments_json}} for call in calls]
            )
            return AIMessage(turn.text, tool_calls=valid, invalid_tool_calls=invalid)
    images: list[str | dict[str, Any]] = [{"type": "image_url", "image_url": {"url": url}} for url in image_urls(turn)]
    return HumanMessage([{"type": "text", "text": turn.text}, *images] if images else turn.text)
