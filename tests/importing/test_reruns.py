"""An import doubles nothing and loses nothing, however it is repeated."""

import json
import random

import pytest

from tests.deployment import eventually
from tests.importing.support import exported, imported, lines, saved, texts, turn
from turnlog.errors import Invalid, Unavailable
from turnlog.service.importing import writer

one_log = pytest.mark.parametrize("log_kind", ["postgres"])
CALL = [
    turn("Where?"),
    turn(None, role="assistant", toolCalls=[{"id": "c", "name": "track"}]),
    turn("Ghent", role="tool", toolCallId="c"),
    turn("In Ghent.", role="assistant"),
]


def saying(*contents, **fields):
    return lines(*(turn(content, **fields) for content in contents))


@pytest.mark.parametrize("fields", [{}, {"createdAt": "2024-03-25T14:30:00Z"}])
async def test_a_grown_and_respelled_file_adds_only_its_new_turns(turnlog, tmp_path, fields):
    await imported(turnlog, tmp_path, saying("ok", "ok", "a\nb", **fields))
    time = "25/03/2024 14:30" if fields else ""
    table = "Session ID;Speaker;Text;Time\r\n" + "".join(
        f's;Human;"{text}";{time}\r\n' for text in ("ok", "ok", "a\r\nb", "ok")
    )
    report = await imported(turnlog, tmp_path, table, "again.csv")
    assert (report.imported, report.repeated) == (1, 3)
    assert await texts(turnlog) == ["ok", "ok", "a\nb", "ok"]


async def test_another_file_that_opens_alike_is_stored_whole_and_once(turnlog, tmp_path):
    files = [["hi", "hello", "a"], ["hi", "hello", "b", "x"], ["hi", "hello", "b", "y"], ["c", "hi"]]
    for contents in files:
        report = await imported(turnlog, tmp_path, saying(*contents))
        assert (report.imported, report.repeated) == (len(contents), 0)
    everything = [content for contents in files for content in contents]
    assert await texts(turnlog) == everything

    await turnlog.delete_turn("s", (await exported(turnlog))[2]["eventId"])
    for contents in files:
        assert (await imported(turnlog, tmp_path, saying(*contents))).imported == 0
    await imported(turnlog, tmp_path, saying(*files[1], "z"))
    assert await texts(turnlog) == [*everything[:2], *everything[3:], "z"]


@one_log
async def test_a_file_that_grows_after_live_turns_is_still_the_same_file(turnlog, tmp_path):
    await imported(turnlog, tmp_path, saying("a", "b"))
    await turnlog.append_turn(session_id="s", role="user", content="live")
    await imported(turnlog, tmp_path, saying("a", "b", "c"))
    assert await texts(turnlog) == ["a", "b", "live", "c"]


@one_log
async def test_exports_of_overlapping_periods_share_their_turns(turnlog, tmp_path):
    days = [turn("ok", createdAt=f"2024-01-0{day}T00:00:00Z") for day in (1, 2, 2, 3, 1, 4)]
    await imported(turnlog, tmp_path, lines(*days[:4]))
    await imported(turnlog, tmp_path, lines(*days[1:]))
    assert [line["createdAt"] for line in await exported(turnlog)] == [day["createdAt"] for day in days]


@one_log
async def test_a_rerun_brings_back_nothing_erased_unless_told_to(turnlog, tmp_path):
    await imported(turnlog, tmp_path, saying("a", ownerId="ann"))
    await turnlog.delete_owner("ann")
    assert (await imported(turnlog, tmp_path, saying("a", ownerId="ann"))).repeated == 1
    assert await texts(turnlog) == []
    for _ in range(2):
        await imported(turnlog, tmp_path, saying("a", ownerId="ann"), as_new="restored")
    assert await texts(turnlog) == ["a"]


async def test_turns_before_a_bad_line_are_stored_and_a_rerun_finishes(turnlog, tmp_path):
    with pytest.raises(Invalid, match="Line 3"):
        await imported(turnlog, tmp_path, saying("a", "b") + "{\n" + saying("d"))
    assert await texts(turnlog) == ["a", "b"]
    await imported(turnlog, tmp_path, saying(*"abcd"))
    assert await texts(turnlog) == list("abcd")


async def test_another_owners_turns_are_refused_and_other_sessions_go_on(turnlog, tmp_path):
    await imported(turnlog, tmp_path, saying("hi", ownerId="ann"))
    report = await imported(turnlog, tmp_path, lines(turn("hi", ownerId="bob"), turn("secret"), turn("x", "other")))
    assert (report.imported, report.refused, report.first_refusals[0][:2]) == (1, 2, ("s", 1))
    assert await texts(turnlog) == ["hi"]


