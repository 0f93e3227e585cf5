from contextlib import aclosing

from examples.projection.shared_links import PROJECTION
from tests.analytics.test_custom import links
from tests.deployment import Deployment, eventually
from tests.faults.rig import own_postgres
from tests.outages.support import retried
from turnlog.processors.custom.runner import project
from turnlog.service.supervision import alongside
from turnlog.wire.tail import TurnAdded


async def test_a_tail_and_a_projection_wait_out_a_crash_of_postgres(log_kind, request, tmp_path, caplog):
    kafka = request.getfixturevalue("kafka_server") if log_kind == "kafka" else None
    async with own_postgres(tmp_path) as postgres, Deployment(postgres.address, kafka, tmp_path) as deployment:
        turnlog, texts = await deployment.start(), []

        async def collect():
            async with aclosing(turnlog.tail(consumer="c", follow=True)) as changes:
                async for change in changes:
                    texts.extend([change.text] if isinstance(change, TurnAdded) else [])

        async def say(text):
            async def has_arrived():
                return text in texts and text in [url for *_, url in await links(deployment) or ()]

            await retried(turnlog.append_turn, "s", "assistant", text, idempotency_key=text)
            await eventually(has_arrived)

        async def both_wait():
            return caplog.text.count("The tail waits") >= 2

        async with alongside(collect()), alongside(project(turnlog.pipeline, PROJECTION, follow=True)):
            await say("https://before.example")
            async with postgres.killed():
                await eventually(both_wait)
            await say("https://after.example")
        assert texts == ["https://before.example", "https://after.example"]
        assert len(await links(deployment)) == 2
