"""Records that Turnlog did not write."""

import msgspec
import pytest

from tests.deployment import eventually, idle
from tests.sessions.test_append import texts
from turnlog.errors import Misconfigured, Unavailable
from turnlog.events.commits.sessions import Policy, SessionDeleted, TurnRef, TurnsAppended
from turnlog.events.event import Event
from turnlog.events.keys import new_id, partition_of, session_stream, store_key

STREAM = session_stream("default", "s")
PARTITION = partition_of(STREAM, 2)


def commit_with(**changes):
    commit = SessionDeleted(stream=STREAM, store=store_key("default"))
    return msgspec.json.encode(msgspec.to_builtins(commit) | changes)


async def plant(turnlog, commit):
    log = turnlog.pipeline.log
    if log.kind == "kafka":
        return await log._sender.send(PARTITION, [(b"commit:" + new_id().encode(), commit)])
    return await turnlog.pipeline.db.execute(
        "WITH head AS (UPDATE turnlog_log.heads SET next_offset = next_offset + 1 WHERE partition = $1 RETURNING *) "
        "INSERT INTO turnlog_log.events SELECT next_offset - 1, partition, $2, '{}' FROM head",
        PARTITION,
        commit.decode(),
    )


async def test_junk_is_dead_lettered_without_its_text(turnlog, deployment):
    await turnlog.append_turn("s", "user", "before")
    junk = [
        b"secret, and not JSON",
        b'{"type": "secret"}',
        commit_with(forget="secret"),
        commit_with(id="\0" * 32),
        commit_with(recordedAt="9999-12-31T23:59:59Z"),
        commit_with(recordedAt="2026-01-01T00:00:00+23:00"),
        commit_with(stream=f"{PARTITION + 1:08x}{'0' * 24}"),
    ]
    for record in junk:
        await plant(turnlog, record)
    await turnlog.append_turn("s", "user", "after")
    assert await texts(turnlog, "s") == ["before", "after"]
    letters = (await turnlog.failures()).dead_letters
    assert len(letters) == len(junk) == (await turnlog.status()).dead_letters
    assert "secret" not in repr(letters)
    await deployment.assert_survives_replay(turnlog)


@pytest.mark.parametrize("log_kind", ["kafka"])
async def test_stray_records_do_not_hold_up_a_partition(turnlog):
    for key in (b"anything", b"body:\xff\0"):
        await turnlog.pipeline.log._sender.send(PARTITION, [(key, b"\xff")])
        await idle(turnlog)
    assert (await turnlog.status()).dead_letters == 2


async def test_a_malformed_body_harms_no_neighbour(turnlog, deployment):
    await turnlog.append_turn("s", "user", "before")
    turn = TurnRef(new_id(), "user", 1)
    commit = TurnsAppended(stream=STREAM, store=store_key("default"), turns=[turn], policy=Policy())
    await turnlog.pipeline.write(Event(commit, {turn.id: b'{"kind": "turn", "content": 7}'}))
    await turnlog.append_turn("s", "user", "after")
    assert await texts(turnlog, "s") == ["before", "after"]
    assert [letter.cause for letter in (await turnlog.failures()).dead_letters] == ["a body is malformed"]
    await deployment.assert_survives_replay(turnlog)


@pytest.mark.parametrize("change", [{"version": 2}, {"type": "session.teleported"}])
async def test_a_newer_event_halts_only_its_partition(turnlog, deployment, change):
    await turnlog.append_turn("s", "user", "before")
    await plant(turnlog, commit_with(**change))

    async def halted():
        return (await turnlog.status()).partitions[PARTITION].halted

    assert "needs a newer Turnlog" in await eventually(halted)
    with pytest.raises(Unavailable, match="halted"):
        await turnlog.append_turn("s", "user", "after")
    assert await texts(turnlog, "s") == ["before"]
    other = next(name for name in "abcdefgh" if partition_of(session_stream("default", name), 2) != PARTITION)
    await turnlog.append_turn(other, "user", "elsewhere")
    with pytest.raises(Misconfigured, match="needs a newer Turnlog"):
        await deployment.replay()
