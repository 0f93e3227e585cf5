"""An index in a process never outlives what Postgres holds. A second instance, with no worker, does the reading."""

import asyncio
import random
from datetime import timedelta

import pytest

from tests.deployment import eventually, idle
from tests.memories.support import new
from tests.recall.support import cited, texts
from tests.writing.pipeline import say, turns
from turnlog.events.commits.stores import Exclusion
from turnlog.events.keys import owner_key
from turnlog.query.recall import Recaller, index, recaller


@pytest.fixture
async def other(deployment, turnlog):
    return await deployment.start(worker=False)


async def test_each_write_and_erasure_shows_at_once_on_another_instance(deployment, turnlog, other, monkeypatch):
    monkeypatch.setattr(index, "_PAGE_TURNS", 3)
    monkeypatch.setattr(index, "_PAGE_BYTES", 40)
    monkeypatch.setattr(index, "_PAGE_MEMORIES", 2)
    pick, sessions, memories = random.Random(4), {name: [] for name in "abc"}, {}
    for step in range(70):
        name, action = pick.choice("abc"), pick.choice([*["append"] * 3, "turn", "last", "put", "end", "memory", "no"])
        said, held = [f"zebra{step}x{n} stripes" for n in range(pick.randint(1, 4))], sessions[name]
        if action == "append":
            held += zip(said, await say(turnlog, name, *said), strict=True)
        elif action == "put":
            held[:] = zip(said, (await turnlog.replace(name, turns(*said), owner_id="ana")).events, strict=True)
        elif action == "memory":
            await turnlog.upsert_memory(name, said[0], owner_id="ana")
            memories[name] = said[0]
        elif action == "no" and memories.pop(name, None):
            await turnlog.delete_memories([name])
        elif action == "turn" and held:
            await turnlog.delete_turn(name, held.pop(pick.randrange(len(held)))[1].event_id)
        elif action == "last" and held:
            await turnlog.delete_last(name, 2)
            del held[-2:]
        elif action == "end" and held:
            await turnlog.delete_session(name, forget=True)
            held.clear()
        expected = [*(text for held in sessions.values() for text, _ in held), *memories.values()]
        assert sorted(await texts(other, "stripes", limit=100)) == sorted(expected)
        # A stale index would leave places empty here, even though the text is read from Postgres.
        assert len(await texts(other, "stripes", limit=2)) == min(len(expected), 2)
        for text in pick.sample(expected, min(len(expected), 2)):
            assert await texts(other, text.split()[0]) == [text]

    before = await other.recall("ana", "stripes", 100)
    assert before.items
    assert await turnlog.recall("ana", "stripes", 100) == before
    await deployment.assert_survives_replay(turnlog)
    assert await other.recall("ana", "stripes", 100) == before
    await turnlog.delete_owner("ana")
    assert await texts(other, "stripes") == []


async def test_an_erased_turn_takes_its_fact_and_lends_nothing_to_its_neighbours(turnlog, other):
    turn, _ = await say(turnlog, "s", "I am allergic to peanuts.", ("assistant", "Noted for every recipe."))
    await idle(turnlog)
    assert await texts(other, "peanuts") == ["I am allergic to peanuts.", "Noted for every recipe."]
    await turnlog.delete_turn("s", turn.event_id)
    assert await texts(other, "peanuts") == []


async def test_owners_stores_and_namespaces_are_walls(turnlog):
    second = turnlog.store("second")
    await second.put_store()
    work = (await turnlog.create_namespace(name="work", scope="SHARED")).namespace.namespace_id
    await say(turnlog, "s", "walrus of ana")
    await say(second, "s", "walrus of the second store")
    await say(turnlog, "t", "walrus of bob", owner="bob")
    await say(turnlog, "u", "walrus of nobody", owner=None)
    await say(turnlog, "v", "walrus at work", ("system", "walrus prompt"), namespace_id=work)
    assert sorted(await texts(turnlog, "walrus")) == ["walrus at work", "walrus of ana"]
    assert await texts(turnlog, "walrus", namespace_id=work) == ["walrus at work"]
    assert await texts(second, "walrus") == ["walrus of the second store"]
    assert await texts(turnlog, "walrus", owner="eve") == []


async def test_an_expired_session_is_not_recalled(turnlog):
    await say(turnlog, "s", "walrus")
    assert await texts(turnlog, "walrus") == ["walrus"]
    await say(turnlog, "s", "tusks", ttl=timedelta(seconds=1))

    async def gone():
        return not await texts(turnlog, "walrus")

    await eventually(gone)


