import asyncio

from tests.faults.workload import Workload
from tests.outages.pgbouncer import pgbouncer
from tests.outages.support import assert_sound_and_replayable


async def test_processes_migrate_at_once_and_work_through_pgbouncer(rig, postgres, tmp_path):
    async with pgbouncer(tmp_path / "pgbouncer", postgres.proxy.port) as dsn:
        rig.deployment.options["postgres"] = dsn
        try:
            nodes = [
                rig.node("api-1", "serve"),
                rig.node("api-2", "serve", "--no-worker"),
                rig.node("worker", "worker"),
            ]
            await asyncio.gather(*(node.start() for node in nodes))
            assert not any("Error:" in node.output.read_text() for node in nodes)  # none needed a second start
            async with Workload.on(rig.urls) as workload:
                async with workload.running():
                    await workload.advance(1500)
                    await rig.deployment.replay()
                    await workload.advance()
                await assert_sound_and_replayable(workload, rig)
        finally:
            rig.deployment.options["postgres"] = postgres.address
