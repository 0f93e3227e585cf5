"""What a released format stored must keep opening, and keep saying the same."""

import json

import pytest
from aiokafka import AIOKafkaProducer

from tests.deployment import Deployment, idle
from tests.dumps import dump, load
from tests.golden.record import FOLDER, PARTITIONS, SCHEMA, answers
from turnlog import Turn
from turnlog.errors import Conflict
from turnlog.events.catalog import _decoders
from turnlog.log.kafka.topic import ensure_log_topic

FORMATS = sorted(FOLDER.glob("format-*"))


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def golden(request):
    return request.param


def lines_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def as_far_as(recorded, actual):
    """`actual` without the fields that replies have gained since `recorded`."""
    if isinstance(recorded, dict) and isinstance(actual, dict):
        return {name: as_far_as(recorded[name], value) for name, value in actual.items() if name in recorded}
    if isinstance(recorded, list) and isinstance(actual, list) and len(recorded) == len(actual):
        return [as_far_as(*pair) for pair in zip(recorded, actual, strict=True)]
    return actual


async def assert_answers_as_recorded(deployment, golden):
    recorded = json.loads((golden / "answers.json").read_bytes())
    async with deployment.open(worker=False) as turnlog:
        assert as_far_as(recorded, await answers(turnlog)) == recorded


async def assert_goes_on(deployment):
    """New events must find the old streams, keys and owners under the same hashes."""
    turnlog = await deployment.start()
    before = (await turnlog.get_session("trip", include_summarised_events=True)).events
    with pytest.raises(Conflict):
        await turnlog.append_turn("trip", "user", "Not what this key was used for.", idempotency_key="k")
    added = (await turnlog.append("trip", [Turn("user", "I work as a pilot.")], owner_id="ana")).events
    assert (await turnlog.get_session("trip", include_summarised_events=True)).events == before + added
    await idle(turnlog)
    facts = [memory.text for memory in (await turnlog.search_memories()).items if "work" in memory.text]
    assert facts == ["I work as a pilot."]
    await deployment.assert_survives_replay(turnlog)
    await turnlog.delete_owner("ana")
    assert (await turnlog.list_owners()).items == []
    await deployment.assert_survives_replay(turnlog)


async def load_database(deployment, golden):
    sql = (golden / "database.sql").read_text(encoding="utf-8").replace(SCHEMA, deployment.name)
    await load(deployment.options["postgres"], deployment.name, sql)


async def test_a_backup_restores(deployment, golden):
    code, _, err = await deployment.command("move", "--from-file", golden / "backup.jsonl", "--to-partitions", 3)
    assert code == 0, err
    await assert_answers_as_recorded(deployment, golden)


@pytest.mark.parametrize("log_kind", ["kafka"])
async def test_a_topic_replays(deployment, golden):
    deployment.options["partitions"] = PARTITIONS
    await ensure_log_topic(deployment.settings)
    async with AIOKafkaProducer(bootstrap_servers=deployment.options["kafka"], enable_idempotence=True) as producer:
        for partition, key, value in lines_of(golden / "kafka.jsonl"):
            await producer.send(deployment.name, value and value.encode(), key.encode(), partition)
    await deployment.replay()
    await assert_answers_as_recorded(deployment, golden)
    await assert_goes_on(deployment)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_database_opens_with_its_key_and_equals_a_replay_of_its_log(deployment, golden):
    await load_database(deployment, golden)
    await assert_answers_as_recorded(deployment, golden)
    migrated = await deployment.digest()
    await deployment.replay()
    assert await deployment.digest() == migrated

    http = await deployment.serve(await deployment.start(worker=False))
    http.headers["authorization"] = f"Bearer {(golden / 'key.txt').read_text().strip()}"
    assert [(await http.request(method, "/sessions/trip")).status_code for method in ("GET", "DELETE")] == [200, 403]


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_database_takes_new_writes(deployment, golden):
    await load_database(deployment, golden)
    await assert_goes_on(deployment)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_migrated_database_has_the_tables_of_a_new_one(deployment, golden, postgres_server, tmp_path):
    """This fails if a released SQL file was edited, as no database that has run it will run it again."""

    async def definitions(made):
        async with made.open(worker=False):
            sql = await dump(postgres_server, made.name, "--schema-only")
        return sorted(sql.replace(made.name, SCHEMA).split(";\n"))

    await load_database(deployment, golden)
    async with Deployment(postgres_server, None, tmp_path) as new:
        assert await definitions(deployment) == await definitions(new)


def test_the_golden_logs_hold_every_type_of_event():
    lines = [line for golden in FORMATS for line in lines_of(golden / "backup.jsonl")]
    assert {line["commit"]["type"] for line in lines if "commit" in line} == _decoders().keys()
