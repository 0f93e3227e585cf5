"""Workers that are paused, cut off, stopped early or robbed of their tables."""

import asyncio
import threading

import asyncpg

from tests.deployment import eventually
from tests.faults.proxy import Proxy
from tests.faults.workload import Workload
from tests.outages.support import (
    assert_sound_and_replayable,
    on_kafka,
    on_postgres,
    said,
    say,
    says,
    share_of,
    shared_among,
)


async def test_a_paused_worker_wakes_after_its_partitions_have_moved_on(rig, log_kind):
    await rig.start("api", "serve", "--no-worker")
    sleeper, other = await asyncio.gather(rig.start("sleeper", "worker"), rig.start("other", "worker"))
    if log_kind == "kafka":
        await shared_among(sleeper, other)
    async with Workload.on(rig.urls) as workload:
        async with workload.running():
            await workload.advance()
            with sleeper.paused():
                if log_kind == "kafka":
                    await shared_among(other)
                await workload.advance(1000)
            await workload.advance()
            await other.stop()
            await workload.advance(1000)  # by the one that woke, alone
        await assert_sound_and_replayable(workload, rig)


@on_kafka
async def test_a_member_of_the_group_that_cannot_fold_is_covered_for(rig, postgres):
    async with Proxy(postgres.proxy.dial) as own_way:
        dsn = postgres.address.replace(f":{postgres.proxy.port}/", f":{own_way.port}/")
        stuck, other = await asyncio.gather(rig.start("stuck", "worker", postgres=dsn), rig.start("other", "worker"))
        await shared_among(stuck, other)
        turnlog = await rig.deployment.start(worker=False)
        with own_way.unreachable():
            for number in range(8):
                await say(turnlog, "hello", session=f"s{number}")
            assert len(share_of(other)) == 1
            assert "has stalled" in other.said


@on_kafka
async def test_a_worker_stops_at_any_point_of_fausts_start(deployment):
    async def faust_runs():
        return any(thread.name == "faust" for thread in threading.enumerate())

    async def no_faust_runs():
        return not await faust_runs()

    for delay in (0, 0.03, 0.1, 0.5, 1.1):
        await eventually(no_faust_runs)
        async with asyncio.timeout(None) as deadline, deployment.open():
            await eventually(faust_runs)
            await asyncio.sleep(delay)
            deadline.reschedule(asyncio.get_running_loop().time() + 30)  # Faust by itself may take 60 s
    await eventually(no_faust_runs)


async def test_a_worker_outlives_its_schema_and_goes_on_after_a_replay(rig):
    deployment, worker = rig.deployment, await rig.start("worker", "worker")
    await rig.start("api", "serve", "--no-worker")
    async with Workload.on(rig.urls) as workload:
        async with workload.running():
            await workload.advance()
            await eventually(lambda: drop(deployment, deployment.name, f"{deployment.name}_ops"))
            await says(worker, "`turnlog replay` rebuilds the projections")
            await deployment.replay()
            await workload.advance()
        await assert_sound_and_replayable(workload, rig)


async def test_a_schema_that_another_process_makes_anew_is_filled_again(deployment, turnlog):
    await say(turnlog, "one")
    await eventually(lambda: drop(deployment, deployment.name))
    newcomer = await deployment.start(worker=False)
    await say(turnlog, "two")
    assert await said(turnlog) == await said(newcomer) == ["one", "two"]


async def drop(deployment, *schemas):
    """False if it was the one to give way in a deadlock."""
    try:
        await deployment.sql(f"DROP SCHEMA {', '.join(schemas)} CASCADE")
    except asyncpg.DeadlockDetectedError:
        return False
    return True


@on_postgres
async def test_a_fold_that_freezes_in_the_middle_of_a_copy_is_cut_off(deployment, turnlog):
    """No timeout of Postgres's ends a session that waits for COPY data, and it holds the checkpoints' locks."""
    frozen = await asyncpg.connect(deployment.options["postgres"])
    await frozen.execute(f"BEGIN; UPDATE {deployment.name}.checkpoints SET halted = NULL")

    async def never():
        await asyncio.Event().wait()
        yield b""

    copying = asyncio.create_task(frozen.copy_to_table("turns", schema_name=deployment.name, source=never()))
    try:
        await say(turnlog, "one")
    finally:
        copying.cancel()
        frozen.terminate()
    assert await said(turnlog) == ["one"]
