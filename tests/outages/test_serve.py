"""`turnlog serve` with its embedded servers, as on one machine."""

import asyncio
import os
import pwd
import signal
import sys
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
import pytest

from tests.deployment import Deployment, eventually
from tests.faults.rig import Rig, send_to_family
from tests.faults.workload import Workload
from tests.outages.disks import small_disk
from tests.outages.support import on_postgres, says, store_url
from turnlog.local import account, programs

_ORDINARY_UID = pwd.getpwnam("nobody").pw_uid


@pytest.fixture
def folder():
    """Not under pytest's own, which no other user may enter."""
    with tempfile.TemporaryDirectory() as made:
        yield Path(made)


@asynccontextmanager
async def serving(log_kind, folder, prefix=()):
    deployment = Deployment(None, "local" if log_kind == "kafka" else None, folder)
    with Rig(deployment, folder, [*prefix, sys.executable, "-m", "turnlog"]) as rig:
        node = await rig.start("serve", "serve")
        try:
            async with Workload.on(rig.urls) as workload:
                yield rig, node, workload
        finally:
            if not node.running:
                await node.start()  # which takes over the servers that a killed one left
            servers = servers_of(node)
            await node.stop()
        assert (rig.problems, [server for server in servers if server.is_running()]) == ([], [])


def servers_of(node):
    return psutil.Process(node.process.pid).children()


def as_ordinary_user(folder):
    """The user may read all, as Python may be installed in root's home, but may write only what is its own."""
    if not account.is_root():
        return []
    programs.postgres_bin(), programs.java(), programs.kafka_jars()
    os.chown(folder, _ORDINARY_UID, _ORDINARY_UID)
    identity = [f"--reuid={_ORDINARY_UID}", f"--regid={_ORDINARY_UID}", "--clear-groups"]
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return ["setpriv", *identity, *reading, "env", f"HOME={folder}", f"XDG_CACHE_HOME={programs.cache_folder().parent}"]


@pytest.mark.parametrize("user", ["ordinary", "root"] if account.is_root() else ["ordinary"])
async def test_it_starts_again_after_sigkill_with_nothing_lost(log_kind, folder, user):
    prefix = as_ordinary_user(folder) if user == "ordinary" else []
    async with serving(log_kind, folder, prefix) as (rig, node, workload):
        assert (psutil.Process(node.process.pid).uids().real == 0) == (user == "root")
        async with workload.running():
            await workload.advance()
            node.kill()  # its servers live on
            await node.start()
            await workload.advance()
            for server in servers_of(node):
                node.process.send_signal(signal.SIGSTOP)
                send_to_family(server.pid, signal.SIGKILL)
            node.kill()
            await node.start()
            await workload.advance()
        await workload.assert_sound(rig)


async def test_sigterm_under_load_answers_what_is_under_way(log_kind, folder, web):
    async with serving(log_kind, folder) as (rig, node, workload):
        begun, finish = asyncio.Event(), asyncio.Event()

        async def slow_body():
            yield b'{"role": "user", '
            begun.set()
            await finish.wait()
            yield b'"content": "just in time"}'

        async def refuses_connections():
            listening = psutil.Process(node.process.pid).net_connections("tcp")
            return not any(connection.status == psutil.CONN_LISTEN for connection in listening)

        async with workload.running():
            late = asyncio.create_task(web.post(f"{store_url(node)}/sessions/late/events", content=slow_body()))
            await begun.wait()
            await workload.advance()
            stopping = asyncio.create_task(node.stop())
            await eventually(refuses_connections)
            finish.set()
            assert (await late).status_code == 201
            await stopping
            await node.start()
            await workload.advance()
        await workload.assert_sound(rig)
        assert len((await web.get(f"{store_url(node)}/sessions/late")).json()["events"]) == 1


@on_postgres
async def test_an_embedded_server_that_dies_is_started_again(log_kind, folder):
    async with serving(log_kind, folder) as (rig, node, workload):
        async with workload.running():
            await workload.advance()
            (postgres,) = servers_of(node)
            send_to_family(postgres.pid, signal.SIGKILL)
            await says(node, "The embedded Postgres runs again.")
            await workload.advance()
        await workload.assert_sound(rig)


async def test_a_full_disk_refuses_writes_and_recovers_unaided(log_kind, folder, web):
    disk = small_disk(folder / "data")
    async with serving(log_kind, folder, disk.prefix) as (rig, node, workload):

        async def the_log_is_full():
            turn = {"role": "user", "content": os.urandom(200_000).hex(), "ack": "log"}
            reply = await web.post(f"{store_url(node)}/sessions/filler/events", json=turn)
            assert reply.status_code in (202, 503)
            return reply.status_code == 503

        async with workload.running():
            await workload.advance()
            with disk.full(node.process.pid):
                await eventually(the_log_is_full)
                refused = workload.caller.answers[503]

                async def many_are_refused():
                    return workload.caller.answers[503] > refused + 20

                await eventually(many_are_refused)
            await workload.advance(1000)
        await workload.assert_sound(rig)
