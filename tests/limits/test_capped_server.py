"""Bad input and careless clients, against a real server whose memory and processor time the kernel caps."""

import asyncio
import json
import resource
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.deployment import API_KEY, eventually

MIB = 2**20
ROOM_BYTES, PROCESSOR_SECONDS = 768 * MIB, 60
STORE, KEY = "/api/v1/stores/default", f"authorization: Bearer {API_KEY}\r\n"
APPEND = f"POST {STORE}/sessions/s/events HTTP/1.1\r\n"


@pytest.fixture
def log_kind():
    return "postgres"


class Server:
    def __init__(self, http):
        self.http, self.writers = http, []

    async def open(self, head):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.http.base_url.port)
        self.writers.append(writer)
        writer.write(head.encode())
        return reader, writer

    async def status(self, head):
        reader, _ = await self.open(head)
        return int((await reader.readline()).split()[1])

    async def hangs_up_on(self, head, piece):
        """Whether it does so before it has been sent more than its memory."""
        _, writer = await self.open(head)
        with suppress(ConnectionError):
            for _ in range(2 * ROOM_BYTES // len(piece)):
                writer.write(piece)
                await writer.drain()
                await asyncio.sleep(0)
            return False
        return True

    async def idle(self):
        async def is_idle():
            return (await self.http.get("/status")).json().get("idle")

        await eventually(is_idle, 240)
        assert (await self.http.get("/status")).json()["failed"] == 0


@pytest.fixture
async def server(deployment, tmp_path):
    with (tmp_path / "log").open("wb") as log:
        process = await deployment.spawn("serve", "--port", 0, stderr=log)
    url = (await process.stdout.readline()).decode().split()[4].rstrip(",")
    headers = {"authorization": f"Bearer {API_KEY}", "accept": "application/json, text/event-stream"}
    async with httpx.AsyncClient(base_url=url + STORE, headers=headers, timeout=120) as http:
        await http.post("/sessions/first/events", json={"role": "user", "content": "I like tea.", "ownerId": "first"})
        await http.post("/recall", json={"ownerId": "first", "query": "tea"})
        await http.post("/mcp", json={})
        capped = psutil.Process(process.pid)
        capped.rlimit(resource.RLIMIT_DATA, (capped.memory_info().data + ROOM_BYTES,) * 2)
        capped.rlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS,) * 2)
        started = Server(http)
        yield started
        for writer in started.writers:
            writer.transport.abort()
        assert (await http.get("/sessions/first")).status_code == 200
    assert '"error"' not in (tmp_path / "log").read_text().lower()


async def test_huge_and_slow_requests(server):
    http = server.http
    slow = [await server.open(head) for head in ("GET /hea", f"{APPEND}{KEY}content-length: 100\r\n\r\n{{")]
    silent = [await server.open(head) for head in ("", "\r\n")]

    head = "GET /health HTTP/1.1\r\nx: {}\r\n\r\n"
    room = 32 * 2**10 - len("/health") - len("x")
    assert [await server.status(head.format("x" * size)) for size in (room, room + 1)] == [200, 431]
    assert await server.status(f"GET /health?{'x' * 40_000} HTTP/1.1\r\n\r\n") == 431
    assert (await http.get("/sessions", params=dict.fromkeys(map(str, range(101)), 1))).status_code == 400
    chunked = f"{APPEND}{KEY}transfer-encoding: chunked\r\n\r\n"
    for start, piece in [
        ("GET /", b"x"),
        ("GET /health HTTP/1.1\r\nx: ", b"x"),
        ("GET /health HTTP/1.1\r\n", b"x: y\r\n"),
        (f"{chunked}0\r\n", b"trailer: y\r\n"),
        ("", b"GET /health HTTP/1.1\r\n\r\n"),
    ]:
        assert await server.hangs_up_on(start, piece * 2**14), start

    async def gigabyte():
        for _ in range(1024):
            yield b" " * MIB

    for path in ("/sessions/s/events", "/mcp"):
        assert (await http.post(path, content=gigabyte())).status_code == 413
    assert (await http.post("/events", content=gigabyte(), headers={"authorization": "none"})).status_code == 401

    for reader, _ in slow:
        assert (await reader.read()).startswith(b"HTTP/1.1 408")
    assert [await reader.read() for reader, _ in silent] == [b"", b""]


async def test_json_that_is_deep_or_swells_when_parsed(server):
    async def post(path, body):
        reply = await server.http.post(path, content=body, headers={"content-type": "application/json"})
        return reply.status_code

    turn = b'{"role": "user", "content": "Hi.", "metadata": %b}'
    call = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search_long_term_memory", '
    for depth in (150, 900, 20_000, 1_000_000):
        deep = b"[" * depth + b"]" * depth
        assert await post("/sessions/s/events", turn % deep) in (400, 413)
        assert (
            await post("/memories", b'{"memories": [{"ownerId": "a", "text": "a", "attributes": {"a": %b}}]}' % deep)
            == 400
        )
        assert await post("/mcp", call + b'"arguments": {"filter": %b}}}' % deep) in (200, 400)
    assert await post("/sessions/s/events", turn % (b"9" * (3 * MIB))) == 400

    empties = b"[%b{}]" % (b"{}," * 20_000)
    many = b'{"events": [%b]}' % b",".join([turn % empties] * 64)
    statuses = await asyncio.gather(*(post(f"/sessions/s{number}/events", many) for number in range(16)))
    assert {201, 503} & set(statuses)  # 503 is a slow machine's, with the write under way
    assert set(statuses) <= {201, 429, 503}
    await server.idle()


async def test_text_queries_and_patterns_that_are_hard_to_match(server):
    http, owner = server.http, {"ownerId": "ana"}
    patterns = ["(a+)+$b", "(x|xx)*y", "a(.*b)?"]
    rules = [{"pattern": pattern} for pattern in patterns] + [{"detector": name} for name in ("email", "phone", "card")]
    settings = {"exclusions": rules, "summaryThreshold": 2, "summaryRetain": 1}
    assert (await http.patch(str(http.base_url).rstrip("/"), json=settings)).is_success
    for piece in ("a", "x", " ", "1-", "I am ", "a.", "我", "e\u0301", "\n"):
        text = piece * (MIB // len(json.dumps(piece, ensure_ascii=False).encode()[1:-1]))
        assert (await http.post("/sessions/s/events", json=owner | {"role": "user", "content": text})).is_success
        await server.idle()
        for path, fields in [
            ("/recall", owner | {"query": text}),
            ("/memories/search", {"query": text[:50_000]}),
            ("/sessions/s/context", {"recall": True, "maxTokens": 100_000}),
            ("/sessions/new/context", owner | {"recall": True, "query": text[:100]}),
        ]:
            assert (await http.post(path, json=fields)).status_code == 200, (piece, path)


async def test_a_session_larger_than_the_memory_and_readers_that_never_read(deployment, server):
    await server.http.post("/sessions/s/events", json={"events": [{"role": "system", "content": "Hi."}] * 1000})
    await server.idle()
    await deployment.sql(f"UPDATE {deployment.name}.turns SET text = repeat('x', {MIB}) WHERE role = 'system'")
    page = (await server.http.get("/sessions/s")).json()
    assert (len(page["events"]), "olderCursor" in page) == (8, True)
    for _ in range(100):
        assert await server.status(f"GET {STORE}/sessions/s HTTP/1.1\r\n{KEY}\r\n") == 200
    readers = [server.status(f"GET {STORE}/sessions/s HTTP/1.1\r\n{KEY}\r\n") for _ in range(100)]
    assert set(await asyncio.gather(*readers)) <= {200, 429}
