"""One fault run, from empty servers to a verdict."""

import asyncio
import time
from dataclasses import dataclass

from tests.faults.checker import surviving
from tests.faults.history import NEVER
from tests.faults.nemesis import Nemesis
from tests.faults.rig import Rig, own_servers
from tests.faults.workload import Workload


@dataclass
class Report:
    violations: dict[str, list[str]]
    figures: dict[str, object]


async def fault_run(log_kind, turns, faults, seed, folder, say=lambda line: None):
    async with own_servers(log_kind, folder) as (postgres, kafka, deployment):
        deployment.options |= {"partitions": 4, "extract_delay_seconds": None, "retry_seconds": None}
        with Rig(deployment, folder) as rig:
            # The first server also runs the processors, as `turnlog serve` does by default.
            apis = [rig.node("api-1", "serve"), rig.node("api-2", "serve", "--no-worker")]
            workers = [rig.node("worker-1", "worker"), rig.node("worker-2", "worker")]
            await asyncio.gather(*(node.start() for node in [*apis, workers[0]]))
            nemesis = Nemesis({"api": apis, "worker": workers, "postgres": [postgres], "kafka": [kafka]}, say)
            async with Workload.on(rig.urls, seed, session_turns=min(max(turns // 100, 60), 800)) as workload:
                return await _observe(rig, workload, nemesis, faults, turns, say)


async def replay_violations(deployment):
    live = await deployment.digest()
    await deployment.replay()
    replayed = await deployment.digest()
    return {} if replayed == live else {"replay differs": [f"live {live}, replayed {replayed}"]}


async def _observe(rig, workload, nemesis, faults, turns, say):
    moments = [time.monotonic()]

    def lap():
        moments.append(time.monotonic())
        return round(moments[-1] - moments[-2], 1)

    async with workload.running():
        await nemesis.run(faults, workload, turns)
        seconds = {"under faults": lap()}
    await workload.drain(until="lag")
    seconds["then to zero lag"] = lap()
    await workload.drain()
    seconds["then to idle"] = lap()
    say("reading every session")
    violations = await workload.verdict(rig)
    seconds["to read and check"] = lap()
    say("replaying")
    violations |= await replay_violations(rig.deployment)
    seconds["to replay and compare"] = lap()

    sessions = workload.history.sessions
    writes = [write for session in sessions for write in session.writes]
    reads = [read for session in sessions for read in session.reads]
    figures = {
        "turns acknowledged": workload.clients.acknowledged,
        "of them never removed": surviving(workload.history),
        "sessions": len(sessions),
        "writes": len(writes),
        "of them single turns": sum(len(write.turns) == 1 for write in writes),
        "of them left unknown": sum(write.acknowledged == NEVER and not write.refused for write in writes),
        "removals": len({removal for session in sessions for removal in session.removals}),
        "reads checked": len(reads),
        "of them with quotations": sum(bool(read.quoted) for read in reads),
        "of them with facts": sum(bool(read.facts) for read in reads),
        "answers by status": dict(workload.caller.answers.most_common()),
        "faults": nemesis.inflicted.total(),
        "faults by kind": dict(sorted(nemesis.inflicted.items())),
        "seconds": seconds,
    }
    return Report(violations, figures)
