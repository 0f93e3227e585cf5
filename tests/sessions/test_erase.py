import asyncio
from datetime import timedelta

import pytest

from tests.deployment import eventually, idle
from tests.sessions.test_append import texts
from turnlog import Turn
from turnlog.errors import Conflict, Forbidden, NotFound


def chat(count, start=0):
    return [Turn(("user", "assistant")[n % 2], f"Parcel {n} went to Ghent.") for n in range(start, start + count)]


async def log_holds(turnlog, marker):
    """Whether a body that has not been erased holds the marker."""
    await idle(turnlog)
    log, bodies = turnlog.pipeline.log, {}
    if log.kind == "postgres":
        return bool(await turnlog.pipeline.db.fetch("SELECT FROM turnlog_log.events WHERE bodies ~ $1", marker))
    async with log.reader() as reader:
        await reader.seek(dict.fromkeys(range(log.partitions), 0))
        while fetched := await reader._consumer.getmany(timeout_ms=500):
            bodies |= {record.key: record.value for records in fetched.values() for record in records}
    return any(marker.encode() in body for body in bodies.values() if body)


async def test_an_erased_turn_leaves_the_session_and_the_log(turnlog, deployment):
    first, second = (await turnlog.append("s", [Turn("user", "secret-1", actor_id="ada"), Turn("user", "kept")])).events
    assert await log_holds(turnlog, "secret-1")
    await turnlog.delete_turn("s", first.event_id)
    with pytest.raises(NotFound, match="event"):
        await turnlog.delete_turn("s", first.event_id)
    assert not await log_holds(turnlog, "secret-1")

    await deployment.assert_survives_replay(turnlog)
    session = await turnlog.get_session("s")
    assert (session.owner_id, session.events) == ("ada", [second])


async def test_a_turn_is_not_found_through_another_session(turnlog):
    event = (await turnlog.append_turn("s", "user", "here")).event
    await turnlog.append_turn("t", "user", "there")
    for attempt in (turnlog.get_turn, turnlog.delete_turn):
        with pytest.raises(NotFound):
            await attempt("t", event.event_id)
    assert await texts(turnlog, "s") == ["here"]


async def test_refused_and_repeated_turns_leave_the_log(turnlog):
    await turnlog.append_turn("s", "user", "first", owner_id="ada", idempotency_key="k")
    with pytest.raises(Forbidden):
        await turnlog.append_turn("s", "user", "secret-owner", owner_id="bob")
    with pytest.raises(Conflict):
        await turnlog.append_turn("s", "user", "secret-key", idempotency_key="k")
    await turnlog.append("s", [Turn("user", "secret-part", idempotency_key="k"), Turn("user", "new")], ack="log")
    assert not await log_holds(turnlog, "secret-")
    assert await texts(turnlog, "s") == ["first", "new"]


async def test_deleting_the_last_turns_keeps_ids_owner_and_an_earlier_summary(turnlog, deployment):
    events = (await turnlog.append("s", chat(80), owner_id="ada")).events
    await idle(turnlog)
    summary = (await turnlog.get_session("s")).summary
    assert (summary.summarized_events, summary.summarized_up_to_event_id) == (30, events[29].event_id)

    await turnlog.delete_last("s", 50)
    session = await turnlog.get_session("s", include_summarised_events=True)
    assert (session.events, session.summary) == (events[:30], summary)

    await turnlog.delete_last("s", 1)
    assert (await turnlog.get_session("s")).summary is None

    await turnlog.delete_last("s", 1000)
    await deployment.assert_survives_replay(turnlog)
    session = await turnlog.get_session("s")
    assert (session.owner_id, session.events) == ("ada", [])


async def test_replacing_keeps_the_owner_and_takes_one_key(turnlog, deployment):
    await turnlog.append_turn("s", "user", "secret-old", owner_id="ada")
    turns = [Turn("user", "new", actor_id="bob"), Turn("assistant", "newer")]
    first = await turnlog.replace("s", turns, idempotency_key="k")
    await turnlog.append_turn("s", "user", "later")
    assert (await turnlog.replace("s", turns, idempotency_key="k")).events == first.events
    with pytest.raises(Conflict):
        await turnlog.replace("s", turns[:1], idempotency_key="k")
    with pytest.raises(Forbidden):
        await turnlog.replace("s", [], owner_id="bob")

    assert not await log_holds(turnlog, "secret-old")
    await deployment.assert_survives_replay(turnlog)
    assert await texts(turnlog, "s") == ["new", "newer", "later"]
    assert (await turnlog.get_session("s")).owner_id == "ada"


async def test_erasing_an_owner_spares_the_others(turnlog):
    for n in range(6):
        await turnlog.append(f"s{n}", chat(2), owner_id=("secret-ada", "bob")[n % 2])
    await turnlog.delete_last("s0", 1)
    await turnlog.append_turn("late", "user", "not folded yet", owner_id="secret-ada", ack="log")
    await turnlog.delete_owner("secret-ada")
    page = await turnlog.list_sessions(include_all=True, sort_by="sessionId")
    assert [row.session_id for row in page.items] == ["s1", "s3", "s5"]
    assert not await log_holds(turnlog, "secret-ada")


async def test_a_ttl_slides_and_then_the_session_is_swept(turnlog, deployment):
    await turnlog.append_turn("s", "user", "secret-1", ttl=timedelta(hours=1))
    await turnlog.append_turn("s", "user", "secret-2")
    deadlines = await turnlog.pipeline.db.fetchrow(
        "SELECT expires_at - updated_at, updated_at > created_at FROM turnlog.sessions"
    )
    assert tuple(deadlines) == (timedelta(hours=1), True)

    await turnlog.append_turn("s", "user", "secret-3", ttl=timedelta(milliseconds=1))
    await asyncio.sleep(0.01)
    with pytest.raises(NotFound):
        await turnlog.get_session("s")

    async def swept():
        return not await log_holds(turnlog, "secret-")

    await eventually(swept)
    await deployment.assert_survives_replay(turnlog)


async def test_an_append_after_expiry_starts_afresh(turnlog):
    await turnlog.append_turn("s", "user", "old", owner_id="ada", ttl=timedelta(milliseconds=1))
    await asyncio.sleep(0.01)
    await turnlog.append_turn("s", "user", "new", owner_id="bob")
    await idle(turnlog)
    session = await turnlog.get_session("s")
    assert (session.owner_id, [event.text for event in session.events]) == ("bob", ["new"])
