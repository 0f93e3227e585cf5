"""Real worker processes."""

import asyncio
import itertools
import random
import re

from tests.deployment import eventually, idle
from tests.sessions.test_append import texts
from turnlog.errors import Unavailable


async def test_killing_one_of_two_workers_loses_and_doubles_nothing(deployment, log_kind, tmp_path):
    turnlog = await deployment.start(worker=False, partitions=4)
    logs = [tmp_path / f"worker-{n}.log" for n in range(2)]
    workers = []
    for log in logs:
        with log.open("w") as stream:
            workers.append(await deployment.spawn("worker", stderr=stream))

    async def shares():
        told = [re.findall(r"folds partitions \[(.+)\]", log.read_text()) for log in logs]
        last = [lines[-1].split(", ") for lines in told if lines]
        return len(last) == 2 and sorted(last[0] + last[1]) == list("0123")

    if log_kind == "kafka":
        await eventually(shares)

    written, stop = {f"s{n}": 0 for n in range(12)}, asyncio.Event()

    async def write(session):
        for n in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            while written[session] == n:
                try:
                    await turnlog.append_turn(session, "user", str(n), idempotency_key=str(n))
                    written[session] += 1
                except Unavailable:
                    await asyncio.sleep(0.1)

    async def progress_everywhere():
        before = dict(written)

        async def moved():
            return all(written[session] > count + 15 for session, count in before.items())

        await eventually(moved, 120)

    writers = asyncio.gather(*map(write, written))
    await progress_everywhere()
    workers[0].kill()
    await progress_everywhere()
    stop.set()
    await writers
    for session, count in written.items():
        assert await texts(turnlog, session) == [str(n) for n in range(count)]
    await idle(turnlog)
    await deployment.assert_survives_replay(turnlog)
    workers[1].terminate()
    assert await workers[1].wait() == 0


async def test_a_process_that_folds_its_own_writes_unread_still_sees_another_s(turnlog, deployment):
    other, rng, said = await deployment.start(worker=False), random.Random(7), {"a": [], "b": [], "c": [], "d": []}
    for run in range(12):
        busy = rng.choice(list(said))
        for writer, session in [(turnlog, busy)] * 15 + [(other, rng.choice(list(said)))]:
            said[session].append(f"{run} {len(said[session])}")
            await writer.append_turn(session, "user", said[session][-1], ack=rng.choice(["fold", "log"]))
    await idle(turnlog)
    for session, expected in said.items():
        read = await turnlog.get_session(session, include_summarised_events=True)
        assert [turn.text for turn in read.events] == expected
    await deployment.assert_survives_replay(turnlog)
