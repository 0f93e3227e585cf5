import socket
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import pytest

from turnlog import Client, SessionTurn, Turn
from turnlog.errors import NotFound, Overloaded, TurnlogError, Unavailable
from turnlog.wire.memories import NewMemory

pytestmark = pytest.mark.usefixtures("pauses")


@pytest.fixture
async def client(connect, network):
    async with connect(network) as client:
        yield client


async def texts(turnlog, session_id="s"):
    return [turn.text for turn in (await turnlog.get_session(session_id)).events]


async def test_a_write_whose_answer_is_lost_leaves_one_copy(client, network, turnlog):
    for write, expected in [
        (lambda: client.append_turn("s", "user", "a"), "a"),
        (lambda: client.append("s", [Turn("user", "b"), Turn("user", "b")]), "abb"),
        (lambda: client.append("s", [Turn("user", "c", idempotency_key="c"), Turn("user", "d")]), "abbcd"),
        (lambda: client.append_many([SessionTurn("user", "e", session_id="s")]), "abbcde"),
        (lambda: client.replace("s", [Turn("user", "f")]), "f"),
    ]:
        network.faults = ["lose", "lose"]
        await write()
        assert await texts(turnlog) == list(expected)

    network.faults = ["lose"]
    created = await client.create_session("user", "new")
    assert await texts(turnlog, created.event.session_id) == ["new"]
    assert (await turnlog.list_sessions(include_all=True)).total == 2

    network.faults = ["lose"]
    await client.delete_turn(created.event.session_id, created.event.event_id)
    assert await texts(turnlog, created.event.session_id) == []


async def test_what_is_not_safe_to_repeat_is_sent_again_only_if_nothing_was_done(client, network, turnlog):
    await turnlog.append("s", [Turn("user", text) for text in "abcd"])
    network.faults = ["lose"]
    with pytest.raises(Unavailable, match="outcome is unknown"):
        await client.delete_last("s", 1)
    network.faults = [httpx.Response(504)]
    with pytest.raises(Unavailable, match="outcome is unknown"):
        await client.delete_last("s", 1)
    assert await texts(turnlog) == list("abc")

    network.faults = ["refuse", httpx.Response(429)]
    await client.delete_last("s", 1)
    assert await texts(turnlog) == list("ab")

    network.faults = ["lose"]
    with pytest.raises(Unavailable):
        await client.create_key("read")
    assert len((await turnlog.list_keys()).items) == 1


async def test_retries_are_bounded_and_the_error_has_the_key_to_go_on_with(client, network, turnlog, pauses):
    network.faults = ["lose"] + [httpx.Response(429)] * 4
    with pytest.raises(Unavailable, match="outcome is unknown") as failure:
        await client.append_turn("s", "user", "a")
    assert len(network.requests) == 5
    assert pauses == sorted(pauses)
    await client.append_turn("s", "user", "a", idempotency_key=failure.value.extra["idempotencyKey"])
    assert await texts(turnlog) == ["a"]


async def test_reads_are_retried(client, network):
    for read in (client.status, client.get_store, client.list_keys, lambda: client.context("s")):
        network.faults = ["lose"]
        assert await read() is not None
    assert len(network.requests) == 8


async def test_retry_after(client, network, pauses):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=29), usegmt=True)
    network.faults = [httpx.Response(503, headers={"retry-after": after}) for after in ("7", soon, "nonsense")]
    await client.status()
    assert pauses[0] == 7
    assert pauses[2] < 2 < pauses[1] <= 29

    network.faults = [httpx.Response(429, headers={"retry-after": "3600"})]
    with pytest.raises(Overloaded):
        await client.status()
    assert len(pauses) == 3


async def test_another_servers_answer_is_no_empty_session_and_no_success(client, network, pauses):
    for answer in (httpx.Response(404, text="<html>"), httpx.Response(200, text="<html>"), httpx.Response(302)):
        network.faults = [answer] * 2
        for call in (client.get_session, client.delete_session):
            with pytest.raises(TurnlogError, match="Check the URL") as failure:
                await call("s")
            assert not isinstance(failure.value, NotFound)
    assert pauses == []


def test_a_server_that_is_down_or_silent():
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        with Client(f"http://127.0.0.1:{server.getsockname()[1]}", "key", retries=1, timeout=0.2) as client:
            with pytest.raises(Unavailable, match="Cannot connect") as failure:
                client.delete_last("s", 1)
            assert "unknown" not in failure.value.detail
            server.listen()
            with pytest.raises(Unavailable, match=r"No answer.*outcome is unknown"):
                client.delete_last("s", 1)


async def test_a_write_to_memories_whose_answer_is_lost_is_done_once(client, network, turnlog):
    network.faults = ["lose"]
    (memory_id,) = (await client.create_memories([NewMemory("tea", owner_id="ada")])).created
    (memory,) = (await turnlog.search_memories()).items
    assert memory.memory_id == memory_id

    network.faults = ["lose"]
    assert (await client.update_memory(memory_id, "coffee", expected_revision=memory.revision)).text == "coffee"
    network.faults = ["lose"]
    assert (await client.upsert_memory("a/..", "milk", owner_id="ada")).created
