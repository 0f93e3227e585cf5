"""A briefing goes with any of its inputs."""

from datetime import timedelta

import pytest

from tests.deployment import eventually, idle
from tests.scripted_model import ScriptedModel
from tests.sessions.test_erase import log_holds
from tests.views.support import MANUAL, define, lines, remember, settled
from tests.writing.pipeline import say, tables_holding
from turnlog.processors.follower import Follower
from turnlog.service.supervision import alongside


async def test_every_erasure_hides_a_briefing_with_no_job_running_and_then_purges_it(deployment):
    markers = {"turn": "Quagga", "last": "Okapi", "session": "Tapir", "memory": "Dugong", "owner": "Numbat"}
    async with deployment.open() as turnlog:
        turns = {}
        for way, marker in markers.items():
            await remember(turnlog, way, "Stays.")
            [turns[way]] = await say(turnlog, way, f"I live in {marker}.", owner=way)
        by_owner, shared = await define(turnlog, "ownerId", policy=MANUAL), await define(turnlog)
        await idle(turnlog)
        await turnlog.refresh_view(by_owner)
        cited = (await settled(turnlog, by_owner, owner_id="memory", include_source_memory_ids=True)).source_memory_ids

    async with deployment.open(worker=False) as turnlog, alongside(Follower(turnlog.pipeline).run()):
        erasures = {
            "turn": lambda: turnlog.delete_turn("turn", turns["turn"].event_id),
            "last": lambda: turnlog.delete_last("last", 1),
            "session": lambda: turnlog.delete_session("session", forget=True),
            "memory": lambda: turnlog.delete_memories(cited[-1:]),
            "owner": lambda: turnlog.delete_owner("owner"),
        }
        for way, erase in erasures.items():
            assert markers[way] in (await turnlog.context("new", owner_id=way, summary_view_id=by_owner)).briefing
            await erase()
            assert (await turnlog.context("new", owner_id=way, summary_view_id=by_owner)).briefing is None
            result = await turnlog.view_result(by_owner, owner_id=way, include_source_memory_ids=True)
            assert (result.value, result.source_memory_ids) == (None, [])
            assert result.status == ("COLD" if way == "owner" else "PENDING")
            assert (await turnlog.view_result(shared)).value is None
        assert await tables_holding(deployment, markers["owner"]) == []
        await turnlog.delete_session("memory")  # the turn that the erased memory came from
        await deployment.replay()
        assert (await turnlog.view_result(by_owner, owner_id="turn")).value is None

    turnlog = await deployment.start()
    rest = markers.keys() - {"owner"}
    for way in rest:
        assert lines(await settled(turnlog, by_owner, owner_id=way)) == {"Stays."}
    assert lines(await turnlog.view_result(shared)) == {f"{way}: Stays." for way in rest}
    for marker in markers.values():
        assert await tables_holding(deployment, marker) == []
        assert not await log_holds(turnlog, marker)
    await deployment.assert_survives_replay(turnlog)


async def test_a_dropped_session_leaves_a_briefing_but_an_expired_memory_does_not(deployment, turnlog):
    view = await define(turnlog, "ownerId", policy=MANUAL)
    await say(turnlog, "s", "I live in Oslo.")
    await turnlog.update_store(memory_ttl=timedelta(days=1))
    await remember(turnlog, "ana", "Quagga.")
    await idle(turnlog)
    await turnlog.refresh_view(view)
    before = await settled(turnlog, view, owner_id="ana")
    await turnlog.delete_session("s")
    assert await settled(turnlog, view, owner_id="ana") == before

    await turnlog.pipeline.db.execute("UPDATE turnlog.memories SET expires_at = created_at WHERE text = 'Quagga.'")
    assert "Quagga." not in lines(await turnlog.view_result(view, owner_id="ana"))
    assert lines(await settled(turnlog, view, owner_id="ana")) == {"I live in Oslo."}
    assert not await log_holds(turnlog, "Quagga")


def echo(call):
    return " ".join(memory["text"] for memory in call.data["memories"])


@pytest.mark.parametrize("group_by", [["ownerId"], []])
async def test_a_briefing_in_flight_brings_nothing_back(deployment, group_by):
    with ScriptedModel(echo) as model:
        turnlog = await deployment.start(**model.settings)
        await remember(turnlog, "zanzibar", "Quagga.")
        model.hold()
        view = await define(turnlog, *group_by)
        scope = {"owner_id": "zanzibar"} if group_by else {}

        async def is_asked():
            return model.calls

        async def is_done():
            assert (await turnlog.view_result(view, **scope)).value is None
            return (await turnlog.status()).idle

        await eventually(is_asked)
        await turnlog.delete_owner("zanzibar")
        model.release()
        await eventually(is_done)
    for marker in ("Quagga", "zanzibar"):
        assert await tables_holding(deployment, marker) == []
        assert not await log_holds(turnlog, marker)
    await deployment.assert_survives_replay(turnlog)


async def test_a_model_that_hangs_does_not_hold_up_the_purge(deployment):
    with ScriptedModel(echo) as model:
        turnlog = await deployment.start(**model.settings)
        erased, _ = await remember(turnlog, "ana", "Quagga.", "Stays.")
        view = await define(turnlog, "ownerId")
        await idle(turnlog)
        model.hold()
        await turnlog.delete_memories([erased])

        async def is_purged():
            return not await tables_holding(deployment, "Quagga") and not (await turnlog.status()).work["purge"].due

        await eventually(is_purged)
        model.release()
        assert (await settled(turnlog, view, owner_id="ana")).value.text == "Stays."
    assert "Quagga" not in str(model.calls[-1].data)