async def test_a_later_exclusion_hides_text_and_stops_it_from_matching(turnlog):
    await say(turnlog, "s", "Send the walrus to ann@example.org")
    await say(turnlog, "t", "My name is Codename Heron.")
    await turnlog.create_memories([new("m", "The direct heron stays")])
    await idle(turnlog)
    assert await texts(turnlog, "ann@example.org") == ["Send the walrus to ann@example.org"]
    await turnlog.update_store(exclusions=[Exclusion(detector="email"), Exclusion(pattern="(?i)heron", action="drop")])
    assert await texts(turnlog, "ann@example.org") == []
    assert await texts(turnlog, "walrus") == ["Send the walrus to [REDACTED]"]
    assert await texts(turnlog, "heron") == ["The direct heron stays"]


async def test_a_context_does_not_recall_what_it_shows(turnlog):
    (old,) = await say(turnlog, "old", "The walrus sleeps on the jetty")
    await say(turnlog, "s", "I keep a walrus.", "Where is the walrus?")
    await idle(turnlog)
    assert [item.event_ids for item in (await turnlog.context("s", recall=True)).memories] == [[old.event_id]]


@pytest.mark.parametrize("options", [{"recall_cache_mb": 0}])
async def test_concurrent_appends_are_each_read_back_while_indexes_are_evicted(turnlog, monkeypatch):
    monkeypatch.setattr(recaller, "_INLINE_PLACES", 0)
    monkeypatch.setattr(index, "_INLINE_CHARACTERS", 0)

    async def chat(number):
        for step in range(5):
            code, owner = f"code{number}x{step}", f"owner{number % 2}"
            (turn,) = await say(turnlog, f"s{number}", code, owner=owner)
            assert await cited(turnlog, code, owner) == [turn.event_id]

    await asyncio.gather(*map(chat, range(8)))
    assert len(turnlog.pipeline.part(Recaller)._indexes) == 1


async def test_an_idle_index_is_kept_until_its_owner_changes(turnlog, monkeypatch):
    monkeypatch.setattr(recaller, "KEEP_SECONDS", 0.01)
    for owner in ("ana", "bob"):
        await say(turnlog, owner, "walrus", owner=owner)
        await texts(turnlog, "walrus", owner)
    await turnlog.delete_owner("ana")
    indexes = turnlog.pipeline.part(Recaller)._indexes

    async def dropped():
        return len(indexes) < 2

    await eventually(dropped)
    assert [scope.owner for scope, _ in indexes] == [owner_key("default", "bob")]


async def test_a_recall_that_is_cut_short_loses_nothing(turnlog, monkeypatch):
    monkeypatch.setattr(index, "_PAGE_TURNS", 5)
    await say(turnlog, "s", *(f"walrus {number}" for number in range(40)))
    read_turns, pages = index.reads.read_turns, iter(range(100))

    async def cancelled_at_times(*arguments):
        if next(pages) % 3 == 2:
            raise asyncio.CancelledError
        return await read_turns(*arguments)

    monkeypatch.setattr(index.reads, "read_turns", cancelled_at_times)
    for _ in range(3):
        with pytest.raises(asyncio.CancelledError):
            await texts(turnlog, "walrus")
    assert len(await texts(turnlog, "walrus", limit=100)) == 40


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_an_owner_with_30_memories_among_100_000_gets_20(deployment, turnlog):
    await turnlog.create_memories([new(f"m{number}", f"Enjoys walrus film {number}") for number in range(30)])
    table = f"{deployment.name}.memories"
    await deployment.sql(f"""
        INSERT INTO {table} (stream, memory, store, owner, body_key, log_offset, created_at, updated_at, text)
        SELECT n, n, 'store', n % 1000, n, 0, now(), now(), 'Enjoys walrus' FROM generate_series(1, 100000) AS n
    """)
    found = await texts(turnlog, "Enjoys walrus", limit=20)
    assert len(found) == 20
    assert all("film" in text for text in found)


async def test_bad_requests_are_refused_and_broken_text_is_repaired(turnlog, http):
    await say(turnlog, "s", "walrus")
    for body in [{"query": "x"}, {"ownerId": "ana"}, *({"ownerId": "ana", "query": "x", "limit": n} for n in (0, 101))]:
        assert (await http.post("/recall", json=body)).status_code == 400
    broken = rb'{"ownerId": "ana", "query": "walrus\u0000 \ud83d"}'
    reply = await http.post("/recall", content=broken, headers={"content-type": "application/json"})
    assert [item["text"] for item in reply.json()["items"]] == ["walrus"]
