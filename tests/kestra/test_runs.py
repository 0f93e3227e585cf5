import asyncio
from contextlib import nullcontext
from datetime import timedelta

import pytest

from tests.deployment import API_KEY
from turnlog.client import AsyncClient, Client
from turnlog.errors import Forbidden, Invalid
from turnlog.events.keys import session_stream
from turnlog.projections.window.reads import read_session
from turnlog.wire.turns import Turn

one_log = pytest.mark.parametrize("log_kind", ["postgres"])


def said(context):
    return [message["content"] for message in context.messages]


@pytest.fixture(params=["in process", "over HTTP"])
async def interface(request, deployment, turnlog, http):
    async with AsyncClient(deployment.url, API_KEY) as client:
        yield turnlog if request.param == "in process" else client


async def test_each_drop_policy_holds_whether_or_not_the_run_fails(turnlog, interface):
    policies = {"never": (["old"], ["old", "new"]), "before": ([], ["new"]), "after": (["old"], [])}
    for drop, (seen, left) in policies.items():
        for fails in (False, True):
            memory_id = f"{drop}-{fails}"
            await turnlog.append_turn(memory_id, "user", "old")
            with pytest.raises(ZeroDivisionError) if fails else nullcontext():
                async with interface.run(memory_id, drop=drop) as run:
                    assert said(await run.context()) == seen
                    await run.append_turn("user", "new")
                    if fails:
                        raise ZeroDivisionError
            assert said(await turnlog.context(memory_id)) == left


@one_log
async def test_the_preset_shows_ten_messages_for_an_hour(turnlog, interface):
    async with interface.kestra_run("m") as run:
        await run.append([Turn("system", "rule"), *(Turn("user", str(n)) for n in range(20))])
        assert said(await run.context()) == ["rule", *map(str, range(11, 20))]
    session = await read_session(turnlog.pipeline.db, session_stream("default", "m"))
    assert (session.turn_count, session.expires_at - session.updated_at) == (21, timedelta(hours=1))


@one_log
async def test_the_blocking_client_drops_before_and_after_a_failure(deployment, turnlog, http):
    def use():
        with Client(deployment.url, API_KEY) as client:
            client.append_turn("m", "user", "old")
            with client.kestra_run("m", drop="before") as run:
                run.append_turn("user", "new")
            with pytest.raises(ZeroDivisionError), client.kestra_run("m", drop="after") as run:  # noqa: PT012
                assert said(run.context()) == ["new"]
                raise ZeroDivisionError
            assert said(client.context("m")) == []

    await asyncio.to_thread(use)


@one_log
async def test_a_limit_above_the_default_window_holds(turnlog):
    async with turnlog.kestra_run("m", max_messages=70, ttl="PT5M") as run:
        await run.append([Turn("user", str(n)) for n in range(75)])
        assert (await run.context()).shown_turns == 70


@one_log
async def test_a_run_drops_no_session_of_another_owner(turnlog):
    await turnlog.append_turn("m", "user", "mine", owner_id="ada")
    for drop in ("before", "after"):
        with pytest.raises(Forbidden):
            async with turnlog.run("m", drop=drop, owner_id="bo"):
                pass
    assert said(await turnlog.context("m")) == ["mine"]


@one_log
async def test_misuse_is_named(turnlog):
    with pytest.raises(Invalid, match="drop"):
        turnlog.run("m", drop="AFTER")
    with pytest.raises(TypeError, match="async with"), turnlog.run("m"):
        pass
