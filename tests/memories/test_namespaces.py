"""Namespaces, and what is placed in them."""

import asyncio

import pytest

from tests.deployment import idle
from tests.memories.support import every, new, owned, where
from tests.sessions.test_erase import log_holds
from tests.writing.pipeline import say, tables_holding
from turnlog.errors import Conflict, Invalid, NotFound


async def made(turnlog, name=None, **fields):
    return (await turnlog.create_namespace(name, **fields)).namespace


async def test_a_tree_from_creation_to_deletion_over_http(deployment, turnlog, http):
    reply = await http.post("/namespaces", json={"path": "Zanzibar/b/c", "scope": "PERSONAL", "ownerId": "ana"})
    leaf = reply.json()["namespace"]
    assert (reply.status_code, leaf["name"], leaf["path"], leaf["state"]) == (201, "c", "Zanzibar/b/c", "ACTIVE")
    root, middle, last = (f"/namespaces/{leaf[name]}" for name in ("rootId", "parentId", "namespaceId"))

    child = (await http.post("/namespaces", json={"name": "C", "parentId": leaf["parentId"]})).json()["namespace"]
    assert (child["scope"], child["ownerId"], child["path"]) == ("PERSONAL", "ana", "Zanzibar/b/C")
    renamed = (await http.patch(root, json={"name": "a"})).json()["namespace"]
    assert (renamed["revision"], "parentId" in renamed) == (2, False)
    assert (await http.get(last)).json()["namespace"]["path"] == "a/b/c"
    assert (await http.patch(last, json={"name": "C"})).status_code == 409
    assert (await http.patch(last, json={"name": "c", "state": "ARCHIVED"})).json()["namespace"]["state"] == "ARCHIVED"

    refused = [
        (409, http.patch(last, json={"name": "d"})),
        (400, http.patch(middle, json={"state": "ACTIVE"})),
        (400, http.patch(middle, json={})),
        (409, http.post("/namespaces", json={"name": "c", "parentId": leaf["parentId"]})),
        (409, http.post("/namespaces", json={"name": "d", "parentId": leaf["namespaceId"]})),
        (409, http.post("/namespaces", json={"path": "a/b/c/d", "scope": "PERSONAL", "ownerId": "ana"})),
        (409, http.post("/namespaces", json={"path": "a/b", "scope": "PERSONAL", "ownerId": "ana"})),
        (400, http.post("/namespaces", json={"name": "d", "parentId": leaf["parentId"], "scope": "PERSONAL"})),
        (404, http.post("/namespaces", json={"name": "d", "parentId": "nothing"})),
        (400, http.post("/namespaces", json={"name": "d", "scope": "PERSONAL"})),
        (400, http.post("/namespaces", json={"name": "d", "scope": "SHARED", "ownerId": "ana"})),
        (400, http.post("/namespaces", json={"name": "d"})),
        (400, http.post("/namespaces", json={"name": "d e", "scope": "SHARED"})),
        (400, http.post("/namespaces", json={"path": "/".join("d" * 33), "scope": "SHARED"})),
        (409, http.delete(middle)),
    ]
    assert [(await request).status_code for _, request in refused] == [status for status, _ in refused]
    assert [(await http.delete(last)).status_code for _ in range(2)] == [204, 404]
    await deployment.assert_survives_replay(turnlog)
    assert not await log_holds(turnlog, "Zanzibar")


async def test_names_are_unique_per_owner_however_writers_race_and_listings_page(deployment, turnlog):
    leaves = await asyncio.gather(*(made(turnlog, path=f"team/docs/{name}", scope="shared") for name in "dbeac"))
    assert len({leaf.parent_id for leaf in leaves}) == 1
    rivals = [made(turnlog, "team", scope="personal", owner_id=owner) for owner in ("ana", "ana", "bo")]
    assert sum(isinstance(r, Conflict) for r in await asyncio.gather(*rivals, return_exceptions=True)) == 1

    async def listed(field, **options):
        return [getattr(space, field) for space in await every(turnlog.list_namespaces, limit=2, **options)]

    assert await listed("name", parent_id=leaves[0].parent_id, sort_by="name", sort_order="desc") == list("edcba")
    assert await listed("namespace_id", parent_id=leaves[0].parent_id) == sorted(leaf.namespace_id for leaf in leaves)
    assert await listed("owner_id", sort_by="createdAt") in ([None, "ana", "bo"], [None, "bo", "ana"])
    assert (await listed("owner_id", scope="SHARED"), await listed("owner_id", owner_id="bo")) == ([None], ["bo"])

    await made(turnlog, path="team/Zanzibar", scope="personal", owner_id="ana")
    await turnlog.delete_owner("ana")
    assert await listed("owner_id", scope="PERSONAL") == ["bo"]
    await deployment.assert_survives_replay(turnlog)
    assert (await tables_holding(deployment, "Zanzibar"), await log_holds(turnlog, "Zanzibar")) == ([], False)


async def test_placing_sessions_and_memories(deployment, turnlog):
    work, home = [(await made(turnlog, name, scope="shared")).namespace_id for name in ("work", "home")]
    await say(turnlog, "s", "I work at Acme.", namespace_id=work)
    await say(turnlog, "s", "I have two cats.", namespace_id=home)
    await turnlog.create_memories([new("a", namespace_id=work), new("b", namespace="label")])
    assert (await turnlog.get_session("s")).namespace_id == work
    cats = (await owned(turnlog))["I have two cats."]

    moved = await turnlog.move_memories([cats.memory_id, "nothing", "b"], home)
    assert (moved.moved, [(e.memory_id, e.status) for e in moved.errors]) == ([cats.memory_id, "b"], [("nothing", 404)])
    at_home = (await turnlog.search_memories(filter=where(namespaceId={"eq": home}))).items
    assert {(memory.text, memory.namespace) for memory in at_home} == {("I have two cats.", None), ("About b.", None)}
    assert (await turnlog.get_memory(cats.memory_id)).sources == cats.sources
    assert [item.memory_id for item in (await turnlog.recall("ana", "cats", namespace_id=home)).items] == [
        cats.memory_id
    ]

    await turnlog.update_namespace(work, state="archived")
    for refusal, place in ((Conflict, work), (NotFound, "nothing")):
        for attempt in (
            say(turnlog, "new", "Hello.", namespace_id=place),
            turnlog.upsert_memory("b", "x", owner_id="ana", namespace_id=place),
            turnlog.update_memory("b", namespace_id=place),
            turnlog.move_memories(["b"], place),
        ):
            with pytest.raises(refusal):
                await attempt
        mixed = await turnlog.create_memories([new("c", namespace_id=place), new("d")], overwrite=True)
        assert (mixed.created, [error.status for error in mixed.errors]) == (["d"], [refusal.status])
    with pytest.raises(Invalid):
        await turnlog.create_memories([new("c", namespace_id=home, namespace="label")])
    await turnlog.upsert_memory("a", "Still here.", owner_id="ana", namespace_id=work)

    with pytest.raises(Conflict, match="holds memories"):
        await turnlog.delete_namespace(work)
    await turnlog.update_memory("a", namespace_id="")
    await turnlog.delete_memories([(await owned(turnlog))["I work at Acme."].memory_id])
    await turnlog.delete_namespace(work)
    await say(turnlog, "s", "Thanks.", namespace_id=work)
    await idle(turnlog)
    assert len((await turnlog.get_session("s")).events) == 3
    await deployment.assert_survives_replay(turnlog)
