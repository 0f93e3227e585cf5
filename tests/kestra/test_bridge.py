import asyncio
import json
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest

from tests.deployment import eventually
from tests.kestra.plugin import Plugin, ai, system, text_of, tool, user
from tests.kestra.test_messages import EVERY_KIND
from turnlog.errors import Misconfigured, NotFound, Unavailable
from turnlog.producers.kestra.table import Memory
from turnlog.service.kestra.bridge import KestraBridge
from turnlog.service.supervision import alongside

one_log = pytest.mark.parametrize("log_kind", ["postgres"])


@pytest.fixture
async def kestra(deployment):
    yield Plugin(deployment.options["postgres"], f"chat_{deployment.name}")
    await deployment.sql(f"DROP TABLE IF EXISTS chat_{deployment.name}")


@asynccontextmanager
async def bridged(turnlog, kestra, **options):
    async with KestraBridge.open(turnlog, kestra.table, **options) as bridge, alongside(bridge.run()):
        yield bridge


async def logged(turnlog, memory_id="m"):
    texts, cursor = [], None
    try:
        while True:
            page = await turnlog.get_session(memory_id, include_summarised_events=True, cursor=cursor)
            texts, cursor = [event.text for event in page.events] + texts, page.older_cursor
            if cursor is None:
                return texts
    except NotFound:
        return None


async def in_row(kestra, memory_id="m"):
    row = await kestra.row(memory_id)
    return row and [text_of(message) for message in json.loads(row["memory_json"])]


async def becomes(expected, read, *arguments):
    async def has():
        return await read(*arguments) == expected

    try:
        await eventually(has, seconds=30)
    except TimeoutError:
        assert await read(*arguments) == expected


async def test_saves_become_turns_once_and_the_row_stays_as_kestra_wrote_it(deployment, turnlog, kestra):
    async with bridged(turnlog, kestra):
        said = ["rule"]
        for n in range(6):
            await kestra.run("m", system("rule"), user(f"u{n}"), ai(None, f"c{n}"), tool(f"c{n}", "t"), ai(f"a{n}"))
            said += [f"u{n}", "", "t", f"a{n}"]
        saved = await kestra.row("m")
        await becomes(said, logged, turnlog)
        await kestra.run("later", user("hello"))
        await becomes(["hello"], logged, turnlog, "later")
        assert (await kestra.row("m"), await logged(turnlog)) == (saved, said)
    await deployment.assert_survives_replay(turnlog)


async def test_overlapping_runs_keep_each_others_messages(turnlog, kestra):
    async with bridged(turnlog, kestra):
        await kestra.run("m", user("u1"), ai("a1"))
        first, second = await kestra.load("m"), await kestra.load("m")
        await kestra.save("m", [*first, user("u2"), ai("a2")])
        await becomes(["u1", "a1", "u2", "a2"], logged, turnlog)
        await kestra.save("m", [*second, user("u3"), ai("a3")])
        await becomes(["u1", "a1", "u2", "a2", "u3", "a3"], in_row, kestra)
        await kestra.run("m", user("u4"))
        await becomes(["u1", "a1", "u2", "a2", "u3", "a3", "u4"], logged, turnlog)


async def test_many_runs_at_once_through_two_bridges_lose_and_double_nothing(turnlog, kestra):
    async def flow(name):
        for n in range(5):
            await kestra.run("m", user(f"{name}{n}?"), ai(f"{name}{n}!"))

    async def in_any_order():
        return sorted(await logged(turnlog) or ())

    async with bridged(turnlog, kestra), bridged(turnlog, kestra):
        await asyncio.gather(*map(flow, "abcd"))
        await becomes(sorted(f"{name}{n}{end}" for name in "abcd" for n in range(5) for end in "?!"), in_any_order)
        await becomes((await logged(turnlog))[-10:], in_row, kestra)


