"""The log as a compacted Kafka topic. An event is its bodies and then its commit, in one produce batch."""

import asyncio
import functools
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import accumulate

import orjson
from aiokafka import AIOKafkaConsumer, TopicPartition

from turnlog import limits
from turnlog.batching import Batcher
from turnlog.errors import Misconfigured
from turnlog.events.event import Event
from turnlog.events.keys import new_id
from turnlog.log.base import QUEUE_BYTES, BodyAddress, Encoded
from turnlog.log.kafka.client import check_options, consumer, outages, started
from turnlog.log.kafka.reader import KafkaReader
from turnlog.log.kafka.records import BODY, COMMIT, IDENTITY
from turnlog.log.kafka.sender import Sender
from turnlog.log.kafka.topic import ensure_log_topic
from turnlog.settings import Settings

# A broker gets one fetch at a time, so one that waits on quiet partitions holds up the busy ones for this long.
_FETCHING = {"fetch_max_wait_ms": 100, "fetch_max_bytes": 8 * 2**20, "max_partition_fetch_bytes": 2 * 2**20}
_TOMBSTONES_PER_BATCH = 10_000


class KafkaLog:
    kind = "kafka"
    preamble = 1  # the identity record
    id: str

    def __init__(self, settings: Settings, partitions: int, offsets: AIOKafkaConsumer, exits: AsyncExitStack) -> None:
        self.partitions = partitions
        self._settings = settings
        self._offsets = offsets
        self._exits = exits
        self._readers: set[KafkaReader] = set()
        self._sender = Sender(settings)
        exits.push_async_callback(self._sender.close)
        # A queue each, so that a partition without a leader holds up no other.
        room = max(QUEUE_BYTES // partitions, 2 * limits.EVENT_BYTES)
        self._appends = [
            Batcher(functools.partial(self._write, partition), batch_weight=limits.EVENT_BYTES, queue_weight=room)
            for partition in range(partitions)
        ]
        for appends in self._appends:
            exits.push_async_callback(appends.close)

    @classmethod
    async def open(cls, settings: Settings) -> "KafkaLog":
        check_options(settings)
        partitions = await ensure_log_topic(settings)
        async with AsyncExitStack() as exits:
            log = cls(
                settings, partitions, await exits.enter_async_context(started(settings, consumer(settings))), exits
            )
            log.id = await log._identify()
            log._exits = exits.pop_all()
            return log

    def append(self, event: Event) -> Awaitable[int]:
        encoded = Encoded.of(event, self.partitions)
        return self._appends[encoded.partition].submit(encoded, encoded.size)

    async def ends(self) -> dict[int, int]:
        wanted = [TopicPartition(self._settings.topic, partition) for partition in range(self.partitions)]
        with outages(self._settings):
            ends = await self._offsets.end_offsets(wanted)
        return {partition.partition: ends[partition] for partition in wanted}

    @asynccontextmanager
    async def reader(self) -> AsyncIterator[KafkaReader]:
        client = consumer(self._settings, **_FETCHING)
        async with started(self._settings, client):
            reader = KafkaReader(self._settings, client, self.partitions)
            self._readers.add(reader)
            try:
                yield reader
            finally:
                self._readers.remove(reader)

    async def erase(self, bodies: Sequence[BodyAddress]) -> None:
        tombstones: dict[int, list[tuple[bytes, None]]] = defaultdict(list)
        for body in bodies:
            tombstones[body.partition].append((BODY + body.key.encode(), None))
        for partition, records in tombstones.items():
            for start in range(0, len(records), _TOMBSTONES_PER_BATCH):
                await self._sender.send(partition, records[start : start + _TOMBSTONES_PER_BATCH])

    async def keep_rolling(self) -> None:
        """Kafka compacts no active segment and rolls one only on a write, so idle partitions need a write."""
        for partition in range(self.partitions):
            await self._sender.send(partition, [(b"roll", None)])

    async def close(self) -> None:
        await self._exits.aclose()

    async def _write(self, partition: int, batch: list[Encoded]) -> list[int]:
        records = []
        for encoded in batch:
            records += [(BODY + key.encode(), body) for key, body in encoded.event.bodies.items()]
            records.append((COMMIT + encoded.event.commit.id.encode(), encoded.commit))
        first = await self._sender.send(partition, records)
        if first is None:
            return [(await self.ends())[partition]] * len(batch)
        ends = [first + count for count in accumulate(len(encoded.event.bodies) + 1 for encoded in batch)]
        for reader in self._readers:
            reader.offer(first, batch, ends)
        return ends

    async def _identify(self) -> str:
        """Read the log's first record, writing one if the topic is new. Of two that race, the first counts."""
        topic = self._settings.topic
        if not any((await self.ends()).values()):
            value = orjson.dumps({"partitions": self.partitions})
            await self._sender.send(0, [(IDENTITY + new_id().encode(), value)])
        first = None
        if (await self.ends())[0]:
            async with started(self._settings, consumer(self._settings, max_partition_fetch_bytes=1)) as client:
                client.assign([TopicPartition(topic, 0)])
                with outages(self._settings):
                    async with asyncio.timeout(30):
                        await client.seek_to_beginning()
                        first = await client.getone()
        if first is None or not (first.key or b"").startswith(IDENTITY):
            raise Misconfigured(
                f"The Kafka topic {topic!r} is not a Turnlog log, or has lost its beginning. Check --topic."
            )
        created_with = orjson.loads(first.value)["partitions"]
        if created_with != self.partitions:
            raise Misconfigured(
                f"The Kafka topic {topic!r} has {self.partitions} partitions but was created with {created_with}. "
                "Another partition count would scatter sessions: move the log to a new topic instead."
            )
        return str(first.key[len(IDENTITY) :].decode())
