import asyncio
import io
import signal
import stat
import sys

import pytest

from tests.analytics.workload import churn, held
from tests.deployment import eventually, idle
from turnlog import Turn
from turnlog.database import Database
from turnlog.errors import Conflict, Misconfigured
from turnlog.processors.follower import Follower
from turnlog.processors.moving.backup import FileSource, write_backup
from turnlog.processors.moving.live import LiveSource
from turnlog.processors.moving.mark import mark_of
from turnlog.processors.moving.target import fill_log
from turnlog.service.supervision import alongside
from turnlog.settings import Settings


def quietly(step, done):
    pass


def place(deployment, suffix, **options):
    """Another schema and topic, which go with the test's own."""
    return {"schema": f"{deployment.name}_{suffix}", "topic": f"{deployment.name}_{suffix}", **options}


def settings_of(deployment, target):
    return Settings.load(**deployment.options | target)


async def backup_of(turnlog, progress=quietly):
    file = io.BytesIO()
    await write_backup(LiveSource(turnlog.pipeline), file, progress)
    return file.getvalue()


async def test_a_log_moves_to_the_other_back_end_and_partition_count(deployment, turnlog, kafka_server):
    await churn(turnlog, 1, 60)
    keyed = Turn("user", "I live in Lisbon.", idempotency_key="k")
    first = await turnlog.append("kept", [keyed], owner_id="ana")
    await idle(turnlog)
    digest, name = await deployment.digest(), f"{deployment.name}_to"
    kafka = None if deployment.options["kafka"] else kafka_server
    to = ["--to-kafka", kafka or "off", "--to-schema", name, *(["--to-topic", name] if kafka else [])]

    code, out, err = await deployment.command("move", *to, "--to-partitions", 3)
    assert (code, out.split()) == (0, [digest]), err
    async with deployment.open(**place(deployment, "to", kafka=kafka)) as moved:
        assert (moved.pipeline.log.kind, moved.pipeline.log.partitions) == ("kafka" if kafka else "postgres", 3)
        assert await held(moved) == await held(turnlog)
        assert (await moved.append("kept", [keyed])).events == first.events
        assert "Lisbon" in (await moved.recall("ana", "Where do I live?")).items[0].text

    # Neither a full target nor the source itself is touched, even with --restart.
    for target in (to, ["--to-partitions", 2]):
        code, _, err = await deployment.command("move", *target, "--restart")
        assert (code, "holds events already" in err) == (1, True), err
    code, _, err = await deployment.command("move", *to[:2])
    assert (code, "projections of another log" in err) == (1, True), err
    assert await deployment.digest() == digest
    deployment.options["kafka"] = kafka_server  # so that the topic is removed


async def test_a_backup_restores_and_holds_no_erased_text(deployment, tmp_path):
    turnlog, path = await deployment.start(worker=False), tmp_path / "backup.jsonl"
    async with alongside(Follower(turnlog.pipeline).run()):  # no sweeper, so erased bodies are still in the log
        await churn(turnlog, 2, 40)
        await turnlog.append("gone", [Turn("user", "secret one")], owner_id="secret owner")
        await turnlog.append("gone", [Turn("user", "secret refused")], owner_id="secret other", ack="log")
        await turnlog.delete_session("gone", forget=True)
    assert b"secret" not in await backup_of(turnlog)
    async with deployment.open() as working:  # on Kafka they now have tombstones, and stay until compaction
        await idle(working)
    digest = await deployment.digest()

    code, out, err = await deployment.command("move", "--to-file", path)
    assert (code, out.split()) == (0, [digest]), err
    assert b"secret" not in path.read_bytes()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    code, _, err = await deployment.command("move", "--to-file", path)
    assert (code, "exists already" in err) == (1, True)
    code, _, err = await deployment.command("move", "--to-file", f"{path}2", **place(deployment, "misspelt"))
    assert (code, "is empty" in err) == (1, True)
    assert [file.name for file in tmp_path.glob("backup*")] == ["backup.jsonl"]

    code, out, err = await deployment.command("move", "--from-file", path, **place(deployment, "to"))
    assert (code, out.split()) == (0, [digest]), err
    async with deployment.open(**place(deployment, "to")) as restored:
        assert await held(restored) == await held(turnlog) != {}


async def test_a_backup_beside_writes_and_erasures_is_of_one_moment(deployment, turnlog):
    await churn(turnlog, 3, 30)
    busy = asyncio.create_task(churn(turnlog, 4, 80))
    backups = [await backup_of(turnlog) for _ in range(2)]
    await busy
    for number, backup in enumerate(backups):
        source = FileSource(io.BytesIO(backup), "backup")
        built = await fill_log(source, settings_of(deployment, place(deployment, number)), quietly)
        assert built == source.digest


async def test_a_killed_move_leaves_a_target_that_cannot_be_used_until_it_is_done_again(deployment, turnlog):
    for _ in range(3):
        await turnlog.append("s", [Turn("assistant", "x" * 500_000)])
    await idle(turnlog)
    backup, target = await backup_of(turnlog), place(deployment, "to")
    settings = settings_of(deployment, target)

    async def restore(*options):
        command = (sys.executable, "-m", "turnlog", "move", "--from-file", "-", *options)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
        return await asyncio.create_subprocess_exec(*command, env=deployment.environment(**target), **pipes)

    process = await restore()
    try:
        process.stdin.write(backup[:-10])
        await process.stdin.drain()
        await eventually(mark_of(settings, Database(turnlog.pipeline.db.pool, settings.schema)).is_set)
        with pytest.raises(Conflict, match="Another move"):
            await fill_log(LiveSource(turnlog.pipeline), settings, quietly, restart=True)
    finally:
        process.send_signal(signal.SIGKILL)
        await process.wait()

    with pytest.raises(Misconfigured, match="has not finished"):
        await deployment.start(**target)
    _, err = await (await restore()).communicate(backup)
    assert b"--restart" in err
    out, err = await (await restore("--restart")).communicate(backup)
    assert out.decode().split() == [await deployment.digest()], err
    async with deployment.open(**target) as restored:
        assert await held(restored) == await held(turnlog)


async def test_a_write_to_the_source_fails_the_move(deployment, turnlog):
    class WrittenTo(LiveSource):
        async def check_copy(self, digest):
            await turnlog.append_turn("s", "assistant", "late")
            await super().check_copy(digest)

    await turnlog.append_turn("s", "assistant", "early")
    target = settings_of(deployment, place(deployment, "to"))
    with pytest.raises(Conflict, match="written to during the move"):
        await fill_log(WrittenTo(turnlog.pipeline), target, quietly)
    await idle(turnlog)
    assert await fill_log(LiveSource(turnlog.pipeline), target, quietly, restart=True) == await deployment.digest()
