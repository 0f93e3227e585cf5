"""Plant words, see them spread, remove them, and find them nowhere."""

import asyncio
import logging

import httpx
import pytest
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from tests.deployment import eventually, idle
from tests.dumps import dump, load
from tests.erasure import places
from tests.erasure.cases import CASES, Case, Forget, Last, Memory, Owner, Replace, Turns
from tests.erasure.places import assert_nowhere, holding
from tests.views.support import define
from turnlog.errors import Misconfigured
from turnlog.log.kafka.topic import ensure_topic
from turnlog.processors.jobs import reviewer
from turnlog.query.recall import recaller
from turnlog.settings import Settings

BOTH_WRITERS = pytest.mark.parametrize("writer", ["local", "model"])
ERASE_SECONDS = 4


def markers_of(cases):
    return [marker for case in cases for marker in case.markers]


async def second_server(deployment, http, log, **options):
    with log.open("wb") as file:
        process = await deployment.spawn("serve", "--port", 0, stderr=file, log_level="info", **options)
    url = (await process.stdout.readline()).decode().split()[4].rstrip(",")
    return httpx.AsyncClient(base_url=f"{url}/api/v1/stores/default", headers=http.headers, timeout=60)


async def assert_spread(deployment, turnlog, servers, view, cases):
    """Shows that each scan can find a marker, and warms each server's caches."""
    stored = await places.tables(deployment) | await places.outputs(turnlog)
    assert all(stored[name] for name in (".turn_vectors", ".memory_vectors"))
    for case in cases:
        kept, shown = {".memories", ".briefings", "backup"}, {"recall", "search", "memories", "briefing", "new context"}
        if not deployment.options["kafka"]:
            assert "_log.events" in holding(stored, case.unseen)
        if case.has_turns:
            assert ".summaries" in holding(stored, case.aside)
            assert holding(stored, case.unseen) >= {".turns", "export", "tail", "backup"}
            shown |= {"session", "context", "past context"}
        assert holding(stored, case.said) >= kept
        for http in servers:
            assert holding(await places.answers(http, case, view), case.said) >= shown


async def hasten_compaction(deployment):
    config = {"cleanup.policy": "compact", "max.compaction.lag.ms": "1000", "max.message.bytes": str(2**24)}
    admin = AIOKafkaAdminClient(bootstrap_servers=deployment.options["kafka"])
    await admin.start()
    try:
        await admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, deployment.name, config)])
    finally:
        await admin.close()


@BOTH_WRITERS
async def test_what_is_removed_is_found_nowhere(deployment, options, request, tmp_path, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "turnlog")
    monkeypatch.setattr(recaller, "KEEP_SECONDS", 1)
    options = options | {"embedding_model": Settings().embedding_model}
    turnlog = await deployment.start(**options)
    http = await deployment.serve(turnlog)
    await turnlog.update_store(summary_threshold=4, summary_retain=1)
    view = await define(turnlog, "ownerId")
    cases, bystander = [kind() for kind in CASES], Case()
    async with await second_server(deployment, http, tmp_path / "log", **options) as other:
        await asyncio.gather(*(case.plant(turnlog) for case in [*cases, bystander]))
        await idle(turnlog)
        await assert_spread(deployment, turnlog, (http, other), view, [*cases, bystander])

        for case in cases:
            await case.remove(turnlog)
            for server in (other, http):
                assert_nowhere(await places.answers(server, case, view), case.markers)
        for case in cases:
            await case.repeat(turnlog)
        await idle(turnlog)
        await assert_spread(deployment, turnlog, (other,), view, [bystander])
        metrics = await other.get(other.base_url.join("/metrics"))

    stored = await places.tables(deployment) | await places.outputs(turnlog)
    assert_nowhere(stored, markers_of(cases))
    assert all(".memories" in holding(stored, case.said) for case in cases if case.keeps_facts)
    logs = {"first": caplog.text, "second": (tmp_path / "log").read_text(), "metrics": metrics.text}
    assert_nowhere(logs, ["zq"])

    async def caches_are_clean():
        kept = places.caches(turnlog)
        return not any(holding(kept, marker) for marker in markers_of(cases))

    await eventually(caches_are_clean)

    await deployment.assert_survives_replay(turnlog)
    if deployment.options["kafka"]:
        await assert_compaction_removes(deployment, turnlog, request.getfixturevalue("broker"), cases, bystander)
    assert_nowhere(await places.tables(deployment), markers_of(cases))


async def assert_compaction_removes(deployment, turnlog, broker, cases, bystander):
    def left():
        files = places.segments(broker, deployment.name)
        return [marker for marker in [*markers_of(cases), bystander.said] if holding(files, marker)]

    async def replays_alike_and_is_compacted():
        await turnlog.pipeline.log.keep_rolling()
        await deployment.assert_survives_replay(turnlog)
        return left() == [bystander.said]

    assert left() == [*markers_of(cases), bystander.said]
    await hasten_compaction(deployment)
    await eventually(replays_alike_and_is_compacted, 120)
    await deployment.assert_survives_replay(turnlog)


