"""Feeds the log from a platform's own Kafka topic of plain JSON turns.

Offsets are committed after the turns are stored, and a turn's idempotency key names its record. So a record that is
delivered again, after a crash or a rebalance, has no second effect.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, NamedTuple

import msgspec
from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError
from msgspec import Meta

from turnlog import limits
from turnlog.errors import Invalid, NotFound, TooLarge
from turnlog.events.event import YEARS
from turnlog.events.keys import hashed
from turnlog.log.kafka.client import check_options, connection_options, outages, started
from turnlog.producers.retrying import patiently
from turnlog.producers.turns import clean_turn
from turnlog.settings import Settings
from turnlog.wire import codec
from turnlog.wire.base import Id
from turnlog.wire.sessions import Appended, SessionTurn
from turnlog.wire.turns import Turn

AppendMany = Callable[..., Awaitable[Appended]]

# Confluent's serializers put a zero byte and a schema's number before the JSON.
_REGISTRY_PREFIX = 5
_LATEST_MS = datetime(YEARS[-2], 1, 1, tzinfo=UTC).timestamp() * 1000
_log = logging.getLogger(__name__)


class BridgeTurn(Turn, kw_only=True):
    """The value of one record. Key the record by its session, so that Kafka keeps the session's turns in order."""

    session_id: Annotated[Id, Meta(description="The record's key, if left out.")] | None = None
    owner_id: Id | None = None
    namespace_id: Id | None = None


@dataclass
class Tally:
    stored: int = 0
    refused: int = 0
    tool_turns_left_out: int = 0


class _Pending(NamedTuple):
    record: ConsumerRecord
    turn: SessionTurn


class KafkaBridge:
    """`settings.kafka` is the cluster that holds `topic`. Bridges of one `group` share its partitions."""

    def __init__(
        self, append_many: AppendMany, settings: Settings, topic: str, group: str, *, store_tools: bool = False
    ) -> None:
        self._append_many = append_many
        self._settings = settings
        self._topic = topic
        self._group = group
        self._store_tools = store_tools
        self.tally = Tally()

    async def run(self, *, until_caught_up: bool = False) -> None:
        check_options(self._settings)
        consumer = AIOKafkaConsumer(
            group_id=self._group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            **connection_options(self._settings),
        )
        async with started(self._settings, consumer):
            with outages(self._settings):
                if self._topic not in await consumer.topics():
                    raise NotFound.of("topic", self._topic)
            consumer.subscribe([self._topic])
            while not (until_caught_up and await self._is_caught_up(consumer)):
                batches = await patiently(lambda: self._poll(consumer), None)
                await self._store([record for records in batches.values() for record in records])
                await patiently(lambda: self._commit(consumer, batches), None)  # noqa: B023 - awaited at once

    async def _poll(self, consumer: AIOKafkaConsumer) -> dict[TopicPartition, list[ConsumerRecord]]:
        with outages(self._settings):
            return dict(await consumer.getmany(timeout_ms=200, max_records=5000))

    async def _commit(self, consumer: AIOKafkaConsumer, batches: dict[TopicPartition, list[ConsumerRecord]]) -> None:
        # After a rebalance the partition's next reader starts from the last commit, and its repeats are dropped.
        with outages(self._settings), suppress(CommitFailedError, IllegalStateError):
            if batches:
                await consumer.commit({partition: records[-1].offset + 1 for partition, records in batches.items()})

    async def _is_caught_up(self, consumer: AIOKafkaConsumer) -> bool:
        with outages(self._settings), suppress(IllegalStateError):
            if partitions := list(consumer.assignment()):
                ends = await consumer.end_offsets(partitions)
                return all([await consumer.position(partition) >= end for partition, end in ends.items()])
        return False

    async def _store(self, records: list[ConsumerRecord]) -> None:
        sessions: dict[str, list[_Pending]] = {}
        for record in records:
            if record.value is None:  # a tombstone is the topic's own housekeeping
                continue
            try:
                turn = read_record(record)
                kept = clean_turn(turn, self._store_tools)
            except (Invalid, TooLarge) as error:
                self._refuse(record, error.detail)
                continue
            if kept is None or (turn.tool_calls and not kept.tool_calls):
                self._leave_out_tools()
            if kept:
                sessions.setdefault(turn.session_id, []).append(_Pending(record, turn))
        tasks = [asyncio.create_task(self._store_session(pending)) for pending in sessions.values()]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def _store_session(self, pending: list[_Pending]) -> None:
        for run in _in_runs(pending):
            await self._append(run)

    async def _append(self, run: list[_Pending]) -> None:
        turns = [turn for _, turn in run]
        reply = await patiently(lambda: self._append_many(turns, store_tools=self._store_tools), None)
        if not reply.errors:
            self.tally.stored += len(run)
        elif len(run) == 1:
            self._refuse(run[0].record, reply.errors[0].detail)
        else:  # an append is all or nothing, and only the record at fault may be lost
            await self._append(run[: len(run) // 2])
            await self._append(run[len(run) // 2 :])

    def _refuse(self, record: ConsumerRecord, cause: str) -> None:
        self.tally.refused += 1
        _log.warning("Skipped %s, partition %d, offset %d: %s", record.topic, record.partition, record.offset, cause)

    def _leave_out_tools(self) -> None:
        if not self.tally.tool_turns_left_out:
            _log.warning("The topic holds tool calls or results, which are left out without --store-tools.")
        self.tally.tool_turns_left_out += 1


def read_record(record: ConsumerRecord) -> SessionTurn:
    value = record.value[_REGISTRY_PREFIX:] if record.value.startswith(b"\0") else record.value
    turn: BridgeTurn = codec.loads(value, BridgeTurn)
    if turn.session_id is None:
        if not record.key:
            raise Invalid("The record has neither a key nor a `sessionId`.")
        try:
            turn.session_id = codec.convert(record.key.decode(errors="replace"), Id)
        except Invalid:
            raise Invalid("The record's key is not a session ID: printable UTF-8, up to 255 characters.") from None
    if turn.created_at is None and 0 < record.timestamp < _LATEST_MS:
        turn.created_at = datetime.fromtimestamp(record.timestamp / 1000, UTC)
    # The timestamp and value tell a record from the one that had its offset before the topic was made anew.
    place = (record.topic, record.partition, record.offset, record.timestamp, value.decode(errors="replace"))
    turn.idempotency_key = turn.idempotency_key or hashed("kafka", *map(str, place))
    return SessionTurn(**msgspec.structs.asdict(turn))


def _in_runs(pending: list[_Pending]) -> Iterator[list[_Pending]]:
    """Records that can share an append: few and small enough, and of one owner and namespace."""
    run: list[_Pending] = []
    size = 0
    for item in pending:
        size += len(item.record.value)
        if run and (
            size > limits.REQUEST_BYTES // 4
            or len(run) == limits.TURNS_PER_REQUEST
            or (item.turn.owner_id, item.turn.namespace_id) != (run[0].turn.owner_id, run[0].turn.namespace_id)
        ):
            yield run
            run, size = [], len(item.record.value)
        run.append(item)
    yield run
