"""The pages that outside consumers rely on, against the code and against real records."""

import asyncio
import hashlib
import json
import re
from pathlib import Path

import msgspec

from tests.analytics.workload import churn, held
from tests.deployment import idle
from turnlog.discovery import modules_in
from turnlog.events.catalog import decode_commit
from turnlog.events.commits.sessions import TurnBody
from turnlog.events.event import Body, Commit
from turnlog.wire.tail import Change

ROOT = Path(__file__).parents[2]
FORMAT = (ROOT / "docs/log-format.md").read_text(encoding="utf-8")
ANALYTICS = (ROOT / "docs/analytics.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", FORMAT, re.MULTILINE | re.DOTALL)


def defined_in_the_page(name):
    namespace = {}
    exec("\n".join(blocks("python") + blocks("py")), namespace)
    return namespace[name]


def rows(page, heading):
    """The first table under a heading: the names in each row, by the first of them."""
    table = re.search(rf"^#+ {heading}\n.*?^\|---.*?\n(.*?)\n\n", page, re.MULTILINE | re.DOTALL)[1]
    return {names[0]: set(names[1:]) for line in table.splitlines() if (names := re.findall(r"`(.+?)`", line))}


def fields_by_tag(parent):
    """Of each subclass that names itself, the fields that its parent lacks."""
    found, shared = {}, set(parent.__struct_encode_fields__)
    kinds = parent.__subclasses__()
    for kind in kinds:
        kinds += kind.__subclasses__()
        tag = kind.__struct_config__.tag
        if tag != kind.__name__ and kind.__module__.startswith("turnlog."):
            found[tag] = set(kind.__struct_encode_fields__) - shared
    return found


def test_every_type_and_field_is_documented():
    modules_in("turnlog.events.commits")
    for page, heading, parent in (
        (FORMAT, "Event types", Commit),
        (FORMAT, "Bodies", Body),
        (ANALYTICS, "Changes", Change),
    ):
        documented, real = rows(page, heading), fields_by_tag(parent)
        assert documented.keys() == real.keys()
        assert {tag: missing for tag, fields in real.items() if (missing := fields - documented[tag])} == {}


def test_the_examples_are_valid_and_current():
    commit, body = blocks("json")
    assert decode_commit(commit.encode()).turns[0].id == msgspec.json.decode(body, type=TurnBody).event_id
    assert (ROOT / "examples/projection/shared_links.py").read_text(encoding="utf-8").split("\n", 2)[2] in ANALYTICS


async def test_the_views_have_the_documented_columns(deployment, turnlog):
    query = "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = $1 AND table_name ~ $2"
    real = {tuple(row) for row in await deployment.sql(query, deployment.name, "^analytics_")}
    assert real == {(view, column) for view, columns in rows(ANALYTICS, "SQL views").items() for column in columns}
    example = re.search(r"```sql\n(.*?)```", ANALYTICS, re.DOTALL)[1]
    assert await deployment.sql(example.replace("turnlog.", f"{deployment.name}.")) == []


async def raw_events(deployment):
    if kafka := deployment.options["kafka"]:
        settings = {"bootstrap.servers": kafka, "enable.metrics.push": False}
        return await asyncio.to_thread(defined_in_the_page("read_kafka"), settings, deployment.name)
    (query,) = blocks("sql")
    found = [await deployment.sql(query.replace("turnlog_log", f"{deployment.name}_log"), p, 0) for p in (0, 1)]
    return [(json.loads(commit), json.loads(bodies)) for part in found for _, commit, bodies in part], set()


async def test_a_reader_that_follows_the_page_finds_what_the_store_holds(deployment, turnlog):
    await churn(turnlog, 5, 60)
    await idle(turnlog)
    await turnlog.pipeline.log.keep_rolling()
    events, erased = await raw_events(deployment)
    assert bool(erased) == bool(deployment.options["kafka"])
    outcomes = {row["commit_id"]: row for row in await deployment.sql(f"SELECT * FROM {deployment.name}.outcomes")}
    drops = {commit_id for (commit_id,) in await deployment.sql(f"SELECT commit_id FROM {deployment.name}.drops")}

    by_bodies, by_decisions = {}, {}
    for commit, bodies in events:
        for key, body in bodies.items():
            if body["kind"] == "turn" and key not in erased:
                by_bodies.setdefault(body["sessionId"], []).append((key, body["content"]))
                assert commit["store"] == hashlib.blake2b(b"store\0default", digest_size=16).hexdigest()
        outcome = outcomes.get(commit["id"], {"refusal": None, "detail": "[]"})
        if not outcome["refusal"]:
            left_out = json.loads(outcome["detail"]) or ()
            turns = [] if commit["id"] in drops else by_decisions.get(commit["stream"], [])
            if commit["type"] in ("turns.appended", "turns.replaced"):
                turns += [turn["id"] for turn in commit["turns"]]
            by_decisions[commit["stream"]] = [turn for turn in turns if turn not in left_out]

    expected, locate = await held(turnlog), defined_in_the_page("stream_and_partition")
    assert by_bodies == expected != {}
    assert {stream: turns for stream, turns in by_decisions.items() if turns} == {
        locate("default", name, 2)[0]: [event_id for event_id, _ in turns] for name, turns in expected.items()
    }
    position = (await turnlog.append_turn("é", "assistant", "last")).position
    assert position.split("-")[1].startswith(f"{locate('default', 'é', 2)[1]}.")
