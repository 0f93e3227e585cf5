"""What Redis documents of its unified dialect, beyond the requests of the n8n nodes."""

from datetime import datetime

import pytest

from tests.deployment import eventually
from turnlog.events.event import now

TURN = {"actorId": "ana", "role": "USER", "content": [{"text": "Hi."}], "createdAt": "2026-03-01T12:00:00Z"}


def problem(response):
    assert response.headers["content-type"] == "application/json"
    body = response.json()
    assert body["status"] == response.status_code
    assert body["detail"]
    return response.status_code, body["type"].removeprefix("/errors/"), body["title"]


async def test_sessions_are_created_and_listed_by_time(iris):
    times = {}
    for name in "abc":
        created = await iris.post("/sessions", json=TURN | {"sessionId": name})
        assert created.status_code == 201
        times[name] = created.json()["event"]["systemTimestamp"]

        async def a_new_millisecond(stamp=times[name]):
            return now() > datetime.fromisoformat(stamp)

        await eventually(a_new_millisecond)
    twice = await iris.post("/sessions", json=TURN | {"sessionId": "a"})
    assert (problem(twice)[:2], twice.json()["existingId"]) == ((409, "conflict"), "a")
    last = (await iris.post("/sessions/a/events", json=TURN)).json()["event"]["systemTimestamp"]
    session = (await iris.get("/sessions/a")).json()
    assert (session["createdAt"], session["updatedAt"]) == (times["a"], last)

    for query, expected in (
        ({"createdAtGt": times["b"]}, "c"),
        ({"createdAtGte": times["b"], "createdAtLt": times["c"]}, "b"),
        ({"createdAtLte": times["b"].removesuffix("Z"), "ownerId": "ana"}, "ab"),
        ({"updatedAtGte": times["c"], "sortBy": "sessionId", "sortOrder": "DESC"}, "ca"),
        ({"updatedAtGt": times["b"], "updatedAtLte": times["c"]}, "c"),
        ({"updatedAtLt": "0001-01-01T00:00:00+14:00"}, ""),
        ({"includeAll": True, "cursor": ""}, "acb"),
    ):
        page = (await iris.get("/sessions", params=query)).json()
        assert ("".join(row["sessionId"] for row in page["items"]), page["total"]) == (expected, len(expected)), query
    bound = {"createdAtGte": times["b"], "limit": 1}
    cursor = {"cursor": (await iris.get("/sessions", params=bound)).json()["nextCursor"]}
    assert (await iris.get("/sessions", params=bound | cursor)).json()["items"][0]["sessionId"] == "b"
    for query in ({}, bound | {"includeAll": True}, bound | cursor | {"createdAtGte": times["a"]}):
        assert problem(await iris.get("/sessions", params=query)) == (400, "invalid-data", "Invalid Request")


async def test_conflicts_have_redis_shapes(iris):
    body = {"memories": [{"memoryId": "m", "text": "First.", "ownerId": "ana"}], "idempotencyKey": "k"}
    for _ in range(2):
        created = await iris.post("/memories", json=body)
        assert (created.status_code, created.json()) == (201, {"created": ["m"]})
    other = {"memories": [body["memories"][0] | {"text": "Second."}]}
    assert problem(await iris.post("/memories", json=body | other))[:2] == (409, "conflict")
    (error,) = (await iris.post("/memories", json=other)).json()["errors"]
    assert (error.keys(), error["status"]) == ({"memoryId", "type", "title", "status", "detail"}, 409)
    memory = (await iris.get("/memories/m")).json()
    assert memory["text"] == "First."
    stale = await iris.patch("/memories/m", json={"text": "Third.", "expectedRevision": "old"})
    assert (problem(stale)[:2], stale.json()["currentRevision"]) == ((412, "revision-conflict"), memory["revision"])
    invalid = await iris.post("/memories/search", json={"limit": 101})
    assert [(field.keys(), field["field"]) for field in invalid.json()["fields"]] == [
        ({"field", "rule", "message"}, "limit")
    ]


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_what_is_left_out_says_so(iris):
    for method, path, feature in (
        ("POST", "/document-ingestions", "document ingestion"),
        ("GET", "/document-ingestions/i", "document ingestion"),
        ("GET", "/document-ingestions/i/outputs", "document ingestion"),
        ("GET", "/namespace-routing", "namespace routing"),
        ("PUT", "/namespace-routing", "namespace routing"),
        ("GET", "/ingestion-hook-events", "ingestion hooks"),
        ("GET", "/ingestion-hook-events/e", "ingestion hooks"),
    ):
        response = await iris.request(method, path)
        assert problem(response) == (400, "invalid-data", "Not Supported")
        assert f"Turnlog has no {feature}." in response.json()["detail"]
