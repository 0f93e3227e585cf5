"""The log is the truth: however it is cut into batches, it folds to the same tables."""

import asyncio
import random
from contextlib import suppress
from datetime import timedelta

import pytest

from tests.deployment import idle
from tests.sessions.test_append import texts
from turnlog import Turn
from turnlog.errors import Conflict, Forbidden, Misconfigured, NotFound
from turnlog.log.base import Chunk
from turnlog.processors.fold import fold
from turnlog.processors.pipeline import connected
from turnlog.processors.replay import replay
from turnlog.projections.catalog import create_tables
from turnlog.projections.digest import digest
from turnlog.projections.progress.checkpoints import StaleCheckpoint, attach, read_checkpoints

SESSIONS = [f"s{n}" for n in range(4)]
OWNERS = ["ada", "bob", None]
SAYINGS = ["I live in Ghent.", "I work at Acme.", "I now work at Initech.", "What is 2 + 2?", "We chose plan 7."]


async def act(turnlog, rng):
    session, owner = rng.choice(SESSIONS), rng.choice(OWNERS)

    def turns(keys):
        count = rng.choice([1, 1, 2, 45])
        return [
            Turn(
                rng.choice(["user", "user", "assistant", "system"]),
                SAYINGS[n % len(SAYINGS)],
                actor_id="ada",
                idempotency_key=f"k{n}" if keys and count < 3 else None,
            )
            for n in rng.sample(range(max(count, 8)), count)
        ]

    async def delete_a_turn():
        if events := (await turnlog.get_session(session, True)).events:
            await turnlog.delete_turn(session, rng.choice(events).event_id)

    actions = [
        (12, lambda: turnlog.append(session, turns(rng.random() < 0.5), ack=rng.choice(["fold", "log"]))),
        (3, lambda: turnlog.append(session, turns(False), owner_id=owner)),
        (1, lambda: turnlog.append(session, turns(False), ttl=timedelta(milliseconds=rng.choice([1, 10**8])))),
        (1, lambda: turnlog.replace(session, turns(False), idempotency_key=rng.choice([None, "put"]))),
        (2, delete_a_turn),
        (1, lambda: turnlog.delete_last(session, rng.choice([1, 3, 100]))),
        (1, lambda: turnlog.delete_session(session, forget=rng.random() < 0.5)),
        (0.5, lambda: turnlog.delete_owner(owner or "nobody")),
        (1, lambda: idle(turnlog)),
    ]
    with suppress(Conflict, Forbidden, NotFound):
        await rng.choices([action for _, action in actions], [weight for weight, _ in actions])[0]()


async def read_all(log):
    ends, events = await log.ends(), {partition: [] for partition in range(log.partitions)}
    async with log.reader() as reader:
        cursors = dict.fromkeys(ends, 0)
        await reader.seek(cursors)
        while any(cursors[partition] < end for partition, end in ends.items()):
            for chunk in await reader.read(0.2):
                events[chunk.partition] += chunk.events
                cursors[chunk.partition] = chunk.end
    return events


async def refold(db, log, events, rng, largest):
    """Fold into a schema of its own, in random batches; the partitions take turns at random."""
    db = db.beside(f"{db.schema}_{largest}")
    await create_tables(db)
    await attach(db, log)
    left, cursors = {partition: list(queue) for partition, queue in events.items() if queue}, dict.fromkeys(events, 0)
    while left:
        chunks = []
        for partition in rng.sample(sorted(left), rng.randint(1, len(left))):
            size = rng.randint(1, largest)
            taken, left[partition] = left[partition][:size], left[partition][size:]
            chunks.append(Chunk(partition, cursors[partition], taken[-1].offset + 1, taken))
            cursors[partition] = chunks[-1].end
        left = {partition: queue for partition, queue in left.items() if queue}
        await fold(db, chunks)
    with pytest.raises(StaleCheckpoint):
        await fold(db, chunks)
    return (await digest(db))[0]


@pytest.mark.parametrize("seed", range(3))
async def test_random_histories_fold_alike_in_any_batches(turnlog, deployment, seed):
    async def client(rng):
        for _ in range(30):
            await act(turnlog, rng)

    await asyncio.gather(*(client(random.Random(f"{seed} {n}")) for n in range(3)))
    await idle(turnlog)
    db, log = turnlog.pipeline.db, turnlog.pipeline.log
    live, events = (await digest(db))[0], await read_all(log)
    assert sum(map(len, events.values())) > 60
    for largest in (1, 9, 10_000):
        assert await refold(db, log, events, random.Random(seed), largest) == live


