import asyncio
import dataclasses
import signal
from pathlib import Path

import psutil
import pytest

from examples.projection.shared_links import LINK, PROJECTION
from tests.analytics.workload import churn, held
from tests.deployment import eventually
from turnlog import CustomProjection
from turnlog.errors import Invalid, Misconfigured
from turnlog.processors.custom.runner import load_projection, project

EXAMPLE = "examples.projection.shared_links"


@pytest.fixture(autouse=True)
def in_the_repository(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])


async def links(deployment):
    table = f"{deployment.name}_x_links.links"
    if (await deployment.sql("SELECT to_regclass($1)::text", table))[0][0]:
        return sorted(tuple(row) for row in await deployment.sql(f"SELECT session_id, event_id, url FROM {table}"))
    return None


async def expected(turnlog):
    sessions = (await held(turnlog)).items()
    return sorted((name, event_id, LINK.search(text)[0]) for name, turns in sessions for event_id, text in turns)


async def test_the_example_backfills_goes_on_and_replays(deployment, turnlog):
    await churn(turnlog, 1, 25)
    code, out, err = await deployment.command("project", EXAMPLE)
    assert (code, f"{deployment.name}_x_links" in out) == (0, True), err
    assert await links(deployment) == await expected(turnlog) != []

    await churn(turnlog, 2, 25)
    await asyncio.gather(*(project(turnlog.pipeline, PROJECTION) for _ in range(2)))
    assert await links(deployment) == await expected(turnlog) != []

    await deployment.sql(f"DELETE FROM {deployment.name}_x_links.links")
    code, _, err = await deployment.command("replay", projections=EXAMPLE)
    assert code == 0, err
    assert await links(deployment) == await expected(turnlog)

    await deployment.command("project", EXAMPLE, "--drop")
    assert await links(deployment) is None


async def test_a_worker_runs_it_and_takes_it_along_when_killed(deployment):
    turnlog = await deployment.start(worker=False)
    worker = await deployment.spawn("worker", projections=EXAMPLE, stderr=None)
    await turnlog.append_turn("s", "user", "Read https://example.org/a, please.", ack="log")
    assert (await eventually(lambda: links(deployment)))[0][2] == "https://example.org/a"
    await turnlog.delete_session("s", forget=True)

    async def erased():
        return await links(deployment) == []

    await eventually(erased)
    (child,) = psutil.Process(worker.pid).children()
    worker.send_signal(signal.SIGKILL)

    async def ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await eventually(ended)


async def test_a_failure_loses_nothing_and_a_new_version_is_built_beside_the_old(deployment, turnlog):
    pipeline, schema = turnlog.pipeline, f"{deployment.name}_x_links"

    async def failing(sql, changes):
        await PROJECTION.fold(sql, changes)
        raise ZeroDivisionError

    await turnlog.append_turn("s", "assistant", "https://example.org/1")
    await project(pipeline, PROJECTION)
    await turnlog.append_turn("s", "assistant", "https://example.org/2")
    for version in (1, 2):
        with pytest.raises(ZeroDivisionError):
            await project(pipeline, dataclasses.replace(PROJECTION, fold=failing, version=version))
        assert len(await links(deployment)) == 1
    await project(pipeline, dataclasses.replace(PROJECTION, version=2))
    assert await links(deployment) == await expected(turnlog)

    async def count(sql, changes):
        await sql.execute("UPDATE counted SET changes = changes + $1", len(changes))

    await deployment.sql(f"CREATE TABLE {schema}.notes AS SELECT 1")
    third = CustomProjection(
        "links", "CREATE TABLE counted (id serial, changes int); INSERT INTO counted VALUES (1, 0)", count, 3
    )
    await project(pipeline, third)
    tables = await deployment.sql("SELECT table_name FROM information_schema.tables WHERE table_schema = $1", schema)
    assert {name for (name,) in tables} == {"_checkpoint", "counted", "notes"}
    assert (await deployment.sql(f"SELECT changes FROM {schema}.counted"))[0][0] == 2

    with pytest.raises(Misconfigured, match="at version 3"):
        await project(pipeline, PROJECTION)
    await project(pipeline, PROJECTION, rebuild=True)
    assert await links(deployment) == await expected(turnlog)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_mistakes_are_named(turnlog):
    await turnlog.append_turn("s", "assistant", "https://example.org")
    with pytest.raises(Misconfigured, match='"links" does not exist'):
        await project(turnlog.pipeline, CustomProjection("a", "CREATE TABLE lynx ()", PROJECTION.fold), follow=True)
    with pytest.raises(Invalid, match="not type mood"):
        await project(turnlog.pipeline, CustomProjection("b", "CREATE TYPE mood AS ENUM ()", PROJECTION.fold))
    with pytest.raises(Invalid, match="shorter name"):
        await project(turnlog.pipeline, dataclasses.replace(PROJECTION, name="n" * 50))
    with pytest.raises(Invalid, match="a-z"):
        dataclasses.replace(PROJECTION, name='a"b')
    for path in ("no.such.module", f"{EXAMPLE}:MISSING", f"{EXAMPLE}:LINK", "a/b.py"):
        with pytest.raises(Invalid, match=path):
            load_projection(path)
