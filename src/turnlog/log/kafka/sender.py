"""Sends records as one produce batch, within a deadline."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError

from turnlog.errors import Unavailable
from turnlog.log.kafka.client import connection_options, outages
from turnlog.log.kafka.records import BATCH_BYTES
from turnlog.settings import Settings

_DEADLINE_SECONDS = 10


class Sender:
    """aiokafka's idempotent producer retries without end and can get stuck, so one that fails is replaced."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._producer: AIOKafkaProducer | None = None
        self._starting = asyncio.Lock()
        self._stopping: set[asyncio.Task[None]] = set()

    async def send(self, partition: int, records: Sequence[tuple[bytes, bytes | None]]) -> int | None:
        """Returns the first record's offset; None if the broker took a retry for a duplicate and did not say."""
        producer = self._producer or await self._start()
        batch = producer.create_batch()
        for key, value in records:
            if batch.append(key=key, value=value, timestamp=None) is None:
                raise ValueError("The records do not fit one batch.")
        batch.close()  # an open batch would absorb other sends
        try:
            with outages(self._settings):
                async with asyncio.timeout(_DEADLINE_SECONDS):
                    sent = await (await producer.send_batch(batch, self._settings.topic, partition=partition))
        except Unavailable:
            self._retire(producer)
            raise
        return sent.offset if sent is not None and sent.offset >= 0 else None

    async def close(self) -> None:
        if self._producer:
            self._retire(self._producer)
        await asyncio.gather(*self._stopping)

    async def _start(self) -> AIOKafkaProducer:
        async with self._starting:
            if self._producer is None:
                producer = AIOKafkaProducer(
                    enable_idempotence=True,
                    acks="all",
                    max_batch_size=BATCH_BYTES,
                    max_request_size=BATCH_BYTES,
                    **connection_options(self._settings),
                )
                try:
                    with outages(self._settings):
                        async with asyncio.timeout(_DEADLINE_SECONDS):
                            await producer.start()
                except BaseException:
                    self._retire(producer)
                    raise
                self._producer = producer
            return self._producer

    def _retire(self, producer: AIOKafkaProducer) -> None:
        if self._producer is producer:
            self._producer = None
        task = asyncio.create_task(_stop(producer))
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)


async def _stop(producer: AIOKafkaProducer) -> None:
    # `stop` waits for unsent batches for ever. Left running, they could land long after their writers gave up.
    try:
        async with asyncio.timeout(0.5):
            await producer.stop()
    except (TimeoutError, KafkaError):
        with suppress(KafkaError):
            await producer._sender.close()
        await producer.client.close()
