"""The requests of Redis's n8n nodes, with the fields that they send and the parts of each reply that they read."""

import asyncio
import re
from uuid import uuid4

import httpx

from tests.deployment import eventually, idle

VIEW = {"source": "LONG_TERM", "name": "profile", "groupBy": ["ownerId"], "output": {"format": "TEXT"}}


async def send(iris, method, path, body=None, **query):
    response = (await iris.request(method, path, json=body, params=query)).raise_for_status()
    return response.json() if response.content else None


async def unless_missing(request):
    """Only this very 404 is tolerated."""
    try:
        return await request
    except httpx.HTTPStatusError as error:
        if (error.response.status_code, error.response.json()["type"]) == (404, "/errors/resource-not-found"):
            return None
        raise


async def add(iris, session, role, text, user="ana", **more):
    event = {"idempotencyKey": str(uuid4()), "actorId": user, "role": role, "content": [{"text": text}]}
    body = event | {"createdAt": "2026-03-01T12:00:00.123Z"} | more
    return (await send(iris, "POST", f"/sessions/{session}/events", body))["event"]


async def save(iris, session, question, answer, **more):
    return [await add(iris, session, "USER", question, **more), await add(iris, session, "ASSISTANT", answer, **more)]


async def load(iris, session, query, view, user="ana", **more):
    search = {"query": query, "limit": 5, "filter": {"ownerId": {"eq": user}} | more}
    return await asyncio.gather(
        unless_missing(send(iris, "GET", f"/sessions/{session}")),
        send(iris, "POST", "/memories/search", search),
        unless_missing(send(iris, "GET", f"/summary-views/{view}/result", ownerId=user)),
    )


async def collect(iris, path, body=None, **query):
    items, cursor = [], {}
    while True:
        asked = {"limit": 1} | cursor
        page = await (send(iris, "POST", path, body | asked) if body else send(iris, "GET", path, **query, **asked))
        items += page["items"]
        if "nextCursor" not in page:
            return items
        cursor = {"cursor": page["nextCursor"]}


async def create_namespace(iris, **body):
    return (await send(iris, "POST", "/namespaces", body))["namespace"]["namespaceId"]


async def put(iris, memory, text, **more):
    body = {"idempotencyKey": str(uuid4()), "text": text, "ownerId": "ana"} | more
    return await send(iris, "PUT", f"/memories/{memory}", body)


async def test_the_credential_test(iris, deployment):
    assert (await send(iris, "GET", "/health"))["status"] == "healthy"
    assert (await iris.get("/health", headers={"authorization": "Bearer wrong"})).status_code == 401
    root = f"{deployment.url}/iris/data/v1/agent-memory"
    assert (await iris.get(f"{root}/stores/default/health")).status_code == 403
    async with httpx.AsyncClient() as keyless:
        assert [(await keyless.get(f"{root}/health/{probe}")).status_code for probe in ("live", "ready")] == [200, 200]


