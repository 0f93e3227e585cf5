import asyncio

import pytest
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import (
    AIMessage,
    AIMessageChunk,
    ChatMessage,
    FunctionMessage,
    HumanMessage,
    RemoveMessage,
    SystemMessage,
    ToolMessage,
)
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.runnables import RunnableLambda
from langchain_core.runnables.history import RunnableWithMessageHistory

from tests.context.providers import check_openai
from tests.deployment import idle
from turnlog import ToolCall, Turn
from turnlog.integrations.langchain import TurnlogChatMessageHistory
from turnlog.integrations.openai_agents import TurnlogSession

pytestmark = pytest.mark.filterwarnings("ignore::langchain_core._api.LangChainDeprecationWarning")

CALL = {"id": "c1", "name": "weather", "args": {"city": "Oslo"}}
PROMPT = ChatPromptTemplate([MessagesPlaceholder(name) for name in ("memories", "history", "input")])


@pytest.mark.parametrize("blocking", [False, True])
async def test_a_second_conversation_uses_the_first(backend, turnlog, blocking):
    async def talk(session_id, owner_id, message, reply):
        """What the model was given."""
        history, seen = TurnlogChatMessageHistory(session_id, backend, owner_id=owner_id), []
        watch = RunnableLambda(lambda prompt: seen.extend(prompt.messages) or prompt)
        chain = RunnableWithMessageHistory(
            PROMPT | watch | FakeMessagesListChatModel(responses=[reply]),
            lambda: history,
            input_messages_key="input",
            history_messages_key="history",
        )
        if blocking:
            await asyncio.to_thread(
                lambda: chain.invoke({"input": [message], "memories": history.recall(message.text)})
            )
        else:
            await chain.ainvoke({"input": [message], "memories": await history.arecall(message.text)})
        return seen

    await talk("first", "ada", HumanMessage("I am allergic to peanuts."), AIMessage("", tool_calls=[CALL]))
    seen = await talk("first", "ada", ToolMessage("Sleet", tool_call_id="c1"), AIMessage("Take a coat."))
    assert [message.type for message in seen] == ["human", "ai", "tool"]
    assert seen[1].tool_calls == [CALL | {"type": "tool_call"}]
    messages = (await turnlog.context("first")).messages
    check_openai(messages)
    assert [message["role"] for message in messages] == ["user", "assistant", "tool", "assistant"]

    await idle(turnlog)
    question = HumanMessage("What am I allergic to?")
    assert "peanuts" in (await talk("second", "ada", question, AIMessage("I know.")))[0].text
    assert [turn.text for turn in (await turnlog.get_session("second")).events] == [question.text, "I know."]
    assert await talk("third", "bob", question, AIMessage("No idea.")) == [question]


async def test_every_kind_of_message_comes_back_equal(turnlog):
    messages = [
        SystemMessage("Be brief", id="1"),
        HumanMessage("", name="ada", additional_kwargs={"a": [1.5, None]}),
        HumanMessage([]),
        HumanMessage([{"type": "text", "text": "one part"}]),
        HumanMessage(
            ["bare", {"text": "no type"}, {"type": "sealed", "value": 1}, {"type": "image", "base64": "AA=="}]
        ),
        AIMessage(
            [
                {"type": "thinking", "thinking": "private", "signature": "s"},
                {"type": "text", "text": "A moment", "citations": []},
                {"type": "tool_use", "id": "c1", "name": "weather", "input": {"city": "Oslo"}},
            ],
            tool_calls=[CALL, {"id": None, "name": "f", "args": {}}],
            invalid_tool_calls=[{"id": "c2", "name": "f", "args": "{", "error": "cut"}],
            usage_metadata={"input_tokens": 1, "output_tokens": 2, "total_tokens": 3},
        ),
        ToolMessage("Sleet", tool_call_id="c1", status="error", artifact={"rows": ["x" * 200_000]}),
        AIMessageChunk("streamed", response_metadata={"model": "m"}),
        FunctionMessage("old", name="f"),
        ChatMessage("Too long", role="critic"),
        RemoveMessage(id="1"),
    ]
    history = TurnlogChatMessageHistory("s", turnlog)
    await history.aadd_messages(messages)
    assert await history.aget_messages() == messages
    context = await turnlog.context("s")
    check_openai(context.messages)
    assert "A moment" in str(context.messages)
    assert not any(hidden in str(context.messages) for hidden in ("private", "sealed", "xxx"))
    await history.aclear()
    assert await history.aget_messages() == []


async def test_turns_from_elsewhere_become_messages(turnlog):
    calls = [ToolCall("c1", "weather", {"city": "Oslo"}), ToolCall("c2", "weather", "{")]
    turns = [Turn("user", "Hi"), Turn("assistant", tool_calls=calls), Turn("tool", "Sleet", tool_call_id="c1")]
    await turnlog.append("s", turns, store_tools=True)
    await TurnlogSession("s", turnlog).add_items([{"type": "reasoning"}, {"role": "developer", "content": "Be brief"}])
    human, ai, tool, system = await TurnlogChatMessageHistory("s", turnlog).aget_messages()
    assert (human, tool, system) == (
        HumanMessage("Hi"),
        ToolMessage("Sleet", tool_call_id="c1"),
        SystemMessage("Be brief"),
    )
    assert [call["id"] for call in ai.tool_calls + ai.invalid_tool_calls] == ["c1", "c2"]
    assert ai.tool_calls[0]["args"] == {"city": "Oslo"}


async def test_blocking_on_an_async_interface_is_refused_where_it_would_hang(turnlog):
    with pytest.raises(TypeError, match="`Client`"):
        TurnlogChatMessageHistory("s", turnlog).add_user_message("Hi")
