"""Plans faults from a seed, and inflicts them while the workload runs."""

import asyncio
from collections import Counter
from random import Random
from typing import NamedTuple

# How often each is dealt from one deck. Kafka takes long to start, so its death is rare.
_DECK = {
    ("kill", "api"): 4,
    ("pause", "api"): 3,
    ("restart", "api"): 1,
    ("kill", "worker"): 3,
    ("pause", "worker"): 3,
    ("join or leave", "worker"): 3,
    ("kill", "postgres"): 2,
    ("pause", "postgres"): 2,
    ("cut", "postgres"): 3,
    ("lose replies", "postgres"): 3,
    ("kill", "kafka"): 1,
    ("pause", "kafka"): 2,
    ("cut", "kafka"): 3,
    ("lose replies", "kafka"): 3,
}
_AT_ONCE = 3
# Past a write's deadline and a worker's session in its group, so that late attempts and stale workers occur.
_LONG_SECONDS = 7.5


class Fault(NamedTuple):
    """`at` is how far into its share of the turns it strikes. If None, it strikes during the fault before."""

    action: str
    victim: str
    which: int
    seconds: float
    at: float | None


def plan(seed, count, log_kind):
    """Every kind of fault comes once before any comes twice."""
    random = Random(f"{seed} faults")
    deck = Counter({kind: n for kind, n in _DECK.items() if log_kind == "kafka" or kind[1] != "kafka"})
    kinds = random.sample(list(deck), len(deck))
    while len(kinds) < count:
        kinds += random.sample(list(deck.elements()), deck.total())
    return [
        Fault(
            action,
            victim,
            random.randrange(2),
            _LONG_SECONDS if action == "pause" and random.random() < 0.12 else random.uniform(0.1, 0.8),
            random.random() if random.random() < 0.7 else None,
        )
        for action, victim in kinds[:count]
    ]


class Nemesis:
    """`victims` lists the servers or nodes of each name. The last worker is the one that joins and leaves."""

    def __init__(self, victims, say):
        self.inflicted = Counter()
        self._victims, self._say = victims, say
        self._locks = {victim: asyncio.Lock() for group in victims.values() for victim in group}
        self._slots = asyncio.Semaphore(_AT_ONCE)

    async def run(self, faults, workload, turns):
        """Returns when the turns are acknowledged and all that was broken has been started again."""
        share = turns / max(len(faults), 1)
        async with asyncio.TaskGroup() as tasks:
            for index, fault in enumerate(faults):
                victim = self._choose(fault)
                await self._slots.acquire()
                await self._locks[victim].acquire()
                workload.allowance = (index + 1) * share
                if fault.at is None:
                    await asyncio.sleep(0.05)
                else:
                    await workload.reach((index + fault.at) * share)
                self.inflicted[f"{fault.action} {fault.victim}"] += 1
                self._say(
                    f"fault {index + 1}, at {workload.clients.acknowledged:,} turns: {fault.action} {fault.victim}"
                )
                tasks.create_task(self._inflict(fault, victim))
        workload.allowance = turns
        await workload.reach(turns)

    def _choose(self, fault):
        group = self._victims[fault.victim]
        if fault.action == "join or leave":
            return group[-1]
        steady = group[:-1] if fault.victim == "worker" else group
        return steady[fault.which % len(steady)]

    async def _inflict(self, fault, victim):
        try:
            match fault.action:
                case "kill":
                    victim.kill()
                    await victim.start()
                case "restart":
                    await victim.stop()
                    await victim.start()
                case "join or leave":
                    await (victim.stop() if victim.process else victim.start())
                case "pause":
                    with victim.paused():
                        await asyncio.sleep(fault.seconds)
                case "cut":
                    with victim.proxy.unreachable():
                        await asyncio.sleep(fault.seconds)
                case "lose replies":
                    with victim.proxy.losing_replies():
                        await asyncio.sleep(fault.seconds)
        finally:
            self._locks[victim].release()
            self._slots.release()
