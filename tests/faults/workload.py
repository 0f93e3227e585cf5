"""Writers, readers and deleters that share sessions and owners, drawn from one seed."""

import asyncio
import itertools
from collections import deque
from contextlib import asynccontextmanager
from random import Random

from tests.faults.caller import Caller
from tests.faults.checker import check
from tests.faults.clients import Clients
from tests.faults.history import NEVER, History, numbers_in
from tests.faults.rig import PATIENCE_SECONDS, tracebacks

# Each owner and session ID is used in both stores.
STORES = ("default", "twin")
_OPEN_SESSIONS = 24
_SESSIONS_AN_OWNER = 3
_FATES = {"keep": 12, "drop": 1, "forget": 1, "replace": 1, "erase owner": 1}


class Workload:
    """Batches stop at `allowance` turns. Single turns, reads and deletes go on, so that no fault meets a lull."""

    def __init__(self, history, caller, seed, session_turns):
        self.history, self.caller, self.clients = history, caller, Clients(history, caller)
        self.allowance = NEVER
        self._seed, self._session_turns = seed, session_turns
        self._random = Random(f"{seed} sessions")
        self._newcomers = self._new_sessions()
        self._fates, self._room, self._families = {}, {}, {}
        self._open = list(itertools.islice(self._newcomers, _OPEN_SESSIONS))
        self._doomed = deque()
        self._stopping = False

    @classmethod
    @asynccontextmanager
    async def on(cls, urls, seed=0, session_turns=200):
        history = History()
        async with Caller(urls, history.surprises) as caller:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await caller.call(Random(seed), "PUT", STORES[1], {"summarize": False}, expect=[200])
            yield cls(history, caller, seed, session_turns)

    @asynccontextmanager
    async def running(self):
        """On leaving the block, each client finishes the request that it has begun."""
        kinds = [(self._write_batch, 0, 6), (self._write_one, 0.2, 6), (self._read, 0.1, 3), (self._delete, 0.2, 2)]
        self._stopping = False
        async with asyncio.timeout(None) as deadline, asyncio.TaskGroup() as tasks:
            for step, rest, count in kinds:
                for number in range(count):
                    tasks.create_task(self._repeat(step, rest, Random(f"{self._seed} {step.__name__} {number}")))
            yield self
            self._stopping = True
            deadline.reschedule(asyncio.get_running_loop().time() + PATIENCE_SECONDS)

    async def reach(self, turns):
        """Wait until so many turns are acknowledged. Fails if for minutes none is."""
        while (before := self.clients.acknowledged) < turns:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while self.clients.acknowledged == before:  # noqa: ASYNC110
                    await asyncio.sleep(0.01)

    async def advance(self, turns=300):
        await self.reach(self.clients.acknowledged + turns)

    def open_session(self):
        """One that only the caller writes to."""
        session = self.history.new_session(STORES[0], "guest", f"guest-{len(self.history.sessions)}")
        self._fates[session] = "none"
        return session

    async def has_deleted_a_session(self):
        removals = (removal for session in self.history.sessions for removal in session.removals)
        return any(r.turn is None and r.spares is None and r.acknowledged < NEVER for r in removals)

    async def drain(self, until="idle"):
        """Wait until all is folded (`until="lag"`), or the background work is done too. Returns the status."""
        before = None
        async with asyncio.timeout(PATIENCE_SECONDS) as deadline:
            while True:
                status = (await self.caller.call(self._random, "GET", "default/status", expect=[200])).body
                if status["idle"] or (until == "lag" and not status["lag"]):
                    return status
                if before is None or status["lag"] + status["due"] < before:
                    before = status["lag"] + status["due"]
                    deadline.reschedule(asyncio.get_running_loop().time() + PATIENCE_SECONDS)
                await asyncio.sleep(0.1)

    async def verdict(self, rig):
        """Once all is quiet, read every session and check the history. Returns the violations by kind."""
        status = await self.drain()
        now, unread = self.history.now(), iter(self.history.sessions)
        for session in self.history.sessions:
            for write in session.writes:
                write.readable = min(write.readable, max(write.acknowledged, now))

        async def read_all():
            for session in unread:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self.clients.read(self._random, session)
                    if session.removals:
                        await self.clients.read_context(self._random, session, recall=True)

        await asyncio.gather(*(read_all() for _ in range(4)))
        found = await asyncio.to_thread(check, self.history)
        found["unexpected answers"] = self.history.surprises
        found["failed work"] = [f"{name}: {status[name]}" for name in ("failed", "deadLetters") if status[name]]
        for node in rig.nodes:
            node.check_alive()
        outputs = {node.output: node.output.read_text() for node in rig.nodes if node.output.exists()}
        found["crashes"] = rig.problems + [f"{file}: {one}" for file in outputs for one in tracebacks(outputs[file])]
        found["chat text in logs"] = [str(file) for file in outputs if numbers_in(outputs[file])]
        return {kind: cases for kind, cases in found.items() if cases}

    async def assert_sound(self, rig):
        found = await self.verdict(rig)
        assert not found, "\n".join(f"{kind}: {case}" for kind, cases in found.items() for case in cases[:5])

    async def _repeat(self, step, rest, random):
        while not self._stopping:
            await step(random)
            await asyncio.sleep(random.uniform(0, 2 * rest))

    async def _write_batch(self, random):
        largest = max(self._session_turns // 4, 4)
        if self.clients.acknowledged >= self.allowance:
            await asyncio.sleep(0.02)
        elif random.random() < 0.7:
            count = random.randint(2, largest)
            await self.clients.append(random, self._take(random.choice(self._open), count), count)
        else:
            store = random.choice(self._open).store
            chosen = [session for session in self._open if session.store == store and random.random() < 0.3]
            counts = {session: random.randint(1, largest // 4) for session in chosen}
            if counts:
                await self.clients.append_many(random, {self._take(s, count): count for s, count in counts.items()})

    async def _write_one(self, random):
        await self.clients.append(random, self._take(random.choice(self._open), 1), 1)

    async def _read(self, random):
        session = random.choice(self._open if random.random() < 0.7 else self.history.sessions[-100:])
        if random.random() < 0.5:
            await self.clients.read(random, session, random.choice([None, 5, 20, 20, 50]))
        else:
            await self.clients.read_context(random, session, recall=random.random() < 0.15)

    async def _delete(self, random):
        if self._doomed:
            return await self._end(random, self._doomed.popleft())
        session = random.choice(self.history.sessions[-100:])
        write = random.choice(session.writes or [None])
        if self._fates[session] != "keep" or not (write and write.event_ids):
            return None
        turn = random.choice(write.turns)
        if random.random() < 0.3 or any(removal.turn == turn for removal in session.removals):
            return await self.clients.intrude(random, session)
        await self.clients.delete_turn(random, write, turn)
        return await self.clients.read(random, session)

    async def _end(self, random, session):
        """A session is read before it goes, or a loss would go with it. Its last writes may still be under way."""
        fate = self._fates[session]
        sessions = self._families[session.store, session.owner] if fate == "erase owner" else [session]
        for doomed in sessions:
            await self.clients.read(random, doomed)
        if fate == "erase owner":
            await self.clients.delete_owner(random, sessions)
        elif fate == "replace":
            await self.clients.replace(random, session, random.randint(1, 5))
        else:
            await self.clients.delete_session(random, session, forget=fate == "forget")
        await self.clients.read(random, session)
        await self.clients.read_context(random, session, recall=True)

    def _take(self, session, count):
        """A session that is full makes way for a new one, and meets its fate."""
        self._room[session] -= count
        if self._room[session] <= 0:
            self._open[self._open.index(session)] = next(self._newcomers)
            fate, family = self._fates[session], self._families[session.store, session.owner]
            if fate != "keep" and (fate != "erase owner" or all(self._room[other] <= 0 for other in family)):
                self._doomed.append(session)
        return session

    def _new_sessions(self):
        for number, store in ((number, store) for number in itertools.count() for store in STORES):
            owner, (fate,) = f"owner-{number}", self._random.choices(list(_FATES), list(_FATES.values()))
            family = [self.history.new_session(store, owner, f"s{number}-{n}") for n in range(_SESSIONS_AN_OWNER)]
            self._families[store, owner] = family
            for session in family:
                self._fates[session] = fate
                self._room[session] = self._random.randint(self._session_turns // 4, self._session_turns * 7 // 4)
            yield from family
