import asyncio
import json
import signal
from collections import defaultdict
from contextlib import aclosing
from datetime import timedelta

import pytest

from tests.analytics.workload import churn, held
from tests.deployment import eventually, idle
from turnlog import ToolCall, Turn
from turnlog.errors import Conflict, Forbidden, Invalid, NotFound
from turnlog.processors.follower import Follower
from turnlog.service.supervision import alongside
from turnlog.wire.tail import OtherChange, TurnAdded, TurnGone, TurnsRemoved


async def read(turnlog, *arguments, **options):
    return [change async for change in turnlog.tail(*arguments, **options)]


def told(changes):
    """The changes to turns, in a word each."""
    words = {TurnAdded: lambda c: c.text, TurnGone: lambda c: "(gone)", TurnsRemoved: lambda c: f"({c.cause})"}
    return [words[type(change)](change) for change in changes if not isinstance(change, OtherChange)]


def mirrored(changes):
    streams, names = defaultdict(list), {}
    for change in changes:
        if isinstance(change, TurnAdded):
            streams[change.stream].append((change.event_id, change.text))
            names[change.stream] = change.session_id
        elif isinstance(change, TurnsRemoved):
            kept = [turn for turn in streams[change.stream] if change.event_ids and turn[0] not in change.event_ids]
            streams[change.stream] = kept
    return {names[stream]: turns for stream, turns in streams.items() if turns}


async def test_only_what_took_effect_is_told_and_no_erased_text(deployment, turnlog):
    once = Turn("user", "once", idempotency_key="k")
    await turnlog.append("s", [once], owner_id="ana")
    await turnlog.append("s", [once])
    await turnlog.append("s", [once, Turn("user", "new", actor_id="ben", metadata={"a": 1})], ack="log")
    with pytest.raises(Forbidden):
        await turnlog.append("s", [Turn("user", "refused")], owner_id="ben")
    call = ToolCall("c1", "search", "{}")
    await turnlog.append("s", [Turn("assistant", "calling", tool_calls=[call])], store_tools=True)
    secret = (await turnlog.append_turn("s", "user", "secret")).event

    early = await read(turnlog)
    assert told(early) == ["once", "new", "calling", "secret"]
    _, new, calling, _ = [change for change in early if isinstance(change, TurnAdded)]
    assert (new.store_id, new.session_id, new.owner_id, new.actor_id, new.seq) == ("default", "s", "ana", "ben", 2)
    assert (new.metadata, calling.tool_calls) == ({"a": 1}, [call])

    await turnlog.delete_turn("s", secret.event_id)
    assert told(await read(turnlog)) == ["once", "new", "calling", "(gone)", "(erased)"]
    (removed,) = [change for change in await read(turnlog, early[-1].position) if isinstance(change, TurnsRemoved)]
    assert (removed.stream, removed.event_ids) == (new.stream, [secret.event_id])

    await turnlog.replace("s", [Turn("user", "replaced")])
    await turnlog.delete_session("s")
    await turnlog.delete_session("s")
    await turnlog.append("s", [Turn("user", "I live in Lisbon.")], owner_id="ana")
    await idle(turnlog)
    await turnlog.delete_owner("ana")
    changes = await read(turnlog)
    assert told(changes)[5:] == ["(replaced)", "(gone)", "(deleted)", "(gone)", "(erased)"]
    assert "facts.extracted" in [change.name for change in changes if isinstance(change, OtherChange)]
    assert "Lisbon" not in repr(changes)
    await idle(turnlog)
    before = await read(turnlog)
    await deployment.replay()
    assert await read(turnlog) == before


async def test_an_expiry_is_announced_even_if_an_append_finds_it_first(deployment):
    turnlog = await deployment.start(worker=False)
    async with alongside(Follower(turnlog.pipeline).run()):  # and so no sweeper
        await turnlog.append("s", [Turn("user", "old")], ttl=timedelta(milliseconds=1))

        async def hidden():
            return told(await read(turnlog)) == ["(gone)"]

        await eventually(hidden)
        await asyncio.sleep(0.002)  # a commit's time is cut to the millisecond
        await turnlog.append("s", [Turn("user", "new")])
        assert told(await read(turnlog)) == ["(gone)", "(expired)", "new"]


