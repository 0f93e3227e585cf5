import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.deployment import API_KEY
from turnlog import AsyncClient, Client, SessionTurn, ToolCall, Turn, Turnlog
from turnlog.errors import Conflict, Forbidden, Invalid, NotFound, TooLarge, Unauthenticated


def test_the_clients_have_the_in_process_methods():
    in_process_only = {"open", "execute", "tail"}
    methods = {name for name in dir(Turnlog) if not name.startswith("_")} - in_process_only
    assert {"append", "context", "recall", "run", "store", "wait_until_idle"} <= methods
    assert methods <= set(dir(Client)) & set(dir(AsyncClient))


async def test_replies_equal_those_in_process(client, turnlog):
    turns = [
        Turn("user", "I live in Oslo.", created_at=datetime(2024, 5, 1, tzinfo=UTC), metadata={"n": [1, None]}),
        Turn("assistant", tool_calls=[ToolCall("c1", "weather", {"city": "Oslo"})]),
        Turn("tool", "rain", tool_call_id="c1"),
    ]
    appended = await client.append("s", turns, owner_id="ada", store_tools=True, ttl=timedelta(days=1))
    assert all(turn.idempotency_key is None for turn in turns)
    await client.append_turn("s", "user", "Thanks", ack="log")
    await client.wait_until_idle()
    assert (await turnlog.get_session("s")).events[:3] == appended.events
    for name, arguments in [
        ("get_session", {"session_id": "s", "last": 2, "include_summarised_events": True}),
        ("list_sessions", {"include_all": True, "limit": 1}),
        ("context", {"session_id": "s", "format": "anthropic"}),
        ("get_store", {}),
    ]:
        assert await getattr(client, name)(**arguments) == await getattr(turnlog, name)(**arguments)
    assert await client.delete_last("s", 3) is None
    assert [turn.text for turn in (await client.get_session("s")).events] == ["I live in Oslo."]


async def test_any_id_stays_one_segment(client, turnlog):
    chance = random.Random(8)
    ids = [".", "..", "...", "../..", "a/../b", "/", "a/events", "%2F", "%2E%2E", "?x=1#y", "{store}", " ", "日本/🙂"]
    ids += ["".join(chance.choices("./%\\?#&+ ;:@é🙂2Ff", k=chance.randint(3, 9))) for _ in range(12)]
    await client.store("../other").put_store()
    for name in ids:
        await client.store("../other").append_turn(name, "user", name, owner_id=name)
        assert (await turnlog.store("../other").get_session(name)).events[0].text == name
        assert (await client.store("../other").list_sessions(owner_id=name)).items[0].session_id == name
    assert (await turnlog.list_sessions(include_all=True)).total == 0
    await client.store("../other").delete_owner("..")
    assert (await turnlog.store("../other").list_sessions(include_all=True)).total == len(ids) - 1


async def test_errors_equal_those_in_process(client, turnlog):
    await turnlog.append_turn("s", "user", "one", owner_id="ada", idempotency_key="k")
    for kind, call in [
        (NotFound, lambda api: api.get_session("none")),
        (NotFound, lambda api: api.store("none").status()),
        (NotFound, lambda api: api.delete_turn("s", "0" * 32)),
        (Forbidden, lambda api: api.context("s", owner_id="bob")),
        (Conflict, lambda api: api.append_turn("s", "user", "two", idempotency_key="k")),
        (Conflict, lambda api: api.create_session("user", "two", "s")),
        (Invalid, lambda api: api.append_turn("s", "robot", "two")),
        (Invalid, lambda api: api.delete_session("")),
        (Invalid, lambda api: api.append_turn("s", "user", "two", metadata=object())),
        (TooLarge, lambda api: api.append_turn("s", "user", "x" * 2**21)),
        (TooLarge, lambda api: api.append_turn("s", "user", "x" * 2**23)),
    ]:
        with pytest.raises(kind) as local:
            await call(turnlog)
        with pytest.raises(kind) as remote:
            await call(client)
        assert remote.value.problem() == local.value.problem()


async def test_the_callers_keys_keep_their_meaning(client):
    first = await client.append("s", [Turn("user", "a", idempotency_key="a")])
    second = await client.append("s", [Turn("user", "a", idempotency_key="a"), Turn("user", "b"), Turn("user", "b")])
    assert second.events[0] == first.events[0]
    await client.append_many([SessionTurn("user", "a", idempotency_key="a", session_id="s")])
    assert [turn.text for turn in (await client.get_session("s")).events] == ["a", "b", "b"]


async def test_a_wrong_key(connect):
    async with connect(api_key="wrong") as client:
        with pytest.raises(Unauthenticated):
            await client.status()


async def test_the_environment_names_the_server_and_no_proxy_is_used_for_loopback(deployment, http, monkeypatch):
    monkeypatch.setenv("TURNLOG_URL", deployment.url + "/")
    monkeypatch.setenv("TURNLOG_API_KEY", API_KEY + "\n")
    monkeypatch.setenv("all_proxy", "unusable://")  # httpx would refuse to start with it
    async with AsyncClient() as client, client.run("r", drop="after") as run:
        await run.append_turn("user", "hello")
        assert (await run.context()).shown_turns == 1
        assert API_KEY not in repr(client)


def test_bad_configuration_is_named(monkeypatch):
    monkeypatch.delenv("TURNLOG_URL", raising=False)
    monkeypatch.delenv("TURNLOG_API_KEY", raising=False)
    assert Client(api_key="k").url == "http://127.0.0.1:8420"
    with pytest.raises(Unauthenticated, match="TURNLOG_API_KEY"):
        Client()
    with pytest.raises(Unauthenticated, match="ASCII"):
        Client(api_key="a\nb")
    for url in ("localhost:8420", "ftp://localhost", "http://", "http://localhost:x", "http://a:b@localhost"):
        with pytest.raises(Invalid, match="TURNLOG_URL"):
            Client(url, "k")


async def test_a_subclass_of_str_is_text(client):
    class Text(str):
        pass

    assert (await client.append_turn(Text("s"), "user", Text("hello"))).event.text == "hello"
