"""Follows the topic, and puts events together again from their records."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import OffsetOutOfRangeError

from turnlog.errors import Misconfigured
from turnlog.log.base import Chunk, Encoded
from turnlog.log.kafka.client import outages
from turnlog.log.kafka.records import BODY, COMMIT, IDENTITY
from turnlog.log.offers import Offers
from turnlog.settings import Settings

# After this many of its own batches with no other writer's in between, a process folds them without fetching them.
_ALONE_AFTER_BATCHES = 8
# How long another writer's event may then go unseen, and how long a pause in the process's own may be.
_UNSEEN_SECONDS, _PAUSE_SECONDS = 0.1, 0.025


@dataclass(slots=True)
class _Cursor:
    """`offset` is always between events. `bodies` were read past it, and wait for their commit."""

    offset: int
    bodies: dict[str, bytes] = field(default_factory=dict)


class KafkaReader:
    def __init__(self, settings: Settings, consumer: AIOKafkaConsumer, partitions: int) -> None:
        self._settings = settings
        self._consumer = consumer
        self._partitions = partitions
        self._cursors: dict[TopicPartition, _Cursor] = {}
        self._offers = Offers()
        self._own_ends: dict[int, int] = {}
        self._batches_alone = 0
        # When each partition was last known to hold nothing unread.
        self._seen_at: dict[int, float] = {}
        self._passed_over: set[TopicPartition] = set()

    async def seek(self, offsets: Mapping[int, int]) -> None:
        self._cursors = {TopicPartition(self._settings.topic, p): _Cursor(offset) for p, offset in offsets.items()}
        if self._consumer.assignment() != self._cursors.keys():
            self._consumer.assign(list(self._cursors))
        self._consumer.resume(*self._cursors)
        for partition, cursor in self._cursors.items():
            self._consumer.seek(partition, cursor.offset)
        self._offers.take()
        self._seen_at, self._passed_over = dict.fromkeys(offsets, 0.0), set()

    def offer(self, start: int, batch: list[Encoded], ends: list[int]) -> None:
        """Take one partition's events that this process has just written."""
        partition = batch[0].partition
        self._batches_alone = self._batches_alone + 1 if self._own_ends.get(partition) == start else 0
        self._own_ends[partition] = ends[-1]
        cursor = self._cursors.get(TopicPartition(self._settings.topic, partition))
        if cursor and start >= cursor.offset:
            is_next = not cursor.bodies and self._offers.add(cursor.offset, start, batch, ends)
            self._seen_at[partition] = time.monotonic() if is_next else 0.0

    async def read(self, wait: float) -> list[Chunk]:
        return await self._take_offers() or await self._fetch(wait)

    async def _take_offers(self) -> list[Chunk]:
        if self._batches_alone < _ALONE_AFTER_BATCHES:
            return []
        if not self._offers.chunks and self._are_all_seen():
            await self._offers.wait(_PAUSE_SECONDS)
        if not self._are_all_seen():
            return []
        chunks = self._offers.take()
        for partition, cursor in self._cursors.items():
            if chunk := chunks.get(partition.partition):
                cursor.offset = chunk.end
                self._passed_over.add(partition)
        return list(chunks.values())

    def _are_all_seen(self) -> bool:
        return min(self._seen_at.values(), default=0) > time.monotonic() - _UNSEEN_SECONDS

    async def _fetch(self, wait: float) -> list[Chunk]:
        while self._passed_over:
            partition = self._passed_over.pop()
            self._consumer.seek(partition, self._cursors[partition].offset)
        chunks = []
        with outages(self._settings):
            try:
                fetched = await self._consumer.getmany(timeout_ms=int(wait * 1000))
            except OffsetOutOfRangeError as error:
                raise Misconfigured(f"The Kafka topic has lost records: it no longer holds {error.args[0]}.") from error
            for partition, cursor in list(self._cursors.items()):
                # Compaction leaves gaps, so only the position tells how far the consumer has come.
                position = await self._consumer.position(partition)
                if position > cursor.offset:
                    chunk = self._assemble(partition, cursor, fetched.get(partition, ()), position)
                    if chunk.end > chunk.start or chunk.halted:
                        chunks.append(chunk)
        self._offers.take()  # they start where the cursors were
        self._seen_at = {
            partition.partition: time.monotonic()
            if cursor.offset >= self._own_ends.get(partition.partition, 0)
            else 0.0
            for partition, cursor in self._cursors.items()
        }
        return chunks

    def _assemble(
        self, partition: TopicPartition, cursor: _Cursor, records: Iterable[ConsumerRecord], position: int
    ) -> Chunk:
        chunk = Chunk(partition.partition, cursor.offset, cursor.offset)
        for record in records:
            key, value = record.key or b"", record.value
            if value is None:
                continue
            if key.startswith(BODY):
                cursor.bodies[key[len(BODY) :].decode("ascii", "replace")[:64].replace("\0", "")] = value
            elif key.startswith(COMMIT):
                chunk.add(record.offset, value, cursor.bodies, self._partitions)
                cursor.bodies = {}
                if chunk.halted:
                    self._consumer.pause(partition)
                    del self._cursors[partition]
                    return chunk
            elif not key.startswith(IDENTITY):
                chunk.junk.append((record.offset, "the record's key is neither a body's nor a commit's"))
        if cursor.bodies and position >= (self._consumer.highwater(partition) or position + 1):
            # An event is one batch, so bodies at the very end of the partition will never get a commit.
            chunk.junk.append((position - 1, "a body has no commit"))
            cursor.bodies = {}
        if not cursor.bodies:
            chunk.end = position
        cursor.offset = chunk.end
        return chunk
