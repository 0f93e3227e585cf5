"""Each stated limit admits its own figure, and refuses one more. The figures are those of the docs."""

import json

import pytest

from tests.deployment import idle
from turnlog import Turn, limits
from turnlog.integrations.conversation import Conversation

KIB, MIB = 2**10, 2**20
TURN = {"role": "assistant", "content": "Hi."}
VIEW = {"name": "v", "output": {"format": "TEXT"}, "refreshPolicy": {"mode": "MANUAL"}}
APPEND, MEMORY, SEARCH = "POST /sessions/s/events", "PUT /memories/m", "POST /memories/search"
DEFINE, STORE = "POST /summary-views", "PATCH "


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


def names(count):
    return [f"n{number}" for number in range(count)]


def memory(**fields):
    return {"ownerId": "ana", "text": "Hi."} | fields


def padded(size):
    return json.dumps(TURN).encode().ljust(size)


def schema(count):
    return {"format": "STRUCTURED", "schema": {"fields": [{"name": name, "type": "STRING"} for name in names(count)]}}


def tool(name, **arguments):
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}


# The limit, the status past it, the request, and its body or query for a size.
LIMITS = [
    (4 * MIB, 413, APPEND, padded),
    (4 * MIB, 413, "POST /mcp", lambda n: json.dumps(tool("search_long_term_memory")).encode().ljust(n)),
    (MIB, 413, APPEND, lambda n: TURN | {"content": "é" * (n // 2) + "." * (n % 2)}),
    (64 * KIB, 413, APPEND, lambda n: TURN | {"metadata": "x" * (n - 2)}),
    (32, 400, APPEND, lambda n: TURN | {"metadata": nested(n)}),
    (32, 400, APPEND, lambda n: TURN | {"content": [{"text": "Hi.", "more": nested(n - 2)}]}),
    (1000, 400, APPEND, lambda n: {"events": [TURN] * n}),
    (1000, 400, "PUT /sessions/s/events", lambda n: {"events": [TURN] * n}),
    (1000, 400, "POST /events", lambda n: {"events": [TURN | {"sessionId": "s"}] * n}),
    (255, 400, APPEND, lambda n: TURN | {"actorId": "😀" * n}),
    (255, 400, APPEND, lambda n: TURN | {"idempotencyKey": "k" * n}),
    (255, 400, "POST /sessions", lambda n: TURN | {"sessionId": "s" * n}),
    (100, 400, APPEND, lambda n: TURN | {"ttl": f"P{365 * n}D"}),
    (1000, 400, "GET /sessions", lambda n: {"includeAll": True, "limit": n}),
    (1000, 400, "GET /owners", lambda n: {"limit": n}),
    (500, 400, "POST /sessions/s/context", lambda n: {"window": n}),
    (100, 400, "POST /sessions/s/context", lambda n: {"recallLimit": n}),
    (MIB, 400, "POST /sessions/s/context", lambda n: {"query": "q" * n}),
    (100, 400, "POST /recall", lambda n: {"ownerId": "ana", "query": "q", "limit": n}),
    (50_000, 400, MEMORY, lambda n: memory(text="é" * n)),
    (50, 400, MEMORY, lambda n: memory(topics=names(n))),
    (100, 400, MEMORY, lambda n: memory(topics=["t" * n])),
    (64 * KIB, 400, MEMORY, lambda n: memory(attributes={"a": "x" * (n - 8)})),
    (32, 400, MEMORY, lambda n: memory(attributes=nested(n))),
    (100, 400, "POST /memories", lambda n: {"memories": [memory()] * n}),
    (100, 400, "POST /memories/bulk-delete", lambda n: {"memoryIds": names(n)}),
    (100, 400, SEARCH, lambda n: {"limit": n}),
    (50_000, 400, SEARCH, lambda n: {"query": "q" * n}),
    (100, 400, SEARCH, lambda n: {"filter": {"ownerId": {"in": names(n)}}}),
    (50, 400, SEARCH, lambda n: {"filter": {"attributes": {name: {"number": 1} for name in names(n)}}}),
    (32, 400, "POST /namespaces", lambda n: {"path": "/".join(names(n)), "scope": "SHARED"}),
    (64, 400, "POST /namespaces", lambda n: {"name": "n" * n, "scope": "SHARED"}),
    (200, 400, DEFINE, lambda n: VIEW | {"name": "v" * n}),
    (10_000, 400, DEFINE, lambda n: VIEW | {"output": {"format": "TEXT", "instructions": "i" * n}}),
    (50, 400, DEFINE, lambda n: VIEW | {"output": schema(n)}),
    (16, 400, STORE, lambda n: {"memoryTypes": [{"name": name} for name in names(n)]}),
    (40, 400, STORE, lambda n: {"exclusions": [{"pattern": name} for name in names(n)]}),
    (512, 400, STORE, lambda n: {"exclusions": [{"pattern": "p" * n}]}),
]


async def test_each_limit_is_where_the_docs_say(turnlog, http):
    async def send(request, given):
        method, path = request.split(" ")
        kind = "params" if method == "GET" else "content" if isinstance(given, bytes) else "json"
        headers = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
        return await http.request(method, f"{str(http.base_url).rstrip('/')}{path}", headers=headers, **{kind: given})

    wrong = []
    for limit, status, request, make in LIMITS:
        at, past = await send(request, make(limit)), await send(request, make(limit + 1))
        if not at.is_success or past.status_code != status:
            wrong.append((request, limit, at.status_code, at.text[:150], past.status_code))
    assert wrong == []
    await idle(turnlog)
    assert (await turnlog.status()).failed == 0


async def test_an_append_that_grows_past_one_event_is_refused_whole(turnlog, http):
    ids = {"ownerId": "😀" * 255, "namespace": "😀" * 255}
    await turnlog.store("😀" * 255).put_store()
    path = http.base_url.join(f"../{'😀' * 255}/sessions/{'😀' * 255}")
    reply = await http.post(f"{path}/events", json=ids | {"events": [TURN | {"content": "x" * 4000}] * 1000})
    assert (reply.status_code, "Send fewer" in reply.text) == (413, True)
    assert (await http.get(path)).status_code == 404


@pytest.mark.parametrize(("limit", "size"), [("PAGE_TURNS", 4), ("PAGE_BYTES", 4 * len("10") + 1)])
async def test_a_long_session_comes_newest_first_in_pages(turnlog, http, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    await turnlog.append("s", [Turn("assistant", str(number)) for number in range(10, 22)])

    async def pages(**query):
        found, cursor = [], ""
        while cursor is not None:
            page = (await http.get("/sessions/s", params=query | {"cursor": cursor})).json()
            found.append([int(event["content"][0]["text"]) for event in page["events"]])
            cursor = page.get("olderCursor")
        return found

    assert await pages() == [[18, 19, 20, 21], [14, 15, 16, 17], [10, 11, 12, 13]]
    assert await pages(last=6) == [[18, 19, 20, 21], [16, 17]]
    assert await pages(last=4) == [[18, 19, 20, 21]]
    whole = await Conversation(turnlog, "s", None, None).read()
    assert [turn.content[0]["text"] for turn in whole] == [str(number) for number in range(10, 22)]

    cursor = (await turnlog.get_session("s")).older_cursor
    assert (await http.get("/sessions/other", params={"cursor": cursor})).status_code == 400
    await turnlog.replace("s", [Turn("assistant", "New.")])
    assert (await turnlog.get_session("s", cursor=cursor)).events == []
