"""The Faust worker: it shares the partitions among the workers, and supervises the folds of its own share.

Faust hands an agent one record at a time, at a thirtieth of the rate of the consumer beneath it. So the group
subscribes to an empty topic with as many partitions as the log, and each worker reads, in batches, the log partitions
whose numbers it is given. That takes only Faust's public signals, and no rebalance ever waits for a fold.
"""

import asyncio
import logging
from collections.abc import AsyncIterable, Set
from typing import Any

import faust
from faust.types import TP, AppT
from faust.types.auth import CredentialsT

from turnlog.errors import Unavailable
from turnlog.log.kafka.client import tls_context
from turnlog.log.kafka.topic import ensure_topic
from turnlog.processors.follower import Follower
from turnlog.processors.pipeline import Pipeline
from turnlog.settings import Settings

logger = logging.getLogger(__name__)


async def follow_with_faust(pipeline: Pipeline) -> None:
    """Until the group has answered, which takes seconds after a crash, the worker folds every partition."""
    settings, follower = pipeline.settings, Follower(pipeline)
    topic = f"{settings.topic}.assignments"
    await ensure_topic(settings, topic, pipeline.log.partitions, {"cleanup.policy": "delete"})
    app = _app(settings)

    @app.agent(app.topic(topic))
    async def subscribe(records: AsyncIterable[bytes]) -> None:
        async for _ in records:
            pass

    @app.on_partitions_assigned.connect  # type: ignore[arg-type]
    async def reassign(sender: AppT, assigned: Set[TP], **details: Any) -> None:
        follower.partitions = frozenset(tp.partition for tp in assigned if tp.topic == topic)
        logger.info("This worker folds partitions %s.", sorted(follower.partitions))

    async def supervise() -> None:
        await app.start()
        await app.wait_until_stopped()
        raise Unavailable(f"The Faust worker has stopped ({app.crash_reason!r}).")

    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(follower.run())
            tasks.create_task(supervise())
    finally:
        await app.stop()


def _app(settings: Settings) -> faust.App:
    return faust.App(
        f"{settings.topic}.{settings.schema}",
        loop=asyncio.get_running_loop(),
        broker=[f"kafka://{address.strip()}" for address in (settings.kafka or "").split(",")],
        broker_credentials=_credentials(settings),
        # The shortest that brokers allow by default: a dead worker's partitions wait this long.
        broker_session_timeout=6,
        broker_heartbeat_interval=1,
        broker_request_timeout=15,
        key_serializer="raw",
        value_serializer="raw",
        stream_wait_empty=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )


def _credentials(settings: Settings) -> CredentialsT | None:
    context = tls_context(settings)
    if settings.kafka_security_protocol.startswith("SASL"):
        return faust.SASLCredentials(
            username=settings.kafka_username,
            password=settings.kafka_password,
            mechanism=settings.kafka_sasl_mechanism,
            ssl_context=context,
        )
    return faust.SSLCredentials(context) if context else None
