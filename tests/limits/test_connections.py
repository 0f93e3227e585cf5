"""Clients that the limits on a connection must leave alone."""

import asyncio

import pytest

from tests.deployment import API_KEY
from turnlog import limits

TURN = b'{"role": "user", "content": "Hi."}'
HEAD = f"POST /api/v1/stores/default/sessions/s/events HTTP/1.1\r\nauthorization: Bearer {API_KEY}\r\n".encode()
APPEND = b"%bcontent-length: %d\r\n\r\n%b" % (HEAD, len(TURN), TURN)


@pytest.fixture
def log_kind():
    return "postgres"


@pytest.fixture
async def send(http):
    """On one connection. Returns the status of each reply."""
    reader, writer = await asyncio.open_connection("127.0.0.1", http.base_url.port)

    async def exchange(data, replies=1):
        writer.write(data)
        statuses = []
        for _ in range(replies):
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
            statuses.append(int(head.split()[1]))
        return statuses

    yield exchange
    writer.close()


async def test_the_time_to_send_does_not_run_while_a_request_is_answered_or_between_requests(
    turnlog, send, monkeypatch
):
    monkeypatch.setattr(limits, "SENDING_SECONDS", 0.05)
    write = turnlog.pipeline.write

    async def write_slowly(*event, **options):
        await asyncio.sleep(0.2)
        return await write(*event, **options)

    monkeypatch.setattr(turnlog.pipeline, "write", write_slowly)
    assert await send(APPEND) == [201]
    await asyncio.sleep(0.2)
    assert await send(APPEND) == [201]


async def test_a_hundred_pipelined_requests_and_a_body_in_tiny_chunks(send):
    assert await send(APPEND * 100, 100) == [201] * 100
    chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in TURN.ljust(100_000))
    assert await send(HEAD + b"transfer-encoding: chunked\r\n\r\n" + chunks + b"0\r\n\r\n") == [201]


async def test_an_offer_to_switch_to_http_2_is_passed_over(send):
    """Java's own HTTP client makes one by default."""
    offer = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAEAAEAA\r\ncontent-length"
    assert await send(APPEND.replace(b"content-length", offer) + APPEND, 2) == [201, 201]


@pytest.mark.parametrize(
    "junk", [b"\x16\x03\x01\x02\x00", b"CONNECT a.example:1 HTTP/1.1\r\n\r\n", HEAD + b"\0\r\n\r\n"]
)
async def test_what_is_not_a_request_is_refused(send, junk):
    assert await send(junk) == [400]