async def test_nothing_is_lost_while_the_bridge_is_down(turnlog, kestra):
    async with bridged(turnlog, kestra):
        for memory_id in ("m", "dropped", "erased"):
            await kestra.run(memory_id, user("first"))
            await becomes(["first"], logged, turnlog, memory_id)
    for n in range(12):
        await kestra.run("m", user(f"u{n}"), ai(f"a{n}"))
    await kestra.run("dropped", user("anew"), drop="BEFORE_TASKRUN")
    await turnlog.delete_session("erased", forget=True)
    async with bridged(turnlog, kestra):
        await becomes(["first", *(f"{role}{n}" for n in range(12) for role in "ua")], logged, turnlog)
        await becomes(["anew"], logged, turnlog, "dropped")
        await becomes(None, in_row, kestra, "erased")


async def test_the_row_follows_the_session_and_a_run_in_flight_brings_no_erased_turn_back(turnlog, kestra):
    async with bridged(turnlog, kestra):
        await kestra.run("m", user("u1"), ai("a1"))
        await becomes(["u1", "a1"], logged, turnlog)
        saved = await kestra.row("m")
        secret = await turnlog.append_turn("m", "user", "secret")
        await becomes(["u1", "a1", "secret"], in_row, kestra)
        assert saved["expires_at"] < (await kestra.row("m"))["expires_at"] < kestra.now() + kestra.ttl
        loaded = await kestra.load("m")
        await turnlog.delete_turn("m", secret.event.event_id)
        await becomes(["u1", "a1"], in_row, kestra)
        await kestra.save("m", [*loaded, user("u2")])
        await becomes(["u1", "a1", "u2"], in_row, kestra)

        loaded = await kestra.load("m")
        await turnlog.delete_session("m", forget=True)
        await becomes(None, in_row, kestra)
        await kestra.save("m", [*loaded, user("u3")])
        await becomes(["u3"], in_row, kestra)
        assert await logged(turnlog) == ["u3"]


async def test_a_delete_a_truncation_and_an_expiry_drop_the_session(deployment, turnlog, kestra):
    brief = Plugin(kestra.dsn, kestra.table, ttl=timedelta(seconds=0.5), zone="Asia/Tokyo")
    async with bridged(turnlog, kestra):
        for memory_id in ("deleted", "expired", "truncated"):
            await kestra.run(memory_id, user("hello"))
            await becomes(["hello"], logged, turnlog, memory_id)
        await kestra.run("deleted", user("bye"), drop="AFTER_TASKRUN")
        await brief.upsert("expired", json.dumps([user("hello")]))
        await becomes(None, logged, turnlog, "deleted")
        await becomes(None, logged, turnlog, "expired")
        await becomes(None, in_row, kestra, "expired")
        assert await logged(turnlog, "truncated") == ["hello"]
        await deployment.sql(f"TRUNCATE {kestra.table}")
        await becomes(None, logged, turnlog, "truncated")


@one_log
async def test_a_crash_between_the_append_and_its_note_doubles_nothing(turnlog, kestra, monkeypatch):
    async def crash_once(*_):
        monkeypatch.undo()
        raise Unavailable("The connection was cut.")

    async with bridged(turnlog, kestra):
        await kestra.run("m", user("u1"))
        await becomes(["u1"], logged, turnlog)
        await kestra.run("other", user("hello"))
        await becomes(["hello"], logged, turnlog, "other")
        monkeypatch.setattr(Memory, "finish", crash_once)
        await kestra.run("m", user("u2"))
        await kestra.run("m", user("u3"))
        await becomes(["u1", "u2", "u3"], logged, turnlog)


@one_log
async def test_existing_rows_are_taken_over_whole_and_only_once(turnlog, kestra):
    await kestra.upsert("m", json.dumps(EVERY_KIND))
    await kestra.run("imported", user("u1"), ai("a1"))
    await turnlog.append_turn("imported", "user", "u1")
    await turnlog.append_turn("imported", "assistant", "a1", owner_id=None)
    await turnlog.append_turn("unrelated", "user", "not Kestra's")
    async with bridged(turnlog, kestra):
        await eventually(lambda: logged(turnlog))
        await turnlog.append_turn("m", "assistant", "Seen.")
        await becomes([*map(text_of, EVERY_KIND), "Seen."], in_row, kestra)
        assert json.loads((await kestra.row("m"))["memory_json"]) == [*EVERY_KIND, ai("Seen.")]
        await kestra.run("imported", user("u2"))
        await becomes(["u1", "a1", "u2"], logged, turnlog, "imported")
        assert await kestra.row("unrelated") is None


