from urllib.parse import quote

import pytest

from turnlog import limits

TURN = {"role": "user", "content": "hello"}
EVENTS = "/sessions/s/events"


def nested(depth):
    return [nested(depth - 1)] if depth else 1


async def test_the_shapes_of_an_append(http):
    one = await http.post(EVENTS, json=TURN | {"actorId": "ada", "createdAt": "2024-05-01T14:00:00+02:00"})
    assert (one.status_code, one.headers["content-type"]) == (201, "application/json")
    event = one.json()["event"]
    assert event == {
        "eventId": event["eventId"],
        "sessionId": "s",
        "actorId": "ada",
        "role": "USER",
        "content": [{"text": "hello"}],
        "createdAt": "2024-05-01T12:00:00Z",
        "systemTimestamp": event["systemTimestamp"],
    }
    several = await http.post(EVENTS, json={"events": [TURN, TURN], "ttl": "PT1H"})
    assert (several.status_code, len(several.json()["events"])) == (201, 2)
    unfolded = await http.post("/events", json={"events": [TURN | {"sessionId": "s"}], "ack": "log"})
    assert unfolded.status_code == 202

    assert (await http.delete(EVENTS, params={"last": 3})).status_code == 204
    times = {"createdAt": event["systemTimestamp"], "updatedAt": unfolded.json()["events"][0]["systemTimestamp"]}
    assert (await http.get("/sessions/s")).json() == {"sessionId": "s", "ownerId": "ada", "events": [event], **times}
    for _ in range(2):
        assert (await http.delete("/sessions/s")).status_code == 204
    missing = await http.get("/sessions/s")
    assert (missing.status_code, missing.json()["type"]) == (404, "/errors/resource-not-found")


async def test_creating_a_session_twice_is_a_conflict(http):
    made = (await http.post("/sessions", json=TURN)).json()["event"]["sessionId"]
    again = await http.post("/sessions", json=TURN | {"sessionId": made})
    assert (again.status_code, again.json()["existingId"]) == (409, made)


async def test_an_id_is_any_printable_text(http):
    ids = ["a/b/events", "50% off?#", " spaced ", "会话 🙂", "'; DROP TABLE turnlog.turns; --", "x" * 255]
    for session_id in ids:
        path = f"/sessions/{quote(session_id, safe='')}"
        assert (await http.post(f"{path}/events", json=TURN | {"ownerId": session_id})).status_code == 201
        session = (await http.get(path)).json()
        assert (session["sessionId"], session["ownerId"]) == (session_id, session_id)


async def test_listing_pages_through_every_sort(http):
    for n in range(5):
        await http.post(f"/sessions/s{n}/events", json=TURN | {"ownerId": "ada" if n else "bob"})
    for sort_by, order, expected in [
        ("sessionId", "", "1234"),
        ("createdAt", "ASC", "1234"),
        ("UPDATED_AT", "", "4321"),
    ]:
        query, seen = {"ownerId": "ada", "sortBy": sort_by, "sortOrder": order, "limit": 3, "cursor": ""}, ""
        while query["cursor"] is not None:
            page = (await http.get("/sessions", params=query)).json()
            seen += "".join(row["sessionId"][1] for row in page["items"])
            query["cursor"] = page.get("nextCursor")
        assert (seen, page["total"]) == (expected, 4)

    cursor = (await http.get("/sessions", params={"includeAll": "true", "limit": 1})).json()["nextCursor"]
    for query in ({}, {"includeAll": "true", "ownerId": "ada"}, {"ownerId": "ada", "cursor": cursor}):
        assert (await http.get("/sessions", params=query)).status_code == 400


