"""What a process checks before it touches anything."""

import asyncio

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewPartitions, NewTopic

from tests.deployment import eventually
from turnlog.api.server import listen
from turnlog.errors import Misconfigured, Unavailable

on_kafka = pytest.mark.parametrize("log_kind", ["kafka"])


@pytest.fixture
async def admin(kafka_server):
    client = AIOKafkaAdminClient(bootstrap_servers=kafka_server)
    await client.start()
    yield client
    await client.close()


@pytest.fixture
def closed_port():
    with listen("127.0.0.1", 0) as listener:
        return listener.getsockname()[1]


async def refusal(deployment, **options):
    try:
        async with deployment.open(worker=False, **options):
            return None
    except Misconfigured as error:
        return error.detail


async def test_processes_may_start_at_once(deployment):
    async def start():
        async with deployment.open(worker=False) as turnlog:
            return turnlog.pipeline.log.id

    assert len(set(await asyncio.gather(*(start() for _ in range(4))))) == 1


@pytest.mark.parametrize("log_kind", ["postgres"])
@pytest.mark.parametrize("server", ["postgres", "kafka"])
async def test_an_unreachable_server_gives_one_line(deployment, server, closed_port):
    address = (
        f"postgresql://me:hunter2@127.0.0.1:{closed_port}/db" if server == "postgres" else f"127.0.0.1:{closed_port}"
    )
    code, _, error = await deployment.command("serve", "--port", 0, f"--{server}", address)
    assert (code, len(error.splitlines())) == (1, 1), error
    assert f"--{server}" in error
    assert "hunter2" not in error


async def test_without_a_worker_writes_are_kept_and_reads_wait_for_them(deployment):
    async with deployment.open(worker=False) as turnlog:
        await turnlog.append_turn("s", "user", "kept", ack="log")
    late = await deployment.start(worker=False)
    http = await deployment.serve(late)
    assert (await http.get(f"{deployment.url}/health")).status_code == 503
    with pytest.raises(Unavailable, match="outcome is unknown"):
        await late.append_turn("s", "user", "retried", idempotency_key="k")

    await deployment.start()
    await late.append_turn("s", "user", "retried", idempotency_key="k")
    assert [event.text for event in (await late.get_session("s")).events] == ["kept", "retried"]


@on_kafka
async def test_a_topic_that_deletes_by_age_is_refused(deployment, admin):
    await admin.create_topics([NewTopic(deployment.name, 2, 1, topic_configs={"cleanup.policy": "compact,delete"})])
    assert "would delete turns" in await refusal(deployment)


@on_kafka
async def test_added_partitions_are_refused(deployment, admin):
    assert await refusal(deployment) is None
    await admin.create_partitions({deployment.name: NewPartitions(3)})
    assert "has 3 partitions but was created with 2" in await eventually(lambda: refusal(deployment))


@on_kafka
async def test_projections_of_another_log_are_refused(deployment):
    assert await refusal(deployment) is None
    assert "another log" in await refusal(deployment, kafka=None)
    code, _, error = await deployment.command("replay", topic=f"{deployment.name}-other")
    assert (code, "another log" in error) == (1, True)


async def test_a_log_shorter_than_the_checkpoint_is_refused(deployment):
    assert await refusal(deployment) is None
    await deployment.sql(f"UPDATE {deployment.name}.checkpoints SET next_offset = 99")
    assert "shorter than the projections" in await refusal(deployment)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_database_of_a_newer_release_is_refused(deployment):
    assert await refusal(deployment) is None
    await deployment.sql(f"INSERT INTO {deployment.name}.migrations VALUES ('turnlog.projections.window', '999.sql')")
    assert "newer Turnlog" in await refusal(deployment)
