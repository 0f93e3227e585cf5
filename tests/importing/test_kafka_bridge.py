"""A platform's own topic as a source of turns."""

import asyncio
import json
from datetime import UTC, datetime
from importlib.resources import files
from types import SimpleNamespace

import jsonschema
import msgspec
import pytest
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from tests.deployment import eventually
from tests.importing.support import exported, texts
from turnlog.errors import Invalid, NotFound
from turnlog.producers.kafka_bridge import BridgeTurn, KafkaBridge, read_record
from turnlog.producers.turns import clean_turn
from turnlog.settings import Settings

SCHEMA = json.loads(files("turnlog.producers").joinpath("kafka_bridge.schema.json").read_text())


def value(content, **fields):
    return json.dumps({"role": "user", "content": content, "ownerId": "ann", **fields}).encode()


@pytest.fixture
async def topic(deployment, kafka_server):
    name, admin = f"platform-{deployment.name}", AIOKafkaAdminClient(bootstrap_servers=kafka_server)
    await admin.start()
    await admin.create_topics([NewTopic(name, 2, 1)])
    async with AIOKafkaProducer(bootstrap_servers=kafka_server, compression_type="zstd", linger_ms=5) as producer:

        async def send(*values, key=b"s"):
            await asyncio.gather(*[await producer.send(name, one, key) for one in values])

        yield SimpleNamespace(name=name, send=send, settings=Settings(kafka=kafka_server))
    await admin.delete_topics([name])
    await admin.close()


async def test_each_record_has_one_effect_and_bad_ones_stop_nothing(turnlog, topic, caplog):
    await topic.send(
        value("ok", idempotencyKey="k"),
        value("ok"),
        b"private words",
        value("ok"),
        None,
        value("private words", ownerId="bob"),
        value("private words", idempotencyKey="k"),
        value("private words", role="tool", toolCallId="c"),
        b"\0\0\0\0\7" + value("framed"),
    )
    await topic.send(value("private words"), value("named", sessionId="t"), key=None)

    for group in ("first", "as if nothing had been committed"):
        bridge = KafkaBridge(turnlog.append_many, topic.settings, topic.name, f"{topic.name} {group}")
        await bridge.run(until_caught_up=True)
        assert (bridge.tally.stored, bridge.tally.refused, bridge.tally.tool_turns_left_out) == (5, 4, 1)
        assert (await texts(turnlog), await texts(turnlog, "t")) == (["ok", "ok", "ok", "framed"], ["named"])
    assert "Skipped platform-" in caplog.text
    assert "private words" not in caplog.text


async def test_the_command_follows_the_topic_and_resumes(deployment, turnlog, topic):
    arguments = ("bridge", "kafka", topic.name, "--brokers", topic.settings.kafka)
    process = await deployment.spawn(*arguments)
    await topic.send(value("a"))
    await eventually(lambda: exported(turnlog))
    process.terminate()
    assert await process.wait() == 0

    await topic.send(value("b"))
    code, _, err = await deployment.command(*arguments, "--until-caught-up")
    assert code == 0, err
    assert await texts(turnlog) == ["a", "b"]


async def test_a_missing_topic_is_named(kafka_server):
    with pytest.raises(NotFound, match="no topic 'absent'"):
        await KafkaBridge(None, Settings(kafka=kafka_server), "absent", "unused").run()


def record(raw):
    return SimpleNamespace(topic="t", partition=0, offset=0, timestamp=1700000000000, key=b"s", value=raw)


def test_a_turn_without_a_time_has_its_records():
    assert read_record(record(value("a"))).created_at == datetime.fromtimestamp(1700000000, UTC)


@pytest.mark.parametrize(
    ("fields", "valid"),
    [
        ({"role": "ASSISTANT", "content": [{"text": "a"}], "metadata": [1], "actorId": None}, True),
        ({"role": "assistant", "content": None, "toolCalls": [{"id": "c", "name": "f", "arguments": {}}]}, True),
        ({"role": "human"}, False),
        ({"content": None}, False),
        ({"content": 5}, False),
        ({"ownerId": ""}, False),
        ({"sessionId": "a\tb"}, False),
        ({"owner_id": "ann"}, False),
    ],
)
def test_the_schema_says_what_the_bridge_takes(fields, valid):
    turn = {"role": "user", "content": "a"} | fields
    assert jsonschema.Draft202012Validator(SCHEMA).is_valid(turn) == valid
    if valid:
        assert clean_turn(read_record(record(json.dumps(turn).encode())), True)
    else:
        with pytest.raises(Invalid):
            clean_turn(read_record(record(json.dumps(turn).encode())), True)


def test_the_schema_lists_every_field():
    assert set(SCHEMA["properties"]) == {field.encode_name for field in msgspec.structs.fields(BridgeTurn)}
