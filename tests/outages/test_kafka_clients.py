"""The ways in which Faust and aiokafka are known to lose, repeat or stall, each shown not to reach Turnlog."""

import asyncio
from contextlib import suppress
from importlib.metadata import requires

import asyncpg
import psutil
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from mode.threads import ServiceThread
from packaging.requirements import Requirement

from tests.deployment import Deployment, eventually, idle
from tests.outages.support import on_kafka, retried, said, say, shared_among
from turnlog.errors import Misconfigured
from turnlog.events.commits.sessions import SessionDeleted
from turnlog.events.event import Event
from turnlog.events.keys import new_id
from turnlog.log.kafka.client import consumer, started
from turnlog.log.kafka.topic import ensure_topic
from turnlog.processors.faust_app import _Daemon

pytestmark = on_kafka


def test_pip_cannot_pick_an_aiokafka_that_faust_fails_to_import(log_kind):
    (aiokafka,) = [needed for needed in map(Requirement, requires("turnlog")) if needed.name == "aiokafka"]
    assert "0.15.0" not in aiokafka.specifier


async def test_a_batch_whose_fold_raised_is_not_skipped(rig):
    deployment, worker = rig.deployment, await rig.start("worker", "worker")
    turnlog = await deployment.start(worker=False)
    await say(turnlog, "one")
    await deployment.sql(f"ALTER TABLE {deployment.name}.turns ADD CONSTRAINT broken CHECK (text <> 'two')")
    await turnlog.append_turn("s", "user", "two", ack="log")
    assert await worker.exit_code() == 1

    await deployment.sql(f"ALTER TABLE {deployment.name}.turns DROP CONSTRAINT broken")
    await worker.start()
    await say(turnlog, "three")
    assert await said(turnlog) == ["one", "two", "three"]


async def test_the_groups_offsets_and_records_count_for_nothing(rig):
    """Faust may commit past what was handled, seeks to the group's offsets, and drops what it cannot decode."""
    deployment = rig.deployment
    turnlog, name, address = await deployment.start(worker=False), deployment.name, deployment.options["kafka"]
    for text in ("one", "two"):
        await turnlog.append_turn("s", "user", text, owner_id="ann", ack="log")
    await ensure_topic(deployment.settings, f"{name}.assignments", 2, {})
    async with AIOKafkaProducer(bootstrap_servers=address) as producer:
        await producer.send_and_wait(f"{name}.assignments", b"\xff not JSON")
    ends = {TopicPartition(name, partition): end for partition, end in (await turnlog.pipeline.log.ends()).items()}

    async def commit_past_everything():
        async with AIOKafkaConsumer(bootstrap_servers=address, group_id=f"{name}.{name}") as impostor:
            impostor.assign(list(ends))
            await impostor.commit(ends)

    await commit_past_everything()
    worker = await rig.start("worker", "worker")
    await shared_among(worker)
    await say(turnlog, "three")
    assert await said(turnlog) == ["one", "two", "three"]
    connections = psutil.Process(worker.process.pid).net_connections()
    assert [link for link in connections if link.status == psutil.CONN_LISTEN] == []  # Faust's web server is off


async def test_a_rebalance_does_not_wait_for_a_fold(rig):
    deployment = rig.deployment
    staying, leaving = await asyncio.gather(rig.start("staying", "worker"), rig.start("leaving", "worker"))
    await shared_among(staying, leaving)
    turnlog = await deployment.start(worker=False)
    blocker = await asyncpg.connect(deployment.options["postgres"])
    await blocker.execute(f"BEGIN; LOCK {deployment.name}.turns IN SHARE MODE")
    for number in range(8):
        await turnlog.append_turn(f"s{number}", "user", "held up", ack="log")

    async def both_are_stuck():
        return len(await deployment.sql("SELECT FROM pg_locks WHERE NOT granted")) >= 2

    await eventually(both_are_stuck)
    await leaving.stop()
    await shared_among(staying)
    await blocker.close()
    await idle(turnlog)
    assert [await said(turnlog, f"s{number}") for number in range(8)] == [["held up"]] * 8


