"""Postgres goes back to an older backup under processes that keep running."""

import asyncio
import shutil
import subprocess

import pytest

from tests.outages.support import on_kafka, on_postgres, retried, said, say
from turnlog.errors import Forbidden, Unavailable
from turnlog.local import programs
from turnlog.processors.vigil import TRUST_SECONDS


class Files:
    """A copy of the data folder, as a disk snapshot or a lagging replica would hold it."""

    def __init__(self, postgres, folder):
        self._postgres, self._copy = postgres, folder / "backup"

    async def take(self):
        with self._postgres.paused():
            shutil.copytree(self._postgres.local.data, self._copy, ignore=shutil.ignore_patterns(".s.PGSQL*"))

    async def restore(self):
        await self._postgres.stop()
        shutil.rmtree(self._postgres.local.data)
        self._copy.rename(self._postgres.local.data)
        await self._postgres.start()


class Dump:
    """Restored into the running server, so that no connection breaks."""

    def __init__(self, postgres, folder):
        self._options = [f"--dbname={postgres.local.dsn}", "--format=custom"]
        self._file = folder / "backup.dump"

    async def take(self):
        await self._run("pg_dump", f"--file={self._file}")

    async def restore(self):
        await self._run("pg_restore", "--clean", "--single-transaction", self._file)
        await asyncio.sleep(TRUST_SECONDS)

    async def _run(self, program, *arguments):
        command = [programs.postgres_bin() / program, *self._options, *arguments]
        await asyncio.to_thread(subprocess.run, command, check=True)


@pytest.fixture(params=[Files, Dump])
def backup(request, postgres, tmp_path):
    return request.param(postgres, tmp_path)


@on_kafka
async def test_a_server_without_a_worker_serves_nothing_stale(deployment, backup):
    async with deployment.open() as writer:
        secret, _ = await say(writer, "secret", "one")
        await backup.take()
        # This one sees nothing of what the restore will undo, so its own watermark cannot warn it.
        reader = await deployment.start(worker=False)
        assert await said(reader) == ["secret", "one"]
        await retried(writer.delete_turn, "s", secret.event.event_id)
        await say(writer, "two")
        await say(writer, "new", session="later")
    await backup.restore()
    assert len(await deployment.sql(f"SELECT FROM {deployment.name}.turns WHERE text = 'secret'")) == 1

    reads = reader.get_session("s"), reader.get_session("later"), reader.context("s")
    assert [type(answer) for answer in await asyncio.gather(*reads, return_exceptions=True)] == [Unavailable] * 3
    await deployment.start()
    assert await said(reader) == ["one", "two"]
    assert await said(reader, "later") == ["new"]
    await deployment.assert_survives_replay(reader)


@on_kafka
async def test_a_running_worker_catches_up(deployment, turnlog, postgres, tmp_path):
    backup = Files(postgres, tmp_path)
    await say(turnlog, "one")
    await backup.take()
    await say(turnlog, "two", "three")
    await backup.restore()
    await say(turnlog, "three", "four")
    assert await said(turnlog) == ["one", "two", "three", "four"]


@on_postgres
async def test_no_write_is_acknowledged_by_the_watermark_of_before(deployment, backup):
    """Here the log goes back too, so new writes get offsets that the process has already seen folded."""
    api = await deployment.start(worker=False)
    async with deployment.open():
        await say(api, "one")
        await backup.take()
        await say(api, *"abcdef")
    await backup.restore()

    async def intrude():
        await api.append_turn("s", "user", "not hers", owner_id="bob")

    with pytest.raises(Unavailable):
        await intrude()
    await deployment.start()
    with pytest.raises(Forbidden):
        await retried(intrude)
    await say(api, "two")
    assert await said(api) == ["one", "two"]