async def test_a_mirror_agrees_with_the_store_wherever_it_stops_and_resumes(turnlog, monkeypatch):
    monkeypatch.setattr("turnlog.processors.tail.reading._BATCH_CHANGES", 20)
    await turnlog.append("s0", [Turn("assistant", str(number)) for number in range(300)])
    seen = []
    for seed in range(3):
        await churn(turnlog, seed, 40)
        seen += await read(turnlog, consumer="mirror")
        assert mirrored(seen) == await held(turnlog) != {}
    await idle(turnlog)
    whole = await read(turnlog)
    assert mirrored(whole) == await held(turnlog)

    def by_stream(changes):
        return sorted(((c.stream, type(c), getattr(c, "event_id", None)) for c in changes), key=lambda c: c[0])

    pieces, position = [], None
    while len(pieces) < len(whole):
        async with aclosing(turnlog.tail(position)) as changes:
            pieces += [await anext(changes) for _ in range(min(97, len(whole) - len(pieces)))]
        position = pieces[-1].position
    assert by_stream(pieces) == by_stream(whole)
    assert await read(turnlog, position) == []


async def test_a_consumer_that_stalls_holds_up_nothing_and_gets_no_text_erased_meanwhile(turnlog, monkeypatch):
    await turnlog.append("s", [Turn("assistant", text) for text in ("first", "second", "secret")])
    async with aclosing(turnlog.tail(consumer="slow", follow=True)) as changes:
        assert (await anext(changes)).text == "first"
        await turnlog.delete_last("s", 1)
        await idle(turnlog)
        monkeypatch.setattr("turnlog.processors.tail.consumer._FRESH_SECONDS", 0)
        assert told([await anext(changes) for _ in range(3)]) == ["second", "(gone)", "(erased)"]
    # Nothing was asked for after the last change, so it does not count as handled.
    assert told(await read(turnlog, consumer="slow")) == ["(erased)"]
    assert await read(turnlog, consumer="slow") == []
    assert len(await read(turnlog, "start", consumer="slow")) == 4


async def test_stores_names_and_positions_are_kept_apart(turnlog):
    other = turnlog.store("other")
    await other.put_store()
    await other.append_turn("s", "assistant", "theirs")
    await turnlog.append_turn("s", "assistant", "ours")
    assert told(await read(turnlog, consumer="c")) == ["ours"]
    assert told(await read(other, consumer="c")) == ["theirs"]
    assert sorted(told(await read(turnlog, consumer="c", all_stores=True))) == ["ours", "theirs"]
    assert await read(turnlog, "now") == []

    async with aclosing(turnlog.tail(consumer="twice")) as first:
        await anext(first)
        await turnlog.append_turn("s", "assistant", "more")
        await read(turnlog, consumer="twice")
        with pytest.raises(Conflict, match="Another process"):
            await anext(first)

    log = turnlog.pipeline.log.id[:12]
    for position, cause in (("x", "not a position"), ("0" * 12, "another log"), (f"{log}-0.9999", "past the end")):
        with pytest.raises(Invalid, match=cause):
            await read(turnlog, position)
    with pytest.raises(NotFound):
        await read(turnlog.store("misspelt"))


async def test_the_command_follows_and_resumes(deployment, turnlog):
    await turnlog.append_turn("s", "assistant", "one\nline")
    process = await deployment.spawn("tail", "--follow", "--consumer", "c")
    first = json.loads(await process.stdout.readline())
    assert (first["type"], first["sessionId"], first["text"]) == ("turn", "s", "one\nline")
    await turnlog.delete_last("s", 1)
    second = json.loads(await process.stdout.readline())
    assert (second["type"], second["eventIds"]) == ("turns.removed", [first["eventId"]])
    process.send_signal(signal.SIGTERM)
    assert await process.wait() == 0

    await turnlog.append_turn("s", "assistant", "later")
    code, out, err = await deployment.command("tail", "--consumer", "c")
    assert (code, [json.loads(line)["text"] for line in out.splitlines()]) == (0, ["later"]), err
