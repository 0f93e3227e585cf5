"""A `Session` for the OpenAI Agents SDK."""

from datetime import timedelta
from typing import Any, cast

from agents import SessionSettings, TResponseInputItem
from agents.memory.session import await_session_mutation
from agents.memory.session_settings import resolve_session_limit
from agents.run_config import CallModelData, ModelInputData

from turnlog.integrations.bridge import AnyTurnlog, Bridge
from turnlog.integrations.conversation import Conversation
from turnlog.integrations.packing import NO_CALL, as_id, image_urls, pack, unpack
from turnlog.wire.turns import ToolCall, Turn, TurnEvent, text_of

_FRAMEWORK = "openaiAgents"
_ROLES = {"user": "user", "assistant": "assistant", "system": "system", "developer": "system"}


class TurnlogSession:
    """Keeps each item as one turn. `recall` adds what the owner said in other sessions."""

    def __init__(
        self,
        session_id: str,
        turnlog: AnyTurnlog,
        *,
        owner_id: str | None = None,
        ttl: timedelta | None = None,
        recall_limit: int = 5,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id = session_id
        self.session_settings = session_settings
        self._recall_limit = recall_limit
        self._bridge = Bridge(turnlog)
        self._conversation = Conversation(self._bridge.api, session_id, owner_id, ttl)

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        limit = resolve_session_limit(limit, self.session_settings)
        if limit is not None and limit <= 0:
            return []
        items = [item for turn in await self._bridge.run(self._conversation.read(limit)) for item in _items(turn)]
        return items[-limit:] if limit else items

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await await_session_mutation(self._bridge.run(self._add(items)))

    async def pop_item(self) -> TResponseInputItem | None:
        return await await_session_mutation(self._bridge.run(self._pop()))

    async def clear_session(self) -> None:
        await await_session_mutation(self._bridge.run(self._conversation.clear()))

    async def recall(self, call: CallModelData[Any]) -> ModelInputData:
        """For `RunConfig(call_model_input_filter=...)`: puts memories before the input, and not in the session."""
        given = call.model_data
        asked = (dict(item) for item in reversed(given.input) if item.get("role") == "user")
        question = next(asked, {}).get("content") or ""
        query = text_of(question) if isinstance(question, list) else str(question)
        memories = await self._bridge.run(
            self._conversation.recall(query, self._recall_limit, len(given.input) or None)
        )
        if memories is None:
            return given
        return ModelInputData([{"role": "user", "content": memories}, *given.input], given.instructions)

    async def _add(self, items: list[TResponseInputItem]) -> None:
        await self._conversation.add([_turn(dict(item)) for item in items])

    async def _pop(self) -> TResponseInputItem | None:
        while turn := await self._conversation.pop():
            if items := _items(turn):
                await self._add(items[:-1])  # a turn from elsewhere may hold several
                return items[-1]
        return None


def _turn(item: dict[str, Any]) -> Turn:
    match item:
        case {"type": "function_call", "call_id": call_id, "name": name, "arguments": str(arguments)}:
            call = ToolCall(as_id(call_id), as_id(name), arguments)
            return pack(_FRAMEWORK, "assistant", item, None, tool_calls=[call])
        case {"type": "function_call_output", "call_id": call_id}:
            return pack(_FRAMEWORK, "tool", item, "output", tool_call_id=as_id(call_id))
        case {"role": str(role)} if role in _ROLES and item.get("type", "message") == "message":
            return pack(_FRAMEWORK, _ROLES[role], item, "content")
    return pack(_FRAMEWORK, "tool", item, None, tool_call_id=NO_CALL)


def _items(turn: TurnEvent) -> list[TResponseInputItem]:
    item = unpack(_FRAMEWORK, turn)
    return cast("list[TResponseInputItem]", _translated(turn) if item is None else [item])


def _translated(turn: TurnEvent) -> list[dict[str, Any]]:
    """The items for a turn that was imported, or appended some other way."""
    if turn.role == "TOOL":
        result = {"type": "function_call_output", "call_id": turn.tool_call_id, "output": turn.text}
        return [] if turn.tool_call_id == NO_CALL else [result]
    content: object = turn.text
    if turn.role == "USER" and (urls := image_urls(turn)):
        images = [{"type": "input_image", "image_url": url, "detail": "auto"} for url in urls]
        content = [{"type": "input_text", "text": turn.text}, *images]
    calls = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments_json}
        for call in turn.tool_calls or ()
    ]
    return calls if calls and not content else [{"role": turn.role.lower(), "content": content}, *calls]