async def test_the_chat_memory_loads_saves_and_clears(iris, store, deployment, turnlog):
    assert await load(iris, "chat", "Hello", "sv_" + "0" * 32) == [None, {"items": []}, None]

    await store.update_store(summary_threshold=4, summary_retain=2)
    home = await create_namespace(iris, name="home", scope="SHARED")
    policy = {"mode": "CONTINUOUS", "reconcileIntervalSeconds": 3600}
    view = (await send(iris, "POST", "/summary-views", VIEW | {"refreshPolicy": policy}))["viewId"]
    await save(iris, "chat", "I am allergic to peanuts.", "Noted.", namespaceId=home)
    latest = await save(iris, "chat", "What should I cook?", "Risotto.", namespaceId=home)
    await save(iris, "other", "I am allergic to cats.", "Noted.", user="bo")
    await idle(turnlog)

    session, recalled, briefing = await load(iris, "chat", "allergic", view, namespaceId={"eq": home})
    assert (session["ownerId"], session["namespaceId"], session["events"]) == ("ana", home, latest)
    assert [(e["role"], e["content"]) for e in latest] == [
        ("USER", [{"text": "What should I cook?"}]),
        ("ASSISTANT", [{"text": "Risotto."}]),
    ]
    assert "peanuts" in session["summary"]["text"]
    assert [(item["ownerId"], "peanuts" in item["text"]) for item in recalled["items"]] == [("ana", True)]
    assert (briefing["status"], briefing["scope"]) == ("READY", {"ownerId": "ana"})
    assert re.findall("peanuts|cats", briefing["value"]["text"]) == ["peanuts"]
    assert (await load(iris, "chat", "allergic", view, user="cy"))[2]["status"] == "COLD"

    await add(iris, "chat", "USER", "Count me in.", user="bo")  # a shared session: the owner check is the node's own
    assert (await send(iris, "GET", "/sessions/chat"))["ownerId"] == "ana"

    # Chat Memory Manager overrides a session by clearing it and writing it again.
    assert (await iris.delete("/sessions/chat")).status_code == 204
    rewritten = [await add(iris, "chat", "SYSTEM", "Be brief.", namespaceId=home)]
    rewritten += await save(iris, "chat", "I am allergic to peanuts.", "Noted.", namespaceId=home)
    await idle(turnlog)
    session, recalled, _ = await load(iris, "chat", "allergic", view)
    assert (session["events"], "summary" in session, len(recalled["items"])) == (rewritten, False, 1)
    assert (await iris.delete("/sessions/never")).status_code == 204
    await deployment.assert_survives_replay(turnlog)


async def test_the_action_nodes_memories(iris, turnlog):
    home = await create_namespace(iris, name="home", scope="SHARED")
    fields = {"memoryType": "episodic", "sessionId": "s", "topics": ["food"]}
    replies = [await put(iris, "n8n-1", text, **fields) for text in ("Likes coffee.", "Likes tea.")]
    assert [(reply["memoryId"], reply["created"]) for reply in replies] == [("n8n-1", True), ("n8n-1", False)]
    await put(iris, "n8n-2", "Likes tea too.", ownerId="bo", namespaceId=home, **fields)
    assert (await send(iris, "GET", "/memories/n8n-1")).items() >= (fields | {"text": "Likes tea."}).items()

    wanted = {"memoryType": {"eq": "episodic"}, "sessionId": {"eq": "s"}, "topics": {"in": ["food", "drink"]}}
    search = {"query": "tea", "limit": 10, "minScore": 0.1, "filter": wanted | {"ownerId": {"eq": "ana"}}}
    assert [item["memoryId"] for item in (await send(iris, "POST", "/memories/search", search))["items"]] == ["n8n-1"]
    assert [item["ownerId"] for item in await collect(iris, "/memories/search", {"filter": wanted})] == ["bo", "ana"]

    changed = await send(iris, "PATCH", "/memories/n8n-1", {"idempotencyKey": str(uuid4()), "topics": ["drink"]})
    assert (changed["memoryId"], changed["text"], changed["topics"]) == ("n8n-1", "Likes tea.", ["drink"])
    assert await send(iris, "POST", "/memories/move", {"memoryIds": ["n8n-1"], "namespaceId": home}) == {
        "moved": ["n8n-1"]
    }
    assert await send(iris, "POST", "/memories/bulk-delete", {"memoryIds": ["n8n-1"]}) == {"deleted": ["n8n-1"]}
    (error,) = (await send(iris, "POST", "/memories/move", {"memoryIds": ["n8n-1"], "namespaceId": home}))["errors"]
    assert (error["memoryId"], error["status"], error["detail"]) == ("n8n-1", 404, "There is no memory 'n8n-1'.")

    assert await collect(iris, "/memories/n8n-2/sources") == []
    said = await add(iris, "chat", "USER", "I am vegetarian.")
    await idle(turnlog)
    (fact,) = await collect(iris, "/memories/search", {"filter": {"ownerId": {"eq": "ana"}}})
    (source,) = await collect(iris, path := f"/memories/{fact['memoryId']}/sources")
    assert (source["kind"], source["session"]) == ("SESSION", {"sessionId": "chat", "ownerId": "ana"})
    assert [evidence["eventIds"] for evidence in source["sessionEvidence"]] == [[said["eventId"]]]
    assert await send(iris, "GET", f"{path}/{source['sourceId']}/evidence", limit=100) == {"source": source}


