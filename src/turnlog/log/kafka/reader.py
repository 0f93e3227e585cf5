"""Follows the topic, and puts events together again from their records."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import OffsetOutOfRangeError

from turnlog.errors import Misconfigured
from turnlog.log.base import Chunk
from turnlog.log.kafka.client import outages
from turnlog.log.kafka.records import BODY, COMMIT, IDENTITY
from turnlog.settings import Settings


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

    async def seek(self, offsets: Mapping[int, int]) -> None:
        self._cursors = {TopicPartition(self._settings.topic, p): _Cursor(offset) for p, offset in offsets.items()}
        if self._consumer.assignment() != self._cursors.keys():
            self._consumer.assign(list(self._cursors))
        self._consumer.resume(*self._cursors)
        for partition, cursor in self._cursors.items():
            self._consumer.seek(partition, cursor.offset)

    async def read(self, wait: float) -> list[Chunk]:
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
