"""Memories that are written directly."""

import asyncio
import random
from datetime import timedelta

import pytest

from tests.deployment import eventually, idle
from tests.memories.support import every, new, owned, where
from tests.sessions.test_erase import log_holds
from tests.writing.pipeline import tables_holding
from turnlog.errors import Conflict, Invalid, NotFound, RevisionConflict
from turnlog.events.commits.stores import MemoryField, MemoryType
from turnlog.producers import memories
from turnlog.wire.memories import NewMemory


async def test_a_memory_from_creation_to_erasure_over_http(deployment, turnlog, http):
    first = {"memoryId": "a/1", "text": "Lives in Zanzibar.", "ownerId": "ana", "topics": ["home"], "sessionId": "s"}
    reply = await http.post("/memories", json={"memories": [first, {"text": "Keeps bees.", "ownerId": "ana"}]})
    assert (reply.status_code, list(reply.json()), reply.json()["created"][0]) == (201, ["created"], "a/1")
    made = (await http.get("/memories/a%2F1")).json()
    server_set = {name: made[name] for name in ("revision", "createdAt", "updatedAt")}
    assert made == first | {"memoryType": "semantic"} | server_set

    again = (await http.post("/memories", json={"memories": [first | {"text": "Other."}]})).json()
    assert (again["created"], again["errors"][0]["memoryId"], again["errors"][0]["status"]) == ([], "a/1", 409)
    assert (await http.get("/memories/a%2F1")).json() == made

    change = {"text": "Lives in Quito.", "sessionId": "", "expectedRevision": made["revision"]}
    changed = (await http.patch("/memories/a%2F1", json=change)).json()
    assert (changed["text"], changed["topics"], "sessionId" in changed) == ("Lives in Quito.", ["home"], False)
    for stale in (made["revision"], "nonsense", "é" * 32):
        reply = await http.patch("/memories/a%2F1", json=change | {"expectedRevision": stale})
        assert (reply.status_code, reply.json()["currentRevision"]) == (412, changed["revision"])
    assert (await http.patch("/memories/a%2F1")).status_code == 400

    put = (await http.put("/memories/a%2F1", json={"text": "Lives in Tartu.", "ownerId": "bo"})).json()
    now = (await http.get("/memories/a%2F1")).json()
    assert put == {"memoryId": "a/1", "created": False, "revision": now["revision"]}
    assert (now["createdAt"], now["ownerId"], "topics" in now) == (made["createdAt"], "bo", False)

    reply = await http.post("/memories/bulk-delete", json={"memoryIds": ["a/1", "never"]})
    assert reply.json() == {"deleted": ["a/1", "never"]}
    assert (await http.get("/memories/a%2F1")).json()["title"] == "Memory Not Found"
    assert (await http.patch("/memories/a%2F1", json={"text": "x"})).status_code == 404
    await deployment.assert_survives_replay(turnlog)
    for gone in ("Zanzibar", "Quito", "Tartu", "a/1"):
        assert (await tables_holding(deployment, gone), await log_holds(turnlog, gone)) == ([], False)
    assert await log_holds(turnlog, "Keeps bees")


async def test_overwriting_counts_as_creating_and_of_two_equal_ids_the_first_wins(turnlog):
    reply = await turnlog.create_memories([new("a", "First."), new("a", "Second."), new("b", "First.")])
    assert (reply.created, [error.memory_id for error in reply.errors]) == (["a", "b"], ["a"])
    before = await turnlog.get_memory("a")
    assert before.text == "First."
    await turnlog.create_memories([new("a", "Third.")], overwrite=True)
    after = await turnlog.get_memory("a")
    assert after.text == "Third."
    assert after.created_at == after.updated_at > before.created_at
    with pytest.raises(RevisionConflict):
        await turnlog.upsert_memory("missing", "x", expected_revision=before.revision, owner_id="ana")


async def test_concurrent_writers_lose_nothing(deployment, turnlog):
    revision = (await turnlog.upsert_memory("a", "x", owner_id="ana")).revision
    rivals = [turnlog.update_memory("a", text=f"Rival {n}", expected_revision=revision) for n in range(6)]
    [winner] = [r for r in await asyncio.gather(*rivals, return_exceptions=True) if not isinstance(r, RevisionConflict)]
    assert await turnlog.get_memory("a") == winner

    await asyncio.gather(*(turnlog.update_memory_fields("a", "semantic", attributes={f"f{n}": n}) for n in range(5)))
    assert (await turnlog.get_memory("a")).attributes == {f"f{n}": n for n in range(5)}
    puts = await asyncio.gather(*(turnlog.upsert_memory("b", f"Text {n}", owner_id="ana") for n in range(20)))
    assert sum(put.created for put in puts) == 1
    await deployment.assert_survives_replay(turnlog)