async def test_the_action_nodes_sessions_and_namespaces(iris):
    first, second = await save(iris, "a", "Hi.", "Hello.")
    await add(iris, "b", "USER", "Hi.", user="bo")
    assert [row["sessionId"] for row in await collect(iris, "/sessions", includeAll=True)] == ["b", "a"]
    (row,) = await collect(iris, "/sessions", ownerId="ana")
    assert (row["ownerId"], row["createdAt"]) == ("ana", first["systemTimestamp"])
    await send(iris, "DELETE", f"/sessions/a/events/{first['eventId']}")
    assert (await send(iris, "GET", "/sessions/a", includeSummarisedEvents=True))["events"] == [second]

    root = await create_namespace(iris, name="ana", scope="PERSONAL", ownerId="ana")
    child = await create_namespace(iris, name="work", parentId=root)
    await create_namespace(iris, name="team", scope="SHARED")
    assert sorted(item["name"] for item in await collect(iris, "/namespaces")) == ["ana", "team"]
    changed = await send(iris, "PATCH", f"/namespaces/{child}", {"name": "job", "state": "ARCHIVED"})
    assert changed == await send(iris, "GET", f"/namespaces/{child}")
    assert changed["namespace"].items() >= {"path": "ana/job", "state": "ARCHIVED", "ownerId": "ana"}.items()
    refused = await iris.delete(f"/namespaces/{root}")
    assert (refused.status_code, refused.json()["detail"]) == (409, f"The namespace {root!r} has children.")
    await send(iris, "DELETE", f"/namespaces/{child}")


async def test_the_action_nodes_views(iris):
    await put(iris, "tea", "Likes tea.", topics=["food"])
    more = {"description": "Food.", "visibility": "SHARED", "filter": {"topics": {"in": ["food"]}}}
    more |= {"evictionPolicy": {"maxPartitions": 10}, "timeWindowSeconds": 3600, "refreshPolicy": {"mode": "MANUAL"}}
    view = await send(iris, "POST", "/summary-views", VIEW | more)
    assert view.items() >= (VIEW | more | {"state": "ACTIVE", "definitionVersion": 1}).items()
    assert re.fullmatch("sv_[0-9a-f]{32}", view["viewId"])
    path = f"/summary-views/{view['viewId']}"
    assert [await send(iris, "GET", path)] == await collect(iris, "/summary-views") == [view]

    async def refresh_and_wait(body, user):
        async def settled():
            result = await send(iris, "GET", f"{path}/result", ownerId=user, includeSourceMemoryIds=True)
            return result if result["status"] in ("READY", "EMPTY", "FAILED") else None

        assert (await send(iris, "POST", f"{path}/refresh", body))["accepted"] is True
        return await eventually(settled)

    result = await refresh_and_wait({"target": "PARTITION", "scope": {"ownerId": "ana"}}, "ana")
    assert (result["status"], result["sourceMemoryIds"], "tea" in result["value"]["text"]) == ("READY", ["tea"], True)
    assert (await refresh_and_wait({"target": "PARTITION", "scope": {"ownerId": "bo"}}, "bo"))["status"] == "EMPTY"

    schema = {"fields": [{"name": "likes", "type": "STRING_LIST", "description": "What they like"}]}
    changes = {"output": {"format": "STRUCTURED", "schema": schema}, "clearFilter": True, "clearTimeWindow": True}
    assert not (await send(iris, "PATCH", path, changes)).keys() & {"filter", "timeWindowSeconds"}
    assert (await refresh_and_wait({"target": "FULL"}, "ana"))["value"] == {"data": {"likes": ["Likes tea."]}}
    assert await send(iris, "DELETE", path) == {"viewId": view["viewId"], "state": "DELETING"}