async def test_bad_input_names_its_field_and_logs_nothing(http, turnlog):
    before = await turnlog.pipeline.log.ends()
    too_many = [TURN] * (limits.TURNS_PER_REQUEST + 1)
    cases = [
        (b'{"role": ', 400, "JSON"),
        (b'{"role": "user", "content": "\xff"}', 400, "UTF-8"),
        (b'{"metadata": ' + b"[" * 100_000, 400, "nests"),
        (b" " * (limits.REQUEST_BYTES + 1), 413, "body"),
        ([], 400, "object"),
        ({"content": "x"}, 400, "role"),
        ({"role": "user"}, 400, "content"),
        ({"events": [TURN, TURN | {"role": "robot"}]}, 400, "events[1].role"),
        ({"events": []}, 400, "events"),
        ({"events": too_many}, 400, "events"),
        (TURN | {"content": [{"type": "text"}]}, 400, "content[0]"),
        (TURN | {"content": [{"type": "tool_result"}]}, 400, "content[0]"),
        (TURN | {"content": "é" * (limits.TURN_BYTES // 2 + 1)}, 413, "content"),
        (TURN | {"metadata": "x" * limits.METADATA_BYTES}, 413, "metadata"),
        (TURN | {"metadata": nested(limits.NESTING + 1)}, 400, "metadata"),
        (TURN | {"createdAt": "yesterday"}, 400, "createdAt"),
        (TURN | {"createdAt": "0001-01-01T00:00:00+01:00"}, 400, "createdAt"),
        (TURN | {"ownerId": "x" * 256}, 400, "ownerId"),
        (TURN | {"ownerId": "ada\n"}, 400, "printable text - at `$.ownerId`"),
        (TURN | {"ownerId": "a\0"}, 400, "ownerId"),
        (TURN | {"owner_id": "ada"}, 400, "owner_id"),
        (TURN | {"sessionId": "other"}, 400, "sessionId"),
        (TURN | {"ttl": "1h"}, 400, "ttl"),
        (TURN | {"ttl": "PT0S"}, 400, "ttl"),
        (TURN | {"ack": "LOG"}, 400, "Expected 'fold' or 'log', got 'LOG' - at `$.ack`"),
        (TURN | {"role": None}, 400, "role"),
        (TURN | {"owner": None}, 400, "owner"),
        (TURN | {"toolCallId": "c"}, 400, "toolCallId"),
    ]
    for body, status, cause in cases:
        response = await http.post(EVENTS, **{"content" if isinstance(body, bytes) else "json": body})
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    for path in ("/sessions/%00/events", "/sessions/%ff/events", "/sessions//events"):
        response = await http.post(path, json=TURN)
        assert (response.status_code, "sessionId" in response.text) == (400, True)
    assert await turnlog.pipeline.log.ends() == before


async def test_null_for_an_option_means_its_default(http):
    appended = await http.post(EVENTS, json=TURN | {"ownerId": "ada", "storeTools": None, "ack": None, "ttl": None})
    assert appended.status_code == 201
    nulls = dict.fromkeys(["recall", "recallLimit", "window", "includeSummary", "verifyOwner", "format", "maxTokens"])
    context = await http.post("/sessions/s/context", json=nulls)
    assert context.json()["messages"] == [TURN]
    assert (await http.post("/sessions/s/context", json=nulls | {"ownerId": "bo"})).status_code == 403
    recalled = await http.post("/recall", json={"ownerId": "bo", "query": "tea", "limit": None})
    assert recalled.json() == {"items": []}


async def test_the_largest_request_is_stored(http):
    long_id = "🙂" * limits.ID_CHARACTERS
    turn = {"role": "user", "content": "x" * 3000, "actorId": long_id}
    body = {"events": [turn] * limits.TURNS_PER_REQUEST, "ownerId": long_id}
    assert (await http.post(f"/sessions/{long_id}/events", json=body)).status_code == 201
    whole = {"role": "user", "content": "x" * limits.TURN_BYTES, "metadata": nested(limits.NESTING)}
    assert (await http.post(EVENTS, json={"events": [whole] * 3})).status_code == 201


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_unknown_routes_and_stores(http, deployment):
    assert (await http.head(f"{deployment.url}/health")).status_code == 200
    assert (await http.get("/nothing")).json()["type"] == "/errors/no-such-route"
    home = await http.get(f"{deployment.url}/", headers={"authorization": ""})
    assert (home.status_code, home.headers["location"]) == (308, "console/")
    wrong = await http.patch("/sessions/s")
    assert (wrong.status_code, wrong.headers["allow"]) == (405, "DELETE, GET")
    assert (await http.get(f"{deployment.url}/api/v1/stores/other/status")).json()["title"] == "Store Not Found"
    assert (await http.get("/status", headers={"authorization": "Bearer wrong"})).status_code == 401
    assert (await http.get(f"{deployment.url}/health", headers={"authorization": ""})).status_code == 200
