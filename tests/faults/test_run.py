"""The short fault run, and the proof that it can fail."""

import sys
from random import Random

import pytest

from tests.deployment import eventually
from tests.faults.nemesis import plan
from tests.faults.rig import Rig
from tests.faults.run import fault_run, replay_violations
from tests.faults.workload import Workload


async def test_a_short_run_with_every_kind_of_fault(log_kind, tmp_path):
    faults = plan(seed=7, count=14 if log_kind == "kafka" else 10, log_kind=log_kind)
    report = await fault_run(log_kind, 6000, faults, 7, tmp_path)
    assert report.violations == {}
    assert len(report.figures["faults by kind"]) == len(faults)
    assert report.figures["of them never removed"] > 3000
    assert report.figures["of them with quotations"] > 0 < report.figures["of them with facts"]
    assert report.figures["answers by status"]["none"] > 0  # the faults did reach the clients


def test_the_seed_fixes_the_faults():
    assert plan(1, 200, "kafka") == plan(1, 200, "kafka") != plan(2, 200, "kafka")


@pytest.mark.parametrize("log_kind", ["postgres"])
@pytest.mark.parametrize(
    ("bug", "caught_as"),
    [
        ("forgetful", {"lost"}),
        ("keys_per_process", {"doubled"}),
        ("backwards", {"reordered", "replay differs"}),
        ("one_store", {"leaked"}),
        ("undeletable", {"resurrected"}),
    ],
)
async def test_a_planted_bug_is_caught(deployment, tmp_path, bug, caught_as):
    with Rig(deployment, tmp_path, [sys.executable, "-m", "tests.faults.planted", bug]) as rig:
        api = await rig.start("api", "serve", "--no-worker")
        worker = await rig.start("worker", "worker")
        async with Workload.on(rig.urls, seed=3, session_turns=60) as workload:
            backlog = workload.open_session()
            async with workload.running():
                await workload.advance(1500)
                worker.kill()  # appends queue up in the log, and their writers try again after the next kill
                for _ in range(3):
                    await workload.clients.append(Random(3), backlog, 1, ack="log")
                api.kill()
                await api.start()
                await worker.start()
                await workload.advance(1500)
                await eventually(workload.has_deleted_a_session)
            found = await workload.verdict(rig)
    assert caught_as <= (found | await replay_violations(deployment)).keys()