async def test_a_repeated_request_gets_the_first_answer_and_changes_nothing(deployment, turnlog):
    def create():
        return turnlog.create_memories([NewMemory("Keeps bees.", owner_id="ana"), new("a")], idempotency_key="create")

    first, *repeats = await asyncio.gather(create(), create(), create())
    assert (repeats, first.errors, len(await owned(turnlog))) == ([first, first], None, 2)
    with pytest.raises(Conflict):
        await turnlog.create_memories([new("other")], idempotency_key="create")

    terms = {"expected_revision": (await turnlog.get_memory("a")).revision, "idempotency_key": "patch"}
    one, two = await asyncio.gather(*(turnlog.update_memory("a", text="Changed.", **terms) for _ in range(2)))
    assert one == two == await turnlog.update_memory("a", text="Changed.", **terms)

    put = await turnlog.upsert_memory("b", "Put.", owner_id="ana", idempotency_key="put")
    await turnlog.delete_memories([*first.created, "b"], idempotency_key="delete")
    assert await create() == first
    assert await turnlog.upsert_memory("b", "Put.", owner_id="ana", idempotency_key="put") == put
    assert await owned(turnlog) == {}

    await turnlog.upsert_memory("b", "Put again.", owner_id="ana")
    await turnlog.delete_memories([*first.created, "b"], idempotency_key="delete")
    assert list(await owned(turnlog)) == ["Put again."]
    await deployment.assert_survives_replay(turnlog)


async def test_an_idempotency_key_is_forgotten_in_time(deployment, turnlog, monkeypatch):
    monkeypatch.setattr(memories, "KEY_LIFE", timedelta(milliseconds=1))
    await turnlog.upsert_memory("a", "One.", owner_id="ana", idempotency_key="k")
    await idle(turnlog)
    assert await deployment.sql(f"SELECT FROM {deployment.name}.noted_requests") == []
    assert not await log_holds(turnlog, "digest")
    await turnlog.upsert_memory("a", "Two.", owner_id="ana", idempotency_key="k")
    assert list(await owned(turnlog)) == ["Two."]
    await deployment.assert_survives_replay(turnlog)


async def test_custom_types_and_their_attributes(turnlog):
    fields = {"city": "str", "nights": "int", "price": "float", "paid": "bool", "with": "list[str]"}
    trip = MemoryType(name="Trip", fields=[MemoryField(name=name, type=kind) for name, kind in fields.items()])
    await turnlog.update_store(memory_types=[trip])
    await turnlog.create_memories([new("t", memory_type="trip", attributes={"city": "Oslo", "price": 90})])
    changed = await turnlog.update_memory_fields("t", "TRIP", attributes={"nights": 2, "city": None, "with": ["Bo"]})
    assert (changed.memory_type, changed.attributes) == ("Trip", {"price": 90.0, "nights": 2, "with": ["Bo"]})

    for bad in ({"nights": "2"}, {"nights": 2.5}, {"nights": True}, {"paid": 1}, {"with": [1]}, {"colour": "red"}):
        with pytest.raises(Invalid, match=f"attributes.{next(iter(bad))}"):
            await turnlog.create_memories([new("good"), new("bad", memory_type="Trip", attributes=bad)])
    with pytest.raises(Invalid, match="not registered"):
        await turnlog.update_memory("t", memory_type="recipe")
    with pytest.raises(Invalid, match="memory's own"):
        await turnlog.update_memory_fields("t", "semantic", text="x")
    with pytest.raises(Conflict):
        await turnlog.update_memory_fields("t", "Trip", namespace="elsewhere", text="x")
    deep = {"a": 1}
    for _ in range(40):
        deep = {"a": deep}
    for attributes, cause in ((deep, "nests"), ({"a": "x" * 70_000}, "larger")):
        with pytest.raises(Invalid, match=cause):
            await turnlog.upsert_memory("big", "x", owner_id="ana", attributes=attributes)
    assert list((await owned(turnlog)).values()) == [changed]


