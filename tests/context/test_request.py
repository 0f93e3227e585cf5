"""The context request, end to end."""

import asyncio
import json
import random
from datetime import timedelta

import pytest

from tests.context import providers
from tests.deployment import eventually
from turnlog.errors import Forbidden, Invalid
from turnlog.projections.window import recent
from turnlog.wire.turns import ToolCall, Turn

# For what the log has no part in.
one_log = pytest.mark.parametrize("log_kind", ["postgres"])


def chat(count, start=0):
    return [Turn("assistant" if n % 2 else "user", f"turn {n}") for n in range(start, start + count)]


def said(context):
    return [message["content"] for message in context.messages]


def calling(*ids):
    return Turn("assistant", tool_calls=[ToolCall(call_id, "look_up", {"q": call_id}) for call_id in ids])


def answering(call_id):
    return Turn("tool", f"found {call_id}", tool_call_id=call_id)


async def test_a_context_over_http(http):
    empty = await http.post("/sessions/s/context", json={})
    assert (empty.status_code, empty.json()) == (
        200,
        {"messages": [], "briefing": None, "summary": None, "memories": []}
        | {"shownTurns": 0, "omittedTurns": 0, "tokens": 0, "truncated": False},
    )
    turns = [{"role": "SYSTEM", "content": "Be brief."}, {"role": "User", "content": [{"text": "Hello"}]}]
    await http.post("/sessions/s/events", json={"events": turns})
    openai = (await http.post("/sessions/s/context")).json()
    assert openai["messages"] == [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello"}]
    anthropic = (await http.post("/sessions/s/context", json={"format": "anthropic"})).json()
    assert (anthropic["system"], anthropic["messages"]) == ("Be brief.", [{"role": "user", "content": "Hello"}])
    text = (await http.post("/sessions/s/context", json={"format": "text"})).json()
    assert text["text"] == "System: Be brief.\nUser: Hello"


@one_log
async def test_bad_options_are_refused_by_name_and_an_empty_window_is_the_default(http, turnlog):
    bad = {
        "window": [0, 501, -1, 1.5, "ten", True, []],
        "maxTokens": [0, "many"],
        "format": ["xml"],
        "recallLimit": [0],
        "asOf": ["yesterday", "", "0123456789ab-0.1"],
        "after": ["soon", "0123456789ab-0.1"],
        "ownerID": ["misspelt"],
    }
    for field, values in bad.items():
        for value in values:
            reply = await http.post("/sessions/s/context", json={field: value})
            assert (reply.status_code, field in reply.json()["detail"]) == (400, True), (field, value)
    await turnlog.append("s", chat(2) * 35 + chat(1) * 20)
    for window in (None, ""):
        assert (await http.post("/sessions/s/context", json={"window": window})).json()["shownTurns"] == 80


async def test_a_window_hides_turns_and_erases_none(turnlog):
    turns = chat(30)
    for number, turn in enumerate(turns):
        turn.created_at = f"2026-01-01T00:00:{59 - number // 2}Z"
    await turnlog.append("s", turns)
    context = await turnlog.context("s", window=5)
    assert said(context) == [f"turn {n}" for n in range(20, 30)]
    assert (context.shown_turns, context.omitted_turns) == (10, 20)
    assert len((await turnlog.get_session("s")).events) == 30


@one_log
async def test_windows_of_irregular_sessions_read_at_once_match_a_plain_model(turnlog):
    chance = random.Random(7)
    sessions = {}
    for name in map(str, range(40)):
        weights = [chance.random(), chance.random(), 0.1]
        roles = chance.choices(["user", "assistant", "system"], weights, k=chance.randint(1, 30))
        turns = [Turn(role, f"{name}/{n}" + "x" * chance.choice([0] * 30 + [20_000])) for n, role in enumerate(roles)]
        events = (await turnlog.append(name, turns)).events
        erased = chance.randrange(len(turns))
        await turnlog.delete_turn(name, events[erased].event_id)
        sessions[name] = turns[:erased] + turns[erased + 1 :]

    async def check(name, window):
        turns = sessions.get(name, [])
        questions = [n for n, turn in enumerate(turns) if turn.role == "user"]
        start = questions[-window] if len(questions) >= window else 0
        system = [n for n, turn in enumerate(turns) if turn.role == "system"][-1:]
        expected = [turn.content for n, turn in enumerate(turns) if n >= start or n in system]
        for as_of in (None, "9999-12-31"):
            context = await turnlog.context(name, window=window, as_of=as_of)
            assert (said(context), context.omitted_turns) == (expected, len(turns) - len(expected))

    await asyncio.gather(*(check(name, window) for name in [*sessions, "new"] for window in (1, 2, 3, 7, 50)))


@one_log
async def test_at_every_window_a_call_and_its_results_stay_together(turnlog):
    for n in range(4):
        turns = [Turn("user", f"q{n}"), calling("a", "b"), answering("b"), answering("a"), Turn("assistant", "done")]
        await turnlog.append("s", turns, store_tools=True)
    for window in range(1, 6):
        for name in ("openai", "anthropic", "text"):
            context = await turnlog.context("s", window=window, format=name)
            providers.check(context, name)
            assert context.messages[0]["role"] == "user"
            assert (context.shown_turns, context.omitted_turns) == (5 * min(window, 4), 5 * max(4 - window, 0))


async def test_another_writers_turn_between_a_call_and_its_result(turnlog):
    for turn in (Turn("user", "q"), calling("a"), Turn("user", "hello?"), answering("a"), calling("open")):
        await turnlog.append("s", [turn], store_tools=True)
    context = await turnlog.context("s")
    assert (said(context), context.omitted_turns) == (["q", None, "found a", "hello?"], 1)
    assert said(await turnlog.context("s", window=1)) == ["hello?"]


@one_log
async def test_the_cost_follows_the_window_and_not_the_session(deployment, turnlog):
    await turnlog.append("s", chat(2))
    await deployment.sql(f'ANALYZE "{deployment.name}".turns')
    await deployment.sql(
        f"""INSERT INTO "{deployment.name}".turns
            (stream, seq, log_offset, recorded_at, created_at, event_id, role, text)
        SELECT stream, seq + 2 * n, log_offset, recorded_at, created_at, event_id, role, text
        FROM "{deployment.name}".turns, generate_series(1, 50000) AS n"""
    )
    (stream,) = (await deployment.sql(f'SELECT stream FROM "{deployment.name}".sessions'))[0]
    for statement in (recent._GUESS, recent._SEARCH):
        plan = await turnlog.pipeline.db.fetchval(
            f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {statement}", [stream], [10]
        )
        top = json.loads(plan)[0]["Plan"]
        assert top["Shared Hit Blocks"] + top["Shared Read Blocks"] < 100


@one_log
async def test_an_endless_interaction_is_read_up_to_the_limits(turnlog):
    for _ in range(6):
        await turnlog.append("many", [Turn("assistant", "tick")] * 1000)
        await turnlog.append("large", [Turn("assistant", "x" * 2**20)] * 3)
    many, large = await turnlog.context("many", include_summary=False), await turnlog.context("large")
    assert (many.shown_turns, many.omitted_turns) == (5000, 1000)
    assert (large.shown_turns, large.omitted_turns) == (16, 2)


@one_log
async def test_the_sessions_max_messages_keeps_the_last_system_message(turnlog):
    await turnlog.append("s", [Turn("system", "rule"), *chat(9)], max_messages=4)
    assert said(await turnlog.context("s")) == ["rule", "turn 6", "turn 7", "turn 8"]
    assert said(await turnlog.context("s", max_messages=2)) == ["rule", "turn 8"]


@one_log
async def test_a_budget_holds(turnlog):
    await turnlog.append("s", [*chat(10), Turn("user", "why " * 5000)])
    context = await turnlog.context("s", max_tokens=100)
    assert (context.truncated, context.shown_turns, context.omitted_turns) == (True, 1, 10)
    assert providers.recount(context) == context.tokens <= 100


@one_log
async def test_the_owner_is_checked_unless_the_caller_says_not_to(turnlog):
    await turnlog.append("ada's", chat(2), owner_id="ada")
    await turnlog.append("nobody's", chat(2))
    for session in ("ada's", "nobody's"):
        for as_of in (None, "9999-01-01"):
            with pytest.raises(Forbidden):
                await turnlog.context(session, owner_id="bo", as_of=as_of)
    assert (await turnlog.context("ada's", owner_id="ada")).shown_turns == 2
    assert (await turnlog.context("ada's", owner_id="bo", verify_owner=False)).shown_turns == 2
    assert (await turnlog.context("new", owner_id="bo")).shown_turns == 0


@one_log
async def test_an_expired_or_deleted_session_is_empty_and_free_for_another_owner(turnlog):
    await turnlog.append("expired", chat(2), owner_id="ada", ttl=timedelta(milliseconds=50))
    await turnlog.append("deleted", chat(2), owner_id="ada")
    await turnlog.delete_session("deleted")

    async def has_expired():
        return not (await turnlog.context("expired")).messages

    await eventually(has_expired)
    for session in ("expired", "deleted"):
        context = await turnlog.context(session, owner_id="bo")
        assert (context.messages, context.omitted_turns) == ([], 0)


async def test_after_waits_for_a_write_that_was_only_logged(deployment):
    async with deployment.open():
        turnlog = await deployment.start(worker=False)
        await turnlog.context("s")
    position = (await turnlog.append("s", chat(2), ack="log")).position
    waiting = asyncio.create_task(turnlog.context("s", after=position))
    assert (await turnlog.context("s")).shown_turns == 0
    await deployment.start()
    assert (await waiting).shown_turns == 2


async def test_as_of_shows_the_surviving_turns_of_that_moment(deployment, turnlog):
    first = await turnlog.append("s", [Turn("system", "old rule"), *chat(4)])
    await asyncio.sleep(0.002)  # `recordedAt` is in milliseconds
    await turnlog.append("s", [Turn("system", "new rule"), *chat(4, start=4)])
    await turnlog.delete_turn("s", first.events[2].event_id)
    await deployment.assert_survives_replay(turnlog)
    for as_of in (first.position, first.events[0].system_timestamp.isoformat()):
        assert said(await turnlog.context("s", as_of=as_of)) == ["old rule", "turn 0", "turn 2", "turn 3"]
        narrow = await turnlog.context("s", as_of=as_of, window=1)
        assert (said(narrow), narrow.omitted_turns) == (["old rule", "turn 2", "turn 3"], 1)
    assert said(await turnlog.context("s", as_of="0001-01-01T00:00:00+05:00")) == []


@one_log
async def test_as_of_refuses_a_position_that_says_nothing_of_the_session(turnlog):
    positions = {(await turnlog.append(str(n), chat(1))).position.split(".")[0]: str(n) for n in range(8)}
    (elsewhere, _), (_, session) = positions.items()
    with pytest.raises(Invalid, match="another session"):
        await turnlog.context(session, as_of=f"{elsewhere}.1")


@one_log
async def test_the_command_prints_a_transcript_or_json(deployment, turnlog):
    position = (await turnlog.append("s", [Turn("user", "one\x1b[2J\ntwo")])).position
    await turnlog.append("s", chat(2))
    code, out, err = await deployment.command("context", "s", "--as-of", position)
    assert (code, out) == (0, "User: one\ufffd[2J\n  two\n"), err
    _, out, _ = await deployment.command("context", "s", "--format", "openai", "--window", 1)
    assert json.loads(out)["omittedTurns"] == 1
