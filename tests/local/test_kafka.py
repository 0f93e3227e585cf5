import asyncio
import os
import signal
import socket

import psutil
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from tests.local.owner import owner_process
from turnlog.errors import Unavailable
from turnlog.local.kafka import LocalKafka


async def ask(address, question):
    admin = AIOKafkaAdminClient(bootstrap_servers=address)
    await admin.start()
    try:
        return await question(admin)
    finally:
        await admin.close()


async def create_topic(address, copies=1):
    await ask(address, lambda admin: admin.create_topics([NewTopic("notes", 1, copies)]))


async def write(address, value):
    async with AIOKafkaProducer(bootstrap_servers=address, enable_idempotence=True) as producer:
        await producer.send_and_wait("notes", value)


async def read(address, count):
    async with AIOKafkaConsumer("notes", bootstrap_servers=address, auto_offset_reset="earliest") as consumer:
        return [(await asyncio.wait_for(consumer.getone(), 60)).value for _ in range(count)]


async def test_nothing_is_lost_when_the_parent_or_the_broker_is_killed(tmp_path):
    kafka = LocalKafka(tmp_path / "é, a b")
    with owner_process(kafka) as (owner, orphan):
        address = kafka.address
        await create_topic(address)
        await write(address, b"first")
        with pytest.raises(Unavailable, match="is in use"):
            kafka.start()
        owner.kill()
    with kafka:
        assert kafka.pid != orphan.pid
        assert kafka.address == address
        assert 0 not in psutil.Process(kafka.pid).uids()
        await write(address, b"second")

        os.kill(kafka.pid, signal.SIGKILL)
        kafka.stop()
        host, port = address.split(":")
        with socket.create_server((host, int(port))):
            kafka.start()
        assert kafka.address != address
        assert await read(kafka.address, 2) == [b"first", b"second"]

        topic = ConfigResource(ConfigResourceType.TOPIC, "notes", {"flush.messages": None})
        [reply] = await ask(kafka.address, lambda admin: admin.describe_configs([topic]))
        assert reply.to_object()["resources"][0]["config_entries"][0]["config_value"] == "1"
    assert (kafka.data / "log/.kafka_cleanshutdown").exists()


async def test_a_cluster_outlives_the_loss_of_its_leader(tmp_path):
    with LocalKafka.cluster(tmp_path) as brokers:
        await create_topic(brokers[0].address, copies=3)
        await write(brokers[0].address, b"before")
        [topic] = await ask(brokers[0].address, lambda admin: admin.describe_topics(["notes"]))
        leader = brokers.pop(topic["partitions"][0]["leader"] - 1)
        os.kill(leader.pid, signal.SIGKILL)
        await write([broker.address for broker in brokers], b"after")
        leader.start()
        assert await read(leader.address, 2) == [b"before", b"after"]


def test_a_failed_start_names_its_cause(tmp_path):
    with pytest.raises(Unavailable, match=r"num\.io\.threads.*: check .*server\.log$"):
        LocalKafka(tmp_path, {"num.io.threads": "many"}).start()
