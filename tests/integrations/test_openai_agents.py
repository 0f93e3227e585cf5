import asyncio
import json
import random

import pytest
from agents import Agent, RunConfig, Runner, SessionSettings, SQLiteSession, function_tool
from agents.memory import Session
from agents.testing import ScriptedModel, assistant_message, function_call
from openai.types.responses import ResponseReasoningItem

from tests.context.providers import check_openai
from tests.deployment import idle
from turnlog import ToolCall, Turn
from turnlog.errors import Forbidden, NotFound
from turnlog.integrations.openai_agents import TurnlogSession

PICTURE = "data:image/png;base64," + "A" * 100_000
LONG_ID = "call__thought__" + "x" * 2000
ITEMS = [
    {"role": "user", "content": "Hello"},
    {"role": "user", "content": ""},
    {"role": "user", "content": []},
    {"role": "developer", "content": "Be brief", "type": "message"},
    {
        "role": "user",
        "content": [{"type": "input_text", "text": "Look"}, {"type": "input_image", "image_url": PICTURE}],
    },
    {"role": "assistant", "id": "m", "content": [{"type": "output_text", "text": "Hi", "annotations": []}]},
    {"role": "assistant", "type": "message", "content": [{"type": "refusal", "refusal": "No"}]},
    {"role": "assistant", "content": "Big", "provider_data": {"signature": "s" * 100_000}},
    {"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "e" * 100_000},
    {"type": "function_call", "call_id": LONG_ID, "name": "f", "arguments": "{broken", "namespace": "n"},
    {"type": "function_call_output", "call_id": LONG_ID, "output": [{"type": "input_text", "text": "out"}]},
    {"type": "function_call_output", "call_id": "c", "output": ""},
    {"type": "web_search_call", "id": "w", "status": "completed", "action": {"type": "search", "query": "q"}},
    {"type": "computer_call_output", "call_id": "k", "output": {"type": "computer_screenshot", "image_url": PICTURE}},
    {"type": "mcp_approval_response", "approval_request_id": "a", "approve": False, "reason": None},
    {"type": "compaction", "encrypted_content": "c"},
    {"type": "a_kind_of_the_future", "role": "user", "content": [{"type": "tool_result"}]},
    {"id": "a-reference"},
]


@function_tool
def weather(city: str) -> str:
    return f"Sleet in {city}"


async def talk(session, text, *steps, streamed=False):
    """What the model was last given."""
    model = ScriptedModel(steps)
    agent = Agent(name="assistant", model=model, tools=[weather])
    config = RunConfig(call_model_input_filter=getattr(session, "recall", None), tracing_disabled=True)
    if streamed:
        async for _ in Runner.run_streamed(agent, text, session=session, run_config=config).stream_events():
            pass
    else:
        await Runner.run(agent, text, session=session, run_config=config)
    return model.last_call.input


async def test_a_second_conversation_uses_the_first(backend, turnlog):
    steps = [
        [
            ResponseReasoningItem(type="reasoning", id="rs_1", summary=[], encrypted_content="opaque"),
            function_call("weather", {"city": "Oslo"}, call_id="c1"),
            function_call("weather", {"city": "Bergen"}, call_id="c2"),
        ],
        [assistant_message("Take a coat.", item_id="m1")],
    ]
    first, reference = TurnlogSession("first", backend, owner_id="ada"), SQLiteSession("first")
    assert isinstance(first, Session)
    inputs = []
    for session in (first, reference):
        await talk(session, "I am allergic to peanuts. How is the weather?", *steps)
        inputs.append(await talk(session, "Thanks", [assistant_message("Welcome.", item_id="m2")]))
    assert inputs[0] == inputs[1]
    assert await first.get_items() == await reference.get_items()
    assert "Sleet in Bergen" in json.dumps(inputs[0])
    reference.close()

    messages = (await turnlog.context("first")).messages
    check_openai(messages)
    assert [m["role"] for m in messages] == ["user", *["assistant", "tool"] * 2, "assistant", "user", "assistant"]

    await idle(turnlog)
    for streamed in (False, True):
        second = TurnlogSession(f"second-{streamed}", backend, owner_id="ada")
        seen = await talk(second, "What am I allergic to?", [assistant_message("I know.")], streamed=streamed)
        assert "peanuts" in seen[0]["content"]
        assert [item["role"] for item in await second.get_items()] == ["user", "assistant"]
        assert "peanuts" not in json.dumps(await second.get_items())
    stranger = TurnlogSession("third", backend, owner_id="bob")
    assert "peanuts" not in json.dumps(await talk(stranger, "What am I allergic to?", [assistant_message("No idea.")]))


async def test_it_behaves_as_the_sdks_own_session(turnlog):
    await turnlog.update_store(summary_threshold=6, summary_retain=2)
    ours, theirs, chance = TurnlogSession("s", turnlog, owner_id="ada"), SQLiteSession("s"), random.Random(8)
    steps = [("pop_item",), ("clear_session",), ("add_items", []), ("add_items", ITEMS), ("get_items",)]
    for _ in range(40):
        choices = [("add_items", chance.sample(ITEMS, 3)), ("pop_item",), ("get_items", chance.randint(0, 9))]
        steps.append(chance.choice(choices))
    for name, *arguments in [*steps, ("get_items",), ("clear_session",), ("get_items",)]:
        if name == "get_items":
            await idle(turnlog)  # a summary must hide no item
        assert await getattr(ours, name)(*arguments) == await getattr(theirs, name)(*arguments)
    theirs.close()


async def test_a_run_that_waits_for_approval_goes_on_from_the_session(turnlog):
    @function_tool(needs_approval=True)
    def pay() -> str:
        return "paid"

    model = ScriptedModel([[function_call("pay", {}, call_id="c1")], [assistant_message("Done.")]])
    agent = Agent(name="assistant", model=model, tools=[pay])
    paused = await Runner.run(agent, "Pay", session=TurnlogSession("s", turnlog))
    state = paused.to_state()
    state.approve(paused.interruptions[0])
    await Runner.run(agent, state, session=TurnlogSession("s", turnlog))
    kinds = [item.get("type") for item in await TurnlogSession("s", turnlog).get_items()]
    assert kinds == [None, "function_call", "function_call_output", "message"]


async def test_more_items_than_one_request_holds_and_pops_at_once(turnlog):
    session = TurnlogSession("s", turnlog, session_settings=SessionSettings(limit=2))
    items = [{"role": "user", "content": str(n)} for n in range(1100)]
    items += [{"type": "function_call_output", "call_id": "c", "output": letter * 900_000} for letter in "abcde"]
    await session.add_items(items)
    assert await session.get_items() == items[-2:]
    assert await session.get_items(2000) == items
    popped = await asyncio.gather(*(session.pop_item() for _ in range(3)))
    assert sorted(item["output"][0] for item in popped) == list("cde")


async def test_turns_from_elsewhere_become_items(turnlog):
    turns = [
        Turn("user", [{"text": "Look"}, {"type": "image_url", "image_url": {"url": PICTURE}}]),
        Turn("assistant", "A moment", tool_calls=[ToolCall("c", "weather", {"city": "Oslo"})], metadata=[1]),
    ]
    await turnlog.append("s", turns, store_tools=True)
    session = TurnlogSession("s", turnlog)
    items = await session.get_items()
    assert items[0]["content"][1] == {"type": "input_image", "image_url": PICTURE, "detail": "auto"}
    assert items[1:] == [
        {"role": "assistant", "content": "A moment"},
        {"type": "function_call", "call_id": "c", "name": "weather", "arguments": '{"city":"Oslo"}'},
    ]
    assert await session.pop_item() == items[2]
    assert await session.get_items() == items[:2]


async def test_another_owners_session_and_a_missing_store_are_errors(turnlog):
    await TurnlogSession("s", turnlog, owner_id="ada").add_items(ITEMS[:1])
    for error, session in [
        (Forbidden, TurnlogSession("s", turnlog, owner_id="bob")),
        (NotFound, TurnlogSession("s", turnlog.store("none"))),
    ]:
        for call in (session.get_items(), session.pop_item(), session.clear_session(), session.add_items(ITEMS[:1])):
            with pytest.raises(error):
                await call
    assert len((await turnlog.get_session("s")).events) == 1