@one_log
async def test_a_key_of_the_users_own_is_not_passed_over_for_other_content(turnlog, tmp_path):
    await imported(turnlog, tmp_path, saying("a", idempotencyKey="1"))
    assert (await imported(turnlog, tmp_path, saying("a", idempotencyKey="1"))).repeated == 1
    report = await imported(turnlog, tmp_path, saying("b", idempotencyKey="1"))
    assert (report.imported, report.repeated, report.refused) == (0, 0, 1)


@one_log
async def test_the_owner_is_never_the_assistant_and_need_not_come_first(turnlog, tmp_path, monkeypatch):
    monkeypatch.setattr("turnlog.producers.importers.source.BLOCK_TURNS", 1)
    monkeypatch.setattr(writer, "_WAVE_TURNS", 6)
    monkeypatch.setattr(writer, "_SHORT_APPEND", 1)
    greetings = [turn("Hello", session, "assistant", actorId="bot") for session in "ab"]
    filler = [turn("x", "filler")] * 10
    users = [turn("Hi", "a", ownerId="ann"), turn("Hi", "b", actorId="bob"), turn("Bye", "c", "ai", actorId="bot")]
    await imported(turnlog, tmp_path, lines(*greetings, *filler, *users))
    owners = {line["sessionId"]: line["ownerId"] for line in await exported(turnlog)}
    assert owners == {"a": "ann", "b": "bob", "c": None, "filler": None}


@one_log
@pytest.mark.parametrize(("store_tools", "kept"), [(True, ["", "Ghent"]), (False, [])])
async def test_tool_turns_are_stored_or_counted(turnlog, tmp_path, store_tools, kept):
    report = await imported(turnlog, tmp_path, lines(*CALL), store_tools=store_tools)
    assert await texts(turnlog) == ["Where?", *kept, "In Ghent."]
    assert report.left_out == 2 - len(kept)


async def test_random_files_stopped_anywhere_end_up_stored_once_and_in_order(turnlog, tmp_path, monkeypatch):
    monkeypatch.setattr("turnlog.producers.importers.source.BLOCK_TURNS", 7)
    monkeypatch.setattr(writer, "_WAVE_TURNS", 10)
    monkeypatch.setattr(writer, "_SHORT_APPEND", 1)
    write, chance = turnlog.pipeline.write, random.Random(1)

    async def losing_answers(event):
        answer = await write(event)
        if chance.random() < 0.05:
            raise Unavailable("The answer was lost.")
        return answer

    monkeypatch.setattr(turnlog.pipeline, "write", losing_answers)
    for seed in range(3):
        rng, sessions = random.Random(seed), [f"{seed}-{number}" for number in range(4)]
        times = [None, *(f"2024-01-0{day}T00:00:00Z" for day in range(1, 2 * seed))]
        turns = [turn(rng.choice("ab"), rng.choice(sessions), createdAt=rng.choice(times)) for _ in range(150)]
        for end in (*rng.sample(range(150), 4), 150):
            await imported(turnlog, tmp_path, lines(*turns[:end]))
        for session in sessions:
            assert await texts(turnlog, session) == [t["content"] for t in turns if t["sessionId"] == session]


async def test_the_command_can_be_killed_and_run_again(deployment, turnlog, tmp_path):
    turns = [turn(str(number // 6), f"s{number % 3}") for number in range(30_000)]
    path = saved(tmp_path, lines(*turns))

    async def has_begun():
        return (await turnlog.list_sessions(include_all=True)).total

    process = await deployment.spawn("import", path)
    await eventually(has_begun)
    process.kill()
    code, out, err = await deployment.command("import", path)
    assert (code, "Skipped" in out) == (0, True), err
    assert await texts(turnlog, "s1") == [t["content"] for t in turns[1::3]]
    assert len(await exported(turnlog)) == len(turns)


@one_log
async def test_the_command_checks_without_a_server_and_fails_on_a_bad_line(deployment, tmp_path):
    path = saved(tmp_path, json.dumps([{"role": "user", "content": "a", "mood": "calm"}]), "trip.json")
    code, out, _ = await deployment.command("import", path, "--dry-run", postgres="not a DSN")
    assert (code, out) == (
        0,
        "Read 1 turn in 1 session. Nothing was written.\nThe field 'mood' was kept as metadata: 1.\n",
    )
    code, _, err = await deployment.command("import", saved(tmp_path, saying("a") + "nonsense\n"))
    assert (code, err.splitlines()[-1][:29]) == (1, "Error: Line 2: Not valid JSON")
