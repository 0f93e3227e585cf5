import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from turnlog import SessionTurn, ToolCall, Turn
from turnlog.errors import Conflict, Forbidden, NotFound


async def texts(turnlog, session_id):
    return [event.text for event in (await turnlog.get_session(session_id, True)).events]


async def test_an_append_is_read_back_as_it_was_acknowledged(turnlog):
    said = datetime(2024, 5, 1, 12, tzinfo=UTC)
    picture = [{"text": "look"}, {"type": "image_url", "image_url": {"url": "data:,"}}]
    turns = [
        Turn("User", "hello", actor_id="ada", created_at=said, metadata={"b": 1, "a": [2**70]}),
        {"role": "ASSISTANT", "content": picture, "actorId": "bot"},
    ]
    appended = await turnlog.append("s", turns)
    session = await turnlog.get_session("s")
    assert session.events == appended.events
    assert session.owner_id == "ada"
    first, second = session.events
    assert (first.role, first.content, first.created_at) == ("USER", [{"text": "hello"}], said)
    assert first.metadata == {"b": 1, "a": [2**70]}
    assert second.content == picture
    assert (await turnlog.get_turn("s", second.event_id)).event == second


async def test_order_is_append_order_whatever_the_clock_says(turnlog):
    noon = datetime(2024, 5, 1, 12, tzinfo=UTC)
    for n in range(50):
        await turnlog.append_turn("s", "user", str(n), created_at=noon - timedelta(minutes=n // 10))
    assert await texts(turnlog, "s") == [str(n) for n in range(50)]


async def test_concurrent_appends_keep_their_turns_together(turnlog):
    await asyncio.gather(*(turnlog.append("s", [Turn("user", f"{n}"), Turn("assistant", f"{n}")]) for n in range(30)))
    stored = await texts(turnlog, "s")
    assert stored[::2] == stored[1::2]
    assert sorted(map(int, stored[::2])) == list(range(30))


async def test_a_key_stores_once_and_holds_after_erasure(turnlog):
    replies = await asyncio.gather(*(turnlog.append_turn("s", "user", "once", idempotency_key="k") for _ in range(5)))
    (first_id,) = {reply.event.event_id for reply in replies}
    with pytest.raises(Conflict, match="idempotencyKey"):
        await turnlog.append_turn("s", "user", "other", idempotency_key="k")
    assert await texts(turnlog, "s") == ["once"]
    assert (await turnlog.append_turn("t", "user", "other", idempotency_key="k")).event.event_id != first_id

    await turnlog.delete_session("s", forget=True)
    assert (await turnlog.append_turn("s", "user", "other", idempotency_key="k")).event.event_id == first_id
    with pytest.raises(NotFound):
        await turnlog.get_session("s")


async def test_a_list_with_some_repeats_adds_the_rest_or_nothing(turnlog):
    a, b, c = (Turn("user", text, idempotency_key=text) for text in "abc")
    first = await turnlog.append("s", [a])
    with pytest.raises(Conflict):
        await turnlog.append("s", [b, Turn("user", "changed", idempotency_key="a")])
    assert await texts(turnlog, "s") == ["a"]

    second = await turnlog.append("s", [a, b, Turn("user", "free"), b, c])
    assert [event.text for event in second.events] == ["a", "b", "free", "b", "c"]
    assert second.events[0] == first.events[0]
    assert await texts(turnlog, "s") == ["a", "b", "free", "c"]


async def test_one_key_may_stand_for_a_whole_list(turnlog):
    turns = [Turn("user", "q"), Turn("assistant", "a")]
    first = await turnlog.append("s", turns, idempotency_key="k")
    assert (await turnlog.append("s", turns, idempotency_key="k")).events == first.events
    with pytest.raises(Conflict):
        await turnlog.append("s", [*turns, Turn("user", "more")], idempotency_key="k")
    assert await texts(turnlog, "s") == ["q", "a"]


async def test_an_unacknowledged_overlap_loses_nothing(turnlog):
    a, b = (Turn("user", text, idempotency_key=text) for text in "ab")
    await turnlog.append("s", [a], ack="log")
    await turnlog.append("s", [a, b], ack="log")
    await turnlog.pipeline.catch_up()
    assert await texts(turnlog, "s") == ["a", "b"]


async def test_only_an_explicit_owner_is_checked(turnlog):
    await turnlog.append_turn("s", "user", "mine", owner_id="ada")
    await turnlog.append_turn("s", "user", "a guest", actor_id="bob")
    with pytest.raises(Forbidden):
        await turnlog.append_turn("s", "user", "not mine", owner_id="bob")
    assert await texts(turnlog, "s") == ["mine", "a guest"]

    await turnlog.delete_session("s")
    await turnlog.append_turn("s", "user", "now mine", owner_id="bob")
    assert (await turnlog.get_session("s")).owner_id == "bob"


async def test_many_sessions_are_refused_one_by_one(turnlog):
    await turnlog.append_turn("taken", "user", "first", owner_id="ada")
    turns = [SessionTurn("user", f"{n}", session_id=s, owner_id="bob") for n, s in enumerate(["a", "taken", "b", "a"])]
    reply = await turnlog.append_many(turns)
    assert [event.text for event in reply.events] == ["0", "2", "3"]
    assert [(error.session_id, error.status) for error in reply.errors] == [("taken", 403)]
    assert await texts(turnlog, "a") == ["0", "3"]
    assert await texts(turnlog, "taken") == ["first"]


async def test_tool_turns_are_stored_only_on_request(turnlog):
    call = ToolCall("c1", "track", {"parcel": 7})
    turns = [
        Turn("user", "where?"),
        Turn("assistant", tool_calls=[call]),
        Turn("tool", "Ghent", tool_call_id="c1"),
        Turn("assistant", "Once more.", tool_calls=[call]),
    ]
    without = await turnlog.append("plain", turns)
    assert [(event.text, event.tool_calls) for event in without.events] == [("where?", None), ("Once more.", None)]
    assert (await turnlog.append_turn("plain", "tool", "Ghent")).event is None

    await turnlog.append("tools", turns, store_tools=True)
    stored = (await turnlog.get_session("tools")).events
    assert (stored[1].tool_calls, stored[2].tool_call_id) == ([call], "c1")


async def test_what_postgres_cannot_store_becomes_a_replacement_character(turnlog):
    turns = [Turn("user", "a\0b\ud83d", metadata={"k\0": "\udc00"}), Turn("user", "\\u0000 \U0001f600")]
    await turnlog.append("s", turns)
    first, second = (await turnlog.get_session("s")).events
    assert (first.text, first.metadata) == ("a\ufffdb\ufffd", {"k\ufffd": "\ufffd"})
    assert second.text == "\\u0000 \U0001f600"


async def test_another_instance_reads_what_was_written(turnlog, deployment):
    other = await deployment.start(worker=False)
    for n in range(10):
        await (other, turnlog)[n % 2].append_turn("s", "user", str(n))
        assert (await texts((turnlog, other)[n % 2], "s"))[-1] == str(n)