async def test_the_scan_of_caches_can_find_a_word(turnlog):
    case = Case("cached")
    await case.plant(turnlog)
    await turnlog.recall(case.owner, "allergic")
    assert holding(places.caches(turnlog), case.said)


class Held:
    """Stops the results of background work between their writer and the log."""

    def __init__(self, pipeline, monkeypatch):
        self.types, self.events, self.open = (), [], asyncio.Event()
        write = pipeline.write

        async def hold(event, *more, **options):
            if event.commit.__struct_config__.tag in self.types:
                self.events.append(event)
                await self.open.wait()
            return await write(event, *more, **options)

        monkeypatch.setattr(pipeline, "write", hold)

    def hold(self, *types):
        self.types, self.events = types, []
        self.open.clear()

    async def has_all(self):
        carrying = [event for event in self.events if b"zq" in b"".join(event.bodies.values()).lower()]
        return {event.commit.__struct_config__.tag for event in carrying} == set(self.types)


@BOTH_WRITERS
async def test_work_in_flight_brings_nothing_back(deployment, turnlog, http, view, monkeypatch):
    held, cases = Held(turnlog.pipeline, monkeypatch), []
    rounds = [("a", kind, ("summary.written", "facts.extracted")) for kind in (Turns, Last, Forget, Owner, Replace)]
    rounds += [("b", kind, ("briefing.written",)) for kind in (Turns, Owner, Memory)]
    for name, kind, types in rounds:
        cases.append(case := kind(name))
        held.hold(*types)
        await case.plant(turnlog)
        await eventually(held.has_all)
        await case.remove(turnlog)
        held.open.set()
        assert_nowhere(await places.answers(http, case, view), case.markers)
        await idle(turnlog)
    assert_nowhere(await places.tables(deployment) | await places.outputs(turnlog), markers_of(cases))
    await deployment.assert_survives_replay(turnlog)


@pytest.mark.parametrize(("log_kind", "options"), [("kafka", {"kafka_erase_seconds": ERASE_SECONDS, "partitions": 4})])
async def test_partitions_that_nobody_writes_to_are_compacted_unaided(deployment, turnlog, view, broker):
    cases = [Owner(name) for name in "abcdef"]
    await asyncio.gather(*(case.plant(turnlog) for case in cases))
    await idle(turnlog)
    assert all(holding(places.segments(broker, deployment.name), case.said) for case in cases)
    await asyncio.gather(*(case.remove(turnlog) for case in cases))

    async def is_clean():
        return not holding(places.segments(broker, deployment.name), "zq")

    await eventually(is_clean)
    await deployment.assert_survives_replay(turnlog)


@pytest.mark.parametrize("log_kind", ["kafka"])
@pytest.mark.parametrize(("name", "value"), [("max.compaction.lag.ms", 43_200_001), ("min.compaction.lag.ms", 1)])
async def test_a_topic_that_would_keep_erased_text_too_long_is_refused(deployment, name, value):
    config = {"cleanup.policy": "compact", "max.message.bytes": str(2**24), "max.compaction.lag.ms": "43200000"}
    await ensure_topic(deployment.settings, deployment.name, 2, config | {name: str(value)})
    with pytest.raises(Misconfigured, match=name):
        await deployment.start()


async def test_a_backup_or_a_restore_between_an_erasure_and_its_purge(deployment, monkeypatch):
    postgres, case = deployment.options["postgres"], Owner()
    async with deployment.open() as turnlog:
        await turnlog.update_store(summary_threshold=4, summary_retain=1)
        await define(turnlog, "ownerId")
        await case.plant(turnlog)
        await idle(turnlog)
        dumps = [await dump(postgres, deployment.name)] if deployment.options["kafka"] else []
        purging, erase = asyncio.Event(), turnlog.pipeline.log.erase

        async def erase_later(bodies):
            await purging.wait()
            await erase(bodies)

        monkeypatch.setattr(turnlog.pipeline.log, "erase", erase_later)
        await case.remove(turnlog)
        assert (await places.tables(deployment))[".purges"]
        assert_nowhere(await places.outputs(turnlog), case.markers)
        dumps.append(await dump(postgres, deployment.name))
        purging.set()
        await idle(turnlog)
    for sql in dumps:
        await load(postgres, deployment.name, sql)
        await deployment.sql(f"DELETE FROM {deployment.name}_ops.claims")  # their leases would take time to run out
        async with deployment.open() as turnlog:
            await deployment.assert_survives_replay(turnlog)
            assert_nowhere(await places.tables(deployment) | await places.outputs(turnlog), case.markers)


async def test_a_backup_holds_no_briefing_of_an_erased_memory_that_awaits_its_review(
    deployment, turnlog, view, monkeypatch
):
    case = Memory()
    await case.plant(turnlog)
    await idle(turnlog)
    monkeypatch.setattr(reviewer, "_publish", lambda pipeline, commits: asyncio.Event().wait())
    await case.remove(turnlog)
    assert ".briefings" in holding(await places.tables(deployment), case.said)
    assert_nowhere(await places.outputs(turnlog), case.markers)