async def test_a_ttl_restarts_with_each_change_but_a_move_and_then_the_memory_is_swept(deployment, turnlog):
    await turnlog.create_memories([new("lasting")])
    await turnlog.update_store(memory_ttl=timedelta(days=1))
    await turnlog.create_memories([new("a", "Lives in Zanzibar.")])
    first = await turnlog.get_memory("a")
    assert abs(first.expires_at - first.updated_at - timedelta(days=1)) < timedelta(hours=1)
    await turnlog.move_memories(["a"], namespace="work")
    assert (await turnlog.update_memory("a", namespace="home")).expires_at == first.expires_at
    assert (await turnlog.update_memory("a", topics=["x"])).expires_at > first.expires_at

    await turnlog.update_store(memory_ttl=timedelta(milliseconds=1))
    await turnlog.upsert_memory("a", "Lives in Zanzibar.", owner_id="ana")
    assert (await turnlog.create_memories([new("a", "Lives in Zanzibar.")])).created == ["a"]
    await turnlog.append_turn("s", "user", "I live in Quito.", owner_id="ana")

    async def swept():
        await idle(turnlog)
        return len(await deployment.sql(f"SELECT FROM {deployment.name}.memories")) == 1

    await eventually(swept)
    assert list(await owned(turnlog)) == ["About lasting."]
    assert not await log_holds(turnlog, "Zanzibar")
    await deployment.assert_survives_replay(turnlog)


async def test_erasing_an_owner_with_250_memories_beside_one_with_5(deployment, turnlog):
    for start in range(0, 250, 50):
        await turnlog.create_memories([new(f"m{n}", f"Zanzibar {n}") for n in range(start, start + 50)])
    await turnlog.create_memories([new(f"b{n}", owner="bo") for n in range(5)])
    assert len(await owned(turnlog)) == 250
    await turnlog.delete_owner("ana")
    assert (len(await owned(turnlog)), len(await owned(turnlog, "bo"))) == (0, 5)
    await deployment.assert_survives_replay(turnlog)
    assert not await log_holds(turnlog, "Zanzibar")


async def test_what_postgres_cannot_store_becomes_a_replacement_character(deployment, turnlog):
    odd, kept = "a\0b\ud800c \\u0000", "a\ufffdb\ufffdc \\u0000"
    await turnlog.create_memories([new("x"), new("odd", odd, topics=[odd], attributes={odd: [odd]}), new("y")])
    memory = await turnlog.get_memory("odd")
    assert (memory.text, memory.topics, memory.attributes) == (kept, [kept], {kept: [kept]})
    found = await turnlog.search_memories(odd, where(attributes={odd: {"list": [odd]}}, topics={"eq": odd}))
    assert [memory.memory_id for memory in found.items] == ["odd"]
    assert len(await owned(turnlog)) == 3
    with pytest.raises(Invalid):
        await turnlog.get_memory("a\0")
    await deployment.assert_survives_replay(turnlog)


async def test_two_stores_share_no_id_key_or_namespace(turnlog):
    other = turnlog.store("other")
    await other.put_store()
    await asyncio.gather(
        *(store.upsert_memory("m", store.store_id, owner_id="ana", idempotency_key="k") for store in (turnlog, other))
    )
    for store in (turnlog, other):
        for wanted in (None, where(ownerId={"ne": "bo"}), where(ownerId={"in": ["ana"]}), where(unnamespaced=True)):
            assert [memory.text for memory in (await store.search_memories(filter=wanted)).items] == [store.store_id]
    space = (await turnlog.create_namespace("work", scope="shared")).namespace.namespace_id
    assert (await other.list_namespaces()).items == []
    for attempt in (other.get_namespace(space), other.delete_namespace(space), other.move_memories(["m"], space)):
        with pytest.raises(NotFound):
            await attempt
    await other.delete_owner("ana")
    await other.delete_memories(["m"])
    assert list(await owned(turnlog)) == ["default"]


async def test_random_writes_agree_with_a_dictionary_also_after_a_replay(deployment, turnlog):
    rng, model = random.Random(7), {}
    for step in range(60):
        name, text, owner = rng.choice("abcde"), f"Text {step}", rng.choice(["ana", "bo"])
        action = rng.choice(["create", "create", "put", "put", "text", "owner", "delete", "erase owner"])
        if action == "create":
            assert bool((await turnlog.create_memories([new(name, text, owner)])).errors) == (name in model)
            model.setdefault(name, (text, owner))
        elif action == "put":
            assert (await turnlog.upsert_memory(name, text, owner_id=owner)).created == (name not in model)
            model[name] = (text, owner)
        elif action == "delete":
            await turnlog.delete_memories([name])
            model.pop(name, None)
        elif action == "erase owner":
            await turnlog.delete_owner(owner)
            model = {name: held for name, held in model.items() if held[1] != owner}
        elif name in model:
            await turnlog.update_memory(name, **{"text": text} if action == "text" else {"owner_id": owner})
            model[name] = (text, model[name][1]) if action == "text" else (model[name][0], owner)
        assert {m.memory_id: (m.text, m.owner_id) for m in await every(turnlog.search_memories, limit=3)} == model
    await deployment.assert_survives_replay(turnlog)