async def test_a_producer_that_is_out_of_sequence_is_replaced(turnlog):
    await say(turnlog, "one")
    sequences = turnlog.pipeline.log._sender._producer._txn_manager._sequence_numbers
    for partition in range(2):
        sequences[TopicPartition(turnlog.pipeline.settings.topic, partition)] += 1000
    await say(turnlog, "two")
    assert await said(turnlog) == ["one", "two"]


async def test_a_batch_whose_reply_was_lost_is_stored_once_at_the_offset_told(log_kind, kafka, postgres, tmp_path):
    deployment = Deployment(postgres.address, kafka.address, tmp_path)
    async with deployment.open(worker=False, partitions=1) as turnlog:
        log = turnlog.pipeline.log
        before = await log.append(deletion())
        segment = next(kafka.local.data.glob(f"log/{deployment.name}-0/*.log"))
        size = segment.stat().st_size

        async def has_landed():
            return segment.stat().st_size > size

        with kafka.proxy.losing_replies():
            appending = log.append(deletion())
            await eventually(has_landed)
        assert await appending == before + 1 == (await retried(log.ends))[0]


async def test_sends_at_once_do_not_share_a_batch(deployment):
    sender = (await deployment.start(worker=False)).pipeline.log._sender
    offsets = await asyncio.gather(*(sender.send(1, [(b"%d" % number, None)] * 3) for number in range(20)))
    assert sorted(offsets) == list(range(0, 60, 3))


async def test_a_topic_that_cannot_be_created_is_reported(deployment):
    with pytest.raises(Misconfigured, match=r"Cannot create the Kafka topic.*InvalidConfig"):
        await ensure_topic(deployment.settings, deployment.name, 1, {"cleanup.policy": "nonsense"})


async def test_the_gaps_that_compaction_leaves_are_not_taken_for_lag(deployment):
    deployment.options |= {"kafka_erase_seconds": 2, "partitions": 1}
    turnlog = await deployment.start()
    await say(turnlog, "kept")
    await say(turnlog, "erased", session="gone")
    await retried(turnlog.delete_session, "gone", forget=True)

    async def has_a_gap():
        async with started(deployment.settings, consumer(deployment.settings)) as reader:
            reader.assign([TopicPartition(deployment.name, 0)])
            await reader.seek_to_beginning()
            records = [record for batch in (await reader.getmany(timeout_ms=2000)).values() for record in batch]
        return records and records[-1].offset >= len(records)

    await eventually(has_a_gap, 120)
    await deployment.assert_survives_replay(turnlog)
    assert await said(turnlog) == ["kept"]


def deletion():
    return Event.of(SessionDeleted(stream=new_id(), store=new_id(), forget=False))


async def test_a_reader_can_be_closed_at_any_moment_of_an_outage(log_kind, kafka, postgres, tmp_path):
    """While its fetcher backs off, aiokafka's `stop` raises CancelledError, which would end a follower in silence."""
    async with Deployment(postgres.address, kafka.address, tmp_path).open(worker=False) as turnlog:
        broken = asyncio.Barrier(9)

        async def close_after(delay):
            async with turnlog.pipeline.log.reader() as reader:
                await reader.seek({1: 0})
                await reader.read(0.2)
                await broken.wait()
                await asyncio.sleep(delay)

        closing = [asyncio.create_task(close_after(0.02 * number)) for number in range(8)]
        await broken.wait()
        with kafka.proxy.unreachable():
            await asyncio.wait(closing, timeout=30)
        assert [task.done() and not task.cancelled() and task.result() for task in closing] == [None] * 8


async def test_faust_s_thread_leaves_no_task_behind_on_its_closed_loop(log_kind):
    left = []

    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.Event().wait()
        await asyncio.Event().wait()

    class Consumer(ServiceThread):
        async def on_start(self):
            left.append(asyncio.create_task(stubborn()))

        async def on_thread_stop(self):
            raise ConnectionError  # Faust then skips its own sweep

    consumer = Consumer(Worker=_Daemon)
    await consumer.start()
    consumer._stopped_set()
    await asyncio.to_thread(consumer._thread.join)
    assert left[0].cancelled()
    assert consumer.thread_loop.is_closed()
