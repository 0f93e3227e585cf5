"""What an API server answers while the workers or Postgres are away, and when it is asked too much."""

import asyncio
import socket
from collections import Counter
from contextlib import asynccontextmanager

import aiohttp
import orjson
import psutil
import pytest

from tests.deployment import API_KEY, eventually
from tests.outages.support import assert_asks_to_retry, on_kafka, on_postgres, store_url
from turnlog.processors.vigil import TRUST_SECONDS


def turn(text, **more):
    return {"role": "user", "content": text, "idempotencyKey": text, "ownerId": "ann", **more}


async def appended(web, session, text):
    async def is_stored():
        return (await web.post(f"{session}/events", json=turn(text))).status_code == 201

    await eventually(is_stored)


async def texts(web, session):
    async def read():
        return (await web.get(session)).json().get("events")

    return [event["content"][0]["text"] for event in await eventually(read)]


@on_kafka
async def test_without_workers_the_log_takes_writes_and_reads_go_on(rig, web):
    api, worker = await rig.start("api", "serve", "--no-worker"), await rig.start("worker", "worker")
    session = f"{store_url(api)}/sessions/s"
    await appended(web, session, "one")
    worker.kill()

    assert (await web.post(f"{session}/events", json=turn("two", ack="log"))).status_code == 202
    assert await texts(web, session) == ["one"]
    waiting = web.post(f"{session}/events", json=turn("three")), web.delete(f"{store_url(api)}/sessions/other")
    for reply in await asyncio.gather(*waiting):
        assert_asks_to_retry(reply, "a worker")

    await worker.start()
    await appended(web, session, "three")
    assert await texts(web, session) == ["one", "two", "three"]


@on_kafka
@pytest.mark.parametrize("how", ["killed", "paused"])
async def test_without_postgres_the_log_takes_writes_and_all_else_fails(rig, web, postgres, how):
    @asynccontextmanager
    async def paused():
        with postgres.paused():
            yield

    store = store_url(await rig.start("api", "serve"))
    session = f"{store}/sessions/s"
    await appended(web, session, "one")
    async with postgres.killed() if how == "killed" else paused():
        await asyncio.sleep(TRUST_SECONDS)  # a read that is let through before has its own, longer deadline
        others = asyncio.gather(
            web.get(session),
            web.post(f"{session}/context"),
            web.get(f"{store}/sessions?includeAll=true"),
            web.post(f"{store}/recall", json={"ownerId": "ann", "query": "one"}),
            web.get(f"{store}/status"),
            web.post(f"{store}/sessions/other/events", json=turn("other")),
            web.delete(f"{store}/owners/bob"),
        )
        for text in ("two", "three"):
            assert (await web.post(f"{session}/events", json=turn(text, ack="log"))).status_code == 202
        for reply in await others:
            assert_asks_to_retry(reply, "Postgres")
        assert (await web.post(f"{session}/events", json=turn("four", ack="log"))).status_code == 202
    await appended(web, session, "five")
    assert await texts(web, session) == ["one", "two", "three", "four", "five"]


@on_postgres
async def test_a_statement_that_is_under_way_when_postgres_stops_answering_can_be_given_up(deployment, postgres):
    db = (await deployment.start(worker=False)).pipeline.db
    await db.fetch("SELECT 1")
    with postgres.paused():
        asking = asyncio.create_task(db.fetch("SELECT 1"))
        await asyncio.sleep(0.1)
        asking.cancel()
        assert (await asyncio.wait([asking], timeout=20))[0] == {asking}
    assert await db.fetchval("SELECT 1") == 1


@on_postgres
async def test_a_connection_to_a_host_that_vanished_is_given_up(turnlog):
    """No proxy can fake that, as its kernel answers the probes. So this checks that the probes are asked for."""
    async with turnlog.pipeline.db.pool.acquire() as connection:
        link = connection._transport.get_extra_info("socket")
        assert link.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
        assert link.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE) <= 30


async def test_overload_is_refused_in_bounded_memory(rig, web, postgres):
    """600 MB are offered at once to a server that can finish none of it."""
    api = await rig.start("api", "serve", "--no-worker")
    body = orjson.dumps({"role": "user", "content": "x" * 10**6})
    process, answers = psutil.Process(api.process.pid), Counter()
    peak = idle = process.memory_info().rss

    async def offer(http, number):
        async with http.post(f"{store_url(api)}/sessions/s{number}/events", data=body) as reply:
            answers[reply.status, reply.headers.get("retry-after")] += 1

    headers, connector = {"authorization": f"Bearer {API_KEY}"}, aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(headers=headers, connector=connector) as http:
        with postgres.paused():
            flood = asyncio.gather(*(offer(http, number) for number in range(600)))
            while not flood.done():
                peak = max(peak, process.memory_info().rss)
                await asyncio.wait([flood], timeout=0.02)
            await flood
    assert set(answers) == {(429, "1"), (503, "1")}
    assert peak - idle < 500 * 2**20

    await rig.start("worker", "worker")
    await appended(web, f"{store_url(api)}/sessions/after", "calm again")
