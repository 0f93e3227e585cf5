import asyncio
import re

import pytest

from tests.deployment import eventually
from tests.faults.run import replay_violations
from turnlog.errors import Unavailable

on_kafka = pytest.mark.parametrize("log_kind", ["kafka"])
on_postgres = pytest.mark.parametrize("log_kind", ["postgres"])


async def assert_sound_and_replayable(workload, rig):
    """The whole history fits the model, and a replay gives the same projections."""
    await workload.assert_sound(rig)
    assert await replay_violations(rig.deployment) == {}


async def retried(call, *arguments, **options):
    async with asyncio.timeout(120):
        while True:
            try:
                return await call(*arguments, **options)
            except Unavailable:
                await asyncio.sleep(0.1)


async def say(turnlog, *texts, session="s"):
    return [
        await retried(turnlog.append_turn, session, "user", text, owner_id="ann", idempotency_key=text)
        for text in texts
    ]


async def said(turnlog, session="s"):
    return [event.text for event in (await retried(turnlog.get_session, session)).events]


def share_of(worker):
    told = re.findall(r"folds partitions \[(.*?)\]", worker.said)
    return {int(number) for number in re.findall(r"\d+", told[-1])} if told else set()


async def shared_among(*workers, partitions=2):
    async def settled():
        shares = [share_of(worker) for worker in workers]
        return all(shares) and sorted(number for share in shares for number in share) == list(range(partitions))

    await eventually(settled, 120)


async def says(node, text):
    async def has_said():
        return text in node.said

    await eventually(has_said, 120)


def store_url(node):
    return f"{node.url}/api/v1/stores/default"


def assert_asks_to_retry(reply, *causes):
    assert (reply.status_code, reply.headers.get("retry-after")) == (503, "1"), reply.text
    assert any(cause in reply.json()["detail"] for cause in causes), reply.text
