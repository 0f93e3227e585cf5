import asyncio
import os
import re
import sys
from collections import defaultdict
from itertools import product

import httpx
import openapi_spec_validator
import pytest

from tests.deployment import API_KEY
from turnlog.api.routes import all_routes
from turnlog.api.routes.operations import REDIS_PREFIX, STORE_PREFIX

pytestmark = pytest.mark.parametrize("log_kind", ["postgres"])


@pytest.fixture
async def description(deployment, http):
    async with httpx.AsyncClient() as keyless:
        return (await keyless.get(f"{deployment.url}/openapi.json")).raise_for_status().json()


async def test_the_description_is_valid_and_has_every_route(description):
    openapi_spec_validator.validate(description)
    described = {
        (method.upper(), path): op for path, item in description["paths"].items() for method, op in item.items()
    }
    assert described.keys() == {(route.method, route.path) for route in all_routes()}, "give each Route an About"
    for route in all_routes():
        operation = described[route.method, route.path]
        assert (operation.get("security") == []) == (route.access is None)
        assert ("401" in operation["responses"]) == (route.access is not None)


async def test_fields_are_described_where_they_are_sent(description):
    turns = description["paths"][STORE_PREFIX + "/sessions/{sessionId}/events"]
    assert [(p["name"], p["in"], p["required"]) for p in turns["delete"]["parameters"]] == [
        ("store", "path", True),
        ("sessionId", "path", True),
        ("last", "query", True),
    ]
    assert "content" not in turns["delete"]["responses"]["204"]
    many, one = turns["post"]["requestBody"]["content"]["application/json"]["schema"]["anyOf"]
    assert (many["required"], one["required"]) == (["events"], ["role"])
    assert {"201", "202", "400", "403", "409", "413", "429", "503"} <= turns["post"]["responses"].keys()


CONFIG = """
seed = {seed}
generation = {{ max-examples = {examples}, database = "none", no-shrink = true }}
phases = {{ examples.enabled = false, coverage.enabled = false, stateful.enabled = false }}
parameters."path.store" = "default"
"""
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


async def stored_ids(turnlog):
    """Random IDs alone would never get past a 404, so half of them are to be these."""
    ids = defaultdict(list)
    for name in "abc":
        turn = await turnlog.append_turn(name, "user", "I live in Porto.", owner_id=name)
        await turnlog.upsert_memory(name, "Likes tea.", owner_id=name)
        made = await turnlog.create_namespace(name, scope="SHARED")
        view = await turnlog.create_view(name=name, output={"format": "TEXT"}, refresh_policy={"mode": "MANUAL"})
        named = {"eventId": turn.event.event_id, "namespaceId": made.namespace.namespace_id, "viewId": view.view_id}
        for field, value in (named | dict.fromkeys(("sessionId", "ownerId", "memoryId"), name)).items():
            ids[field].append(value)
    lines = [f"dictionaries.{field}.values = {values}" for field, values in ids.items()]
    for field, place in product(ids, ("path", "query", "body")):
        lines.append(f'parameters."{place}.{field}" = {{ dictionary = "{field}", probability = 0.5 }}')
    return "\n".join(lines)


async def test_generated_requests_get_described_replies_and_no_500(deployment, turnlog, http, tmp_path):
    """TURNLOG_TEST_FUZZ=SEED,EXAMPLES makes a longer run."""
    seed, examples = os.environ.get("TURNLOG_TEST_FUZZ", "1,8").split(",")
    config = CONFIG.format(seed=seed, examples=examples) + await stored_ids(turnlog)
    (tmp_path / "schemathesis.toml").write_text(config)
    fuzzer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
        *("run", f"{deployment.url}/openapi.json", "--header", f"Authorization: Bearer {API_KEY}"),
        *("--checks", CHECKS, "--exclude-path-regex", f"^{REDIS_PREFIX}/stores", "--suppress-health-check", "all"),
        *("--request-timeout", "60", "--warnings", "off"),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    report, _ = await fuzzer.communicate()
    assert fuzzer.returncode == 0, report.decode()
    metrics = (await http.get(f"{deployment.url}/metrics")).text
    assert len(re.findall(r'turnlog_requests_total{.*status="2', metrics)) >= 20, "too few requests got through"
