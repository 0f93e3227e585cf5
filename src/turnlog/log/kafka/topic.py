"""Creates the topic, and refuses one that would lose events."""

import asyncio

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from turnlog.errors import Misconfigured, Unavailable
from turnlog.log.kafka.client import connection_options, outages, started
from turnlog.log.kafka.records import BATCH_BYTES
from turnlog.settings import Settings


async def ensure_log_topic(settings: Settings) -> int:
    """Returns the topic's partition count."""
    # A tombstone's segment may roll, and is then due for compaction, at half of the promised time. A worker's write
    # rolls it within another quarter, and the last quarter is the cleaner's.
    half = str(settings.kafka_erase_seconds * 500)
    wanted = {
        "cleanup.policy": "compact",
        "max.compaction.lag.ms": half,
        "min.compaction.lag.ms": "0",
        "segment.ms": half,
        "message.timestamp.type": "LogAppendTime",  # else a writer whose clock is ahead would put both off
        "max.message.bytes": str(BATCH_BYTES),
        "unclean.leader.election.enable": "false",
    }
    partitions, config = await ensure_topic(settings, settings.topic, settings.partitions, wanted)
    fix = f"Change the Kafka topic {settings.topic!r}, or choose a new one with --topic."
    if config["cleanup.policy"] != "compact":
        raise Misconfigured(f"cleanup.policy={config['cleanup.policy']} would delete turns; it must be compact. {fix}")
    if int(config["max.message.bytes"]) < BATCH_BYTES:
        raise Misconfigured(f"max.message.bytes must be at least {BATCH_BYTES}, the size of the largest event. {fix}")
    if int(config["max.compaction.lag.ms"]) > int(half):
        raise Misconfigured(
            f"max.compaction.lag.ms must be at most {half}, for erased text to leave the log within "
            f"TURNLOG_KAFKA_ERASE_SECONDS={settings.kafka_erase_seconds}. {fix}"
        )
    if int(config["min.compaction.lag.ms"]):
        raise Misconfigured(f"min.compaction.lag.ms must be 0, or erased text would stay that much longer. {fix}")
    return partitions


async def ensure_topic(
    settings: Settings, topic: str, partitions: int, config: dict[str, str]
) -> tuple[int, dict[str, str]]:
    """Create a topic if it is missing. Returns the partition count and configuration that it really has."""
    async with started(settings, AIOKafkaAdminClient(**connection_options(settings))) as admin:
        with outages(settings):
            if topic not in await admin.list_topics():
                await _create(admin, topic, partitions, config)
            for _ in range(100):  # brokers learn of a new topic a moment after its creation
                if described := await _describe(admin, topic):
                    return described
                await asyncio.sleep(0.1)
    raise Unavailable(
        f"The Kafka topic {topic!r} cannot be described. Check the brokers, and this user's rights to it."
    )


async def _create(admin: AIOKafkaAdminClient, topic: str, partitions: int, config: dict[str, str]) -> None:
    replicas = min(len((await admin.describe_cluster())["brokers"]), 3)
    config = config | {"min.insync.replicas": str(min(replicas, 2))}
    if replicas == 1:
        config["flush.messages"] = "1"  # with no replica, only the disk makes a write durable
    reply = await admin.create_topics([NewTopic(topic, partitions, replicas, topic_configs=config)])
    for _, code, *message in reply.topic_errors:  # errors are reported here, not raised
        if for_code(code) not in (NoError, TopicAlreadyExistsError):
            raise Misconfigured(f"Cannot create the Kafka topic {topic!r} ({for_code(code).__name__}: {message}).")


async def _describe(admin: AIOKafkaAdminClient, topic: str) -> tuple[int, dict[str, str]] | None:
    (described,) = await admin.describe_topics([topic])
    (reply,) = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, topic)])
    code, *_, entries = reply.resources[0]
    if code or described["error_code"] or not described["partitions"]:
        return None
    return len(described["partitions"]), {name: value for name, value, *_ in entries}