async def test_dropped_tables_come_back_with_no_new_event(turnlog, deployment):
    for session in SESSIONS:
        await turnlog.append(session, [Turn("user", SAYINGS[n % 5]) for n in range(90)], owner_id="ada")
    await idle(turnlog)

    async def observe():
        contexts = [await turnlog.context(session, recall=True, query="Ghent", window=5) for session in SESSIONS]
        events = await read_all(turnlog.pipeline.log)
        return contexts, await deployment.digest(), sum(map(len, events.values()))

    before = await observe()
    assert before[0][0].summary
    assert before[0][0].memories
    await deployment.sql(f"DROP SCHEMA {deployment.name} CASCADE")
    assert (await deployment.command("replay"))[0] == 0
    await idle(turnlog)
    assert await observe() == before
    assert (await deployment.command("digest"))[1].splitlines()[-1] == before[1]


async def test_the_digest_tells_one_changed_character(turnlog, deployment):
    await turnlog.append_turn("s", "user", "hello")
    before = await deployment.digest()
    await turnlog.pipeline.db.execute("UPDATE turnlog.turns SET text = 'jello'")
    assert await deployment.digest() != before
    await deployment.replay()
    assert await deployment.digest() == before


async def test_reads_and_writes_go_on_through_replays(turnlog, deployment):
    replays, written = asyncio.gather(deployment.replay()), []
    for _ in range(2):
        while not replays.done():
            written.append(str(len(written)))
            await turnlog.append_turn("s", "user", written[-1])
            assert await texts(turnlog, "s") == written
        await replays
        replays = asyncio.gather(deployment.replay())
    await replays
    assert await texts(turnlog, "s") == written != []


async def test_an_interrupted_replay_leaves_nothing_and_a_second_is_refused(turnlog, deployment):
    await turnlog.append_turn("s", "user", "hello")
    under_way = asyncio.Event()
    async with connected(deployment.settings) as (db, log), turnlog.pipeline.db.transaction() as reader:
        await reader.execute("LOCK turnlog.turns IN ACCESS SHARE MODE")  # holds off the switch
        first = asyncio.create_task(replay(db, log, lambda done, total: under_way.set()))
        await under_way.wait()
        with pytest.raises(Conflict):
            await deployment.replay()
        first.cancel()
        await asyncio.wait([first])
    assert not await deployment.sql("SELECT FROM pg_namespace WHERE nspname = $1", f"{deployment.name}_rebuild")
    assert await texts(turnlog, "s") == ["hello"]


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_replay_spares_what_an_operator_added(turnlog, deployment):
    db = turnlog.pipeline.db
    await db.execute("CREATE TABLE turnlog.mine AS SELECT 7; GRANT SELECT ON turnlog.turns TO pg_monitor")
    await deployment.replay()
    assert await db.fetchval("SELECT * FROM turnlog.mine") == 7
    assert await db.fetchval("SELECT has_table_privilege('pg_monitor', $1, 'SELECT')", f"{deployment.name}.turns")

    await db.execute("CREATE VIEW turnlog.my_view AS SELECT role FROM turnlog.turns")
    with pytest.raises(Misconfigured, match="my_view"):
        await deployment.replay()


@pytest.mark.parametrize("turns", [1, 500], ids=["in one statement", "by COPY"])
async def test_a_fold_with_one_stale_partition_changes_nothing(turnlog, turns):
    for session in range(8):
        await turnlog.append(f"s{session}", [Turn("user", "hello")] * turns)
    log, db = turnlog.pipeline.log, turnlog.pipeline.db.beside(f"{turnlog.pipeline.db.schema}_stale")
    await create_tables(db)
    await attach(db, log)
    first, second = (
        Chunk(partition, 0, events[0].offset + 1, events[:1]) for partition, events in (await read_all(log)).items()
    )
    await fold(db, [first])
    before = await digest(db), await read_checkpoints(db)

    with pytest.raises(StaleCheckpoint):
        await fold(db, [first, second])
    assert (await digest(db), await read_checkpoints(db)) == before
    await fold(db, [second])
    assert (await digest(db))[1]["turns"] == 2 * turns
