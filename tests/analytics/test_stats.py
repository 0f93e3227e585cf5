import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.deployment import eventually
from turnlog import Turn
from turnlog.errors import Invalid
from turnlog.wire.analytics import Activity, Spread

NINE = datetime(2024, 5, 6, 9, tzinfo=UTC)


def said(role, text, seconds):
    return Turn(role, text, created_at=NINE + timedelta(seconds=seconds))


async def fill(turnlog):
    first = [said("user", "12345678", 0), said("assistant", "123456789", 2), said("assistant", "1234", 3)]
    later = [said("user", "éééé", 3600), said("assistant", "1", 3606)]
    await turnlog.append("a", first + later, owner_id="ana")
    await turnlog.append("b", [said("user", "1234", 60), said("assistant", "1234", 70)], owner_id="ana")
    await turnlog.append("c", [said("system", "1234", 86400)])


async def test_figures_are_the_same_through_every_interface(deployment, turnlog, http):
    await fill(turnlog)
    await turnlog.store("other").put_store()
    await turnlog.store("other").append("a", [said("user", "1234", 0)], owner_id="ben")

    stats = await turnlog.stats(by="hour")
    assert stats.total == Activity(turns=8, user_turns=3, assistant_turns=4, tokens=12, sessions=3, owners=1)
    assert [
        (p.start - NINE, p.turns, p.tokens, p.sessions, p.owners, p.median_reply_seconds) for p in stats.periods
    ] == [
        (timedelta(0), 5, 8, 2, 1, 2),
        (timedelta(hours=1), 2, 3, 1, 1, 6),
        (timedelta(days=1), 1, 1, 1, 0, None),
    ]
    assert stats.reply_seconds == Spread(count=3, mean=6, median=6, p95=10, max=10)
    assert stats.session_turns == Spread(count=3, mean=2.667, median=2, p95=5, max=5)
    assert stats.session_seconds == Spread(count=3, mean=1205.333, median=10, p95=3606, max=3606)

    window = {"since": "2024-05-06T12:00:00+02:00", "until": "2024-05-07T09:00:00"}
    reply = (await http.get("/stats", params=window)).json()
    assert (reply["total"]["turns"], reply["replySeconds"]["count"]) == (2, 1)
    _, out, _ = await deployment.command("stats", "--json", "--since", window["since"], "--until", window["until"])
    assert json.loads(out) == reply
    _, out, _ = await deployment.command("stats")
    assert out.splitlines()[1].split() == ["2024-05-06", "7", "3", "4", "11", "2", "1", "6"]

    views = f'"{deployment.name}".analytics'
    hourly = await deployment.sql(
        f"SELECT store_id, turns, tokens, sessions, owners FROM {views}_hourly ORDER BY 1, hour"
    )
    assert [tuple(row) for row in hourly] == [
        ("default", 5, 8, 2, 1),
        ("default", 2, 3, 1, 1),
        ("default", 1, 1, 1, 0),
        ("other", 1, 1, 1, 1),
    ]
    sessions = await deployment.sql(f"SELECT session_id, turns, seconds FROM {views}_sessions ORDER BY store_id, 1")
    assert [tuple(row) for row in sessions] == [("a", 5, 3606), ("b", 2, 10), ("c", 1, 0), ("a", 1, 0)]


async def test_erased_and_expired_turns_leave_the_figures(deployment, turnlog):
    await fill(turnlog)
    await turnlog.append("d", [Turn("user", "together"), Turn("assistant", "so no wait is known")])
    assert (await turnlog.stats()).reply_seconds.count == 3

    await turnlog.delete_last("a", 2)
    await turnlog.delete_session("d")
    await turnlog.append("c", [Turn("user", "soon gone")], ttl=timedelta(milliseconds=1))

    async def expired():
        return (await turnlog.stats()).total.turns == 5

    await eventually(expired)
    await deployment.assert_survives_replay(turnlog)
    assert (await turnlog.stats()).reply_seconds.count == 2

    await turnlog.delete_owner("ana")
    stats = await turnlog.stats()
    assert (stats.total, stats.periods, stats.session_turns) == (Activity(0, 0, 0, 0, 0, 0), [], None)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_bad_ranges_are_refused(turnlog, monkeypatch):
    await fill(turnlog)
    assert (await turnlog.stats(since=datetime.min, until=datetime.max)).total.turns == 8
    with pytest.raises(Invalid, match="after `until`"):
        await turnlog.stats(since=NINE + timedelta(1), until=NINE)
    monkeypatch.setattr("turnlog.projections.analytics.figures.MAX_PERIODS", 2)
    assert len((await turnlog.stats(by="day")).periods) == 2
    with pytest.raises(Invalid, match="longer `by`"):
        await turnlog.stats(by="hour")
