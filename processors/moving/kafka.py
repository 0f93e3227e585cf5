"""What a move needs of Kafka beyond the log's interface."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from aiokafka import TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import NoError, for_code

from turnlog.errors import Misconfigured
from turnlog.log.kafka.client import connection_options, consumer, outages, started
from turnlog.log.kafka.records import BODY
from turnlog.log.kafka.topic import ensure_topic
from turnlog.settings import Settings


class KafkaMark:
    """An empty topic beside the log's. A record could not be taken back, nor found without reading the whole log."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._topic = f"{settings.topic}.unfinished-move"

    async def is_set(self) -> bool:
        async with self._admin() as admin:
            return self._topic in await admin.list_topics()

    async def set(self) -> None:
        await ensure_topic(self._settings, self._topic, 1, {})

    async def clear(self) -> None:
        await self._delete(self._topic)

    async def discard_log(self) -> None:
        await self._delete(self._settings.topic)

    async def _delete(self, topic: str) -> None:
        async with self._admin() as admin, asyncio.timeout(60):
            if topic not in await admin.list_topics():
                return
            for _, code in (await admin.delete_topics([topic])).topic_error_codes:
                if for_code(code) is not NoError:
                    raise Misconfigured(
                        f"Cannot delete the Kafka topic {topic!r} ({for_code(code).__name__}). That is all that is "
                        "left of this step: have someone who may delete it do so."
                    )
            while topic in await admin.list_topics():  # noqa: ASYNC110 - brokers learn of it a moment later
                await asyncio.sleep(0.1)

    @asynccontextmanager
    async def _admin(self) -> AsyncIterator[AIOKafkaAdminClient]:
        async with started(self._settings, AIOKafkaAdminClient(**connection_options(self._settings))) as admin:
            with outages(self._settings):
                yield admin


async def read_tombstones(
    settings: Settings, starts: Mapping[int, int], ends: Mapping[int, int]
) -> AsyncIterator[tuple[list[str], int]]:
    """The keys of the bodies that were erased between these offsets, with the number of records passed so far."""
    reached = {TopicPartition(settings.topic, p): start for p, start in starts.items() if start < ends[p]}
    if not reached:
        return
    async with started(settings, consumer(settings, fetch_max_bytes=8 * 2**20)) as client:
        client.assign(list(reached))
        for partition, start in reached.items():
            client.seek(partition, start)
        while unfinished := [partition for partition, offset in reached.items() if offset < ends[partition.partition]]:
            with outages(settings):
                fetched = await client.getmany(*unfinished, timeout_ms=500)
                for partition in unfinished:
                    reached[partition] = min(await client.position(partition), ends[partition.partition])
            keys = [
                record.key[len(BODY) :].decode("ascii", "replace")
                for partition, records in fetched.items()
                for record in records
                if record.value is None and record.offset < reached[partition] and (record.key or b"").startswith(BODY)
            ]
            yield keys, sum(offset - starts[partition.partition] for partition, offset in reached.items())