@one_log
async def test_a_bridge_to_another_log_takes_the_rows_along(deployment, turnlog, kestra):
    async with bridged(turnlog, kestra):
        await kestra.run("m", user("u1"))
        await becomes(["u1"], logged, turnlog)
    second = turnlog.store("second")
    await second.put_store()
    async with bridged(second, kestra):
        await becomes(["u1"], logged, second)
        assert await in_row(kestra) == ["u1"]


@one_log
async def test_what_the_log_refuses_stays_in_its_row_and_stops_nothing(turnlog, kestra, caplog):
    huge = "secret " * 200_000
    async with bridged(turnlog, kestra):
        await kestra.upsert("broken", "secret, and not JSON")
        await kestra.run("", user("no ID"))
        await kestra.run("m", user(huge), ai("a1"))
        await kestra.run("m", user("u2"))
        await kestra.run("large", *(user(f"{n}" * 10**6) for n in range(9)))
        await becomes(["a1", "u2"], logged, turnlog)
        await becomes([f"{n}" * 10**6 for n in range(9)], logged, turnlog, "large")
        assert await in_row(kestra) == [huge, "a1", "u2"]
        assert (await kestra.row("broken"))["memory_json"] == "secret, and not JSON"
        assert await in_row(kestra, "") == ["no ID"]
        await turnlog.delete_last("m", 1)
        await becomes(["a1"], in_row, kestra)
    assert "'broken'" in caplog.text
    assert "secret" not in caplog.text


@one_log
async def test_tools_can_be_kept_out_of_the_log(turnlog, kestra):
    async with bridged(turnlog, kestra, store_tools=False):
        await kestra.run("m", user("u1"), ai(None, "c"), tool("c", "private"), ai("a1"))
        await becomes(["u1", "a1"], in_row, kestra)
        assert await logged(turnlog) == ["u1", "a1"]


@one_log
async def test_a_table_of_another_layout_is_refused_and_left_alone(deployment, turnlog, kestra):
    await deployment.sql(f"CREATE TABLE {kestra.table} (id serial, message jsonb)")
    with pytest.raises(Misconfigured, match="Kestra's layout"):
        async with bridged(turnlog, kestra):
            pass
    assert not await deployment.sql("SELECT FROM pg_trigger WHERE tgrelid = to_regclass($1)", kestra.table)


@one_log
@pytest.mark.parametrize("name", ["public.chat", "chat; DROP TABLE x", "1st", "x" * 64, "chat\n"])
async def test_a_name_outside_kestras_pattern_is_refused_before_connecting(deployment, name):
    code, _, error = await deployment.command("bridge", "kestra", "--table", name, postgres="not a DSN")
    assert (code, "Kestra's pattern" in error) == (1, True)


async def test_the_command_bridges_until_stopped_and_detaches(deployment, turnlog, kestra):
    process = await deployment.spawn("bridge", "kestra", "--table", kestra.table.upper())
    assert b"Bridging" in await process.stdout.readline()
    await kestra.run("m", user("u1"))
    await becomes(["u1"], logged, turnlog)
    process.terminate()
    assert await process.wait() == 0

    await kestra.run("m", user("u2"))
    code, _, error = await deployment.command("bridge", "kestra", "--table", kestra.table, "--detach")
    assert (code, await logged(turnlog)) == (0, ["u1", "u2"]), error
    await kestra.run("m", user("u3"))
    assert not await deployment.sql(f"SELECT FROM {deployment.name}_ops.kestra_saves")
