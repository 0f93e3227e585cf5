"""Kafka loses a broker, its records, or its voice."""

import asyncio
import shutil
from contextlib import ExitStack

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions

from tests.deployment import Deployment, eventually
from tests.faults.rig import Rig, Server
from tests.faults.workload import Workload
from tests.outages.support import (
    assert_asks_to_retry,
    assert_sound_and_replayable,
    on_kafka,
    said,
    say,
    shared_among,
    store_url,
)
from turnlog.errors import Misconfigured
from turnlog.local.kafka import LocalKafka
from turnlog.log.kafka.client import started


def admin_of(deployment):
    return started(deployment.settings, AIOKafkaAdminClient(bootstrap_servers=deployment.options["kafka"]))


async def partitions_of(deployment, topic):
    async with admin_of(deployment) as admin:
        return (await admin.describe_topics([topic]))[0]["partitions"]


@pytest.fixture
async def brokers(tmp_path):
    exits = ExitStack()
    yield [Server(broker) for broker in await asyncio.to_thread(exits.enter_context, LocalKafka.cluster(tmp_path))]
    await asyncio.to_thread(exits.close)


async def test_a_cluster_of_three_loses_its_leader(brokers, postgres, tmp_path):
    deployment = Deployment(postgres.address, ",".join(broker.local.address for broker in brokers), tmp_path)

    async def replicated():
        partitions = await partitions_of(deployment, deployment.name)
        return all(len(partition["isr"]) == 3 for partition in partitions) and partitions

    with Rig(deployment, tmp_path) as rig:
        await rig.start("api", "serve", "--no-worker")
        await shared_among(await rig.start("worker", "worker"))
        assert {len(p["replicas"]) for p in await partitions_of(deployment, f"{deployment.name}.assignments")} == {3}
        async with Workload.on(rig.urls) as workload:
            async with workload.running():
                await workload.advance()
                leader = brokers[(await eventually(replicated))[0]["leader"] - 1]
                leader.kill()
                await workload.advance(1500)
            await assert_sound_and_replayable(workload, rig)  # all with the old leader still dead


async def test_a_log_restored_from_an_older_backup_is_refused(kafka, postgres, tmp_path):
    deployment = Deployment(postgres.address, kafka.address, tmp_path)
    with Rig(deployment, tmp_path) as rig:
        worker = await rig.start("worker", "worker")
        async with deployment.open(worker=False) as turnlog:
            await say(turnlog, "one")
            with kafka.paused():
                shutil.copytree(kafka.local.data, tmp_path / "backup")
            await say(turnlog, "two", "three")
        async with kafka.killed():
            await kafka.stop()
            shutil.rmtree(kafka.local.data)
            (tmp_path / "backup").rename(kafka.local.data)
        assert await worker.exit_code() == 1
        assert "has lost records" in worker.said.splitlines()[-1]
        worker.spawn()
        assert await worker.exit_code() == 1
        assert "The log is shorter than the projections" in worker.said.splitlines()[-1]
    assert len(await deployment.sql(f"SELECT FROM {deployment.name}.turns")) == 3


@on_kafka
async def test_partitions_added_under_a_live_server_scatter_no_session(deployment, turnlog):
    sessions = [f"s{number}" for number in range(8)]
    for session in sessions:
        await say(turnlog, "before", session=session)
    async with admin_of(deployment) as admin:
        await admin.create_partitions({deployment.name: NewPartitions(5)})

    async def grown():
        return len(await partitions_of(deployment, deployment.name)) == 5

    await eventually(grown)
    for session in sessions:
        await say(turnlog, "after", session=session)
        assert await said(turnlog, session) == ["before", "after"]
    with pytest.raises(Misconfigured, match="has 5 partitions but was created with 2"):
        await deployment.start()


async def test_while_kafka_is_silent_writes_fail_reads_go_on_and_a_worker_can_stop(kafka, postgres, web, tmp_path):
    with Rig(Deployment(postgres.address, kafka.address, tmp_path), tmp_path) as rig:
        api, worker = await rig.start("api", "serve"), await rig.start("worker", "worker")
        session = f"{store_url(api)}/sessions/s"

        async def append(text):
            return await web.post(f"{session}/events", json={"role": "user", "content": text, "idempotencyKey": text})

        async def is_stored(text):
            return (await append(text)).status_code == 201

        await eventually(lambda: is_stored("one"))
        await shared_among(api, worker)
        with kafka.paused():
            assert_asks_to_retry(await append("two"), "outcome is unknown")
            assert len((await web.get(session)).json()["events"]) == 1
            worker.process.terminate()
            async with asyncio.timeout(30):  # the grace that Kubernetes gives
                assert await worker.exit_code() == 0
        await eventually(lambda: is_stored("two"))
        assert [event["content"][0]["text"] for event in (await web.get(session)).json()["events"]] == ["one", "two"]
