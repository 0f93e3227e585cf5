"""The MCP server, through the official SDK's client."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

import httpx2
import jsonschema
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.deployment import API_KEY, idle
from tests.memories.support import new, owned
from tests.writing.pipeline import say

READING = {"search_long_term_memory", "list_memory_sources", "list_memory_source_evidence", "list_source_memories"}
WRITING = {
    "create_long_term_memories": {"memories": [{"text": "x", "owner_id": "ana"}]},
    "edit_long_term_memory": {"memory_id": "a", "text": "x"},
    "upsert_long_term_memory": {"memory_id": "a", "text": "x", "owner_id": "ana"},
    "delete_long_term_memories": {"memory_ids": ["a"]},
}
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
JSON = {"accept": "application/json, text/event-stream", "content-type": "application/json"}


@asynccontextmanager
async def connected(url, key=API_KEY, **options):
    async with (
        httpx2.AsyncClient(headers={"authorization": f"Bearer {key}"}, timeout=30) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client


async def refusal(client, tool, arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


async def test_every_tool_in_both_eras_of_the_protocol(deployment, turnlog, http):
    [said] = await say(turnlog, "s", "I have two cats.")
    await idle(turnlog)
    for mode, prefix in (("auto", "/api/v1"), ("legacy", "/iris/data/v1/agent-memory")):
        async with connected(f"{deployment.url}{prefix}/stores/default/mcp", mode=mode) as client:
            await use_every_tool(client, said)
    assert list(await owned(turnlog)) == ["I have two cats."]
    await deployment.assert_survives_replay(turnlog)


async def use_every_tool(client, said):
    schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
    assert set(schemas) == READING | set(WRITING)

    async def call(tool, **arguments):
        jsonschema.validate(arguments, schemas[tool])
        result = await client.call_tool(tool, arguments)
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    attributes = {"hiveCount": 3, "queen_name": {"firstName": "Bea"}}
    bees = {"text": "Keeps bees.", "owner_id": "ana", "attributes": attributes}
    [made] = (await call("create_long_term_memories", memories=[bees]))["created"]
    assert (await call("upsert_long_term_memory", memory_id="b", text="Keeps bees.", owner_id="bo"))["created"]
    wanted = {"owner_id": {"eq": "ana"}}
    first, fact = (await call("search_long_term_memory", text="bees", filter=wanted))["memories"]
    assert (first["id"], first["attributes"]) == (made, attributes)
    hives = await call("search_long_term_memory", filter={"attributes": {"hiveCount": {"number": 3}}})
    assert [item["id"] for item in hives["memories"]] == [made]

    edit = {"memory_id": made, "text": "Keeps wasps.", "expected_revision": first["revision"]}
    edited = await call("edit_long_term_memory", **edit)
    assert edited["text"] == "Keeps wasps."
    assert edited["revision"] in await refusal(client, "edit_long_term_memory", edit)

    [source] = (await call("list_memory_sources", memory_id=fact["id"]))["items"]
    assert source["session_evidence"][0]["event_ids"] == [said.event_id]
    named = {"source_id": source["source_id"]}
    assert await call("list_memory_source_evidence", memory_id=fact["id"], **named) == {"source": source}
    assert [item["text"] for item in (await call("list_source_memories", owner_id="ana", **named))["memories"]] == [
        fact["text"]
    ]
    assert await call("delete_long_term_memories", memory_ids=[made, "b"]) == {"deleted": [made, "b"]}

    assert "`owner_id`" in await refusal(client, "create_long_term_memories", {"memories": [{"text": "x"}]})
    assert "no documents" in await refusal(client, "ingest_document", {})


async def test_a_key_reaches_through_mcp_only_what_it_reaches_over_http(deployment, turnlog, http):
    other = turnlog.store("other")
    await other.put_store()
    await turnlog.create_memories([new("a")])
    before = await owned(turnlog)
    reader, writer = await turnlog.create_key(access="read"), await other.create_key(access="write")

    async with connected(f"{deployment.url}/api/v1/stores/default/mcp", reader.key) as client:
        assert {tool.name for tool in (await client.list_tools()).tools} == READING
        assert len((await client.call_tool("search_long_term_memory", {})).structured_content["memories"]) == 1
        for tool, arguments in WRITING.items():
            assert "read-only" in await refusal(client, tool, arguments)
    async with connected(f"{deployment.url}/api/v1/stores/other/mcp", writer.key) as client:
        assert (await client.call_tool("search_long_term_memory", {})).structured_content == {"memories": []}
        await client.call_tool("upsert_long_term_memory", WRITING["upsert_long_term_memory"])
    assert (await owned(turnlog), list(await owned(other))) == (before, ["x"])

    for key, status in ((API_KEY, 200), ("wrong", 401), (writer.key, 403)):
        reply = await http.post("/mcp", json=PING, headers=JSON | {"authorization": f"Bearer {key}"})
        assert reply.status_code == status


async def test_an_owner_in_the_address_holds_every_tool_to_that_owner(deployment, turnlog, http):
    await turnlog.create_memories([new("a")])
    before = await owned(turnlog)
    async with connected(f"{deployment.url}/api/v1/stores/default/mcp?ownerId=bo") as client:
        assert not any("owner_id" in tool.input_schema["properties"] for tool in (await client.list_tools()).tools)
        await client.call_tool("create_long_term_memories", {"memories": [{"text": "One."}]})
        await client.call_tool("upsert_long_term_memory", {"memory_id": "b", "text": "x"})
        await client.call_tool("edit_long_term_memory", {"memory_id": "b", "text": "Two."})
        for wanted in ({}, {"owner_id": "bo"}, {"filter": {"op": "ANY", "memory_type": {"eq": "semantic"}}}):
            found = (await client.call_tool("search_long_term_memory", wanted)).structured_content["memories"]
            assert {(item["text"], item["owner_id"]) for item in found} == {("One.", "bo"), ("Two.", "bo")}
        for tool, arguments in [
            *WRITING.items(),
            ("upsert_long_term_memory", {"memory_id": "a", "text": "x"}),
            ("create_long_term_memories", {"memories": [{"id": "a", "text": "x"}], "overwrite": True}),
            ("search_long_term_memory", {"owner_id": "ana"}),
            ("edit_long_term_memory", {"memory_id": "b", "ownerId": "ana"}),
            ("search_long_term_memory", {"filter": {"owner_id": {"ne": "bo"}}}),
            ("list_memory_sources", {"memory_id": "a"}),
            ("list_memory_source_evidence", {"memory_id": "a", "source_id": "s"}),
            ("list_source_memories", {"source_id": "s", "owner_id": "ana"}),
        ]:
            assert "owner" in await refusal(client, tool, arguments)
    assert await owned(turnlog) == before
    for query in ("ownerId=", "owner_id=bo"):
        assert (await http.post(f"/mcp?{query}", json=PING, headers=JSON)).status_code == 400


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_bad_input_is_answered_and_never_logged(turnlog, http, caplog):
    def message(arguments):
        params = f'{{"name": "upsert_long_term_memory", "arguments": {arguments}}}'
        return f'{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}'

    caplog.set_level("DEBUG")
    odd = message(r'{"memory_id": "a", "owner_id": "ana", "text": "secret\u0000\ud800"}')
    assert not (await http.post("/mcp", content=odd, headers=JSON)).json()["result"]["isError"]
    assert (await turnlog.get_memory("a")).text == "secret\ufffd\ufffd"
    for body in ("secret", '{"secret": 1}', message('"secret"'), message('{"a":' * 5000 + "1" + "}" * 5000), b"\xff"):
        reply = await http.post("/mcp", content=body, headers=JSON)
        assert (reply.status_code < 500, "error" in reply.json()) == (True, True)
    assert (await http.post("/mcp", content=" " * 5_000_000, headers=JSON)).status_code == 413
    assert (await http.get("/mcp")).status_code == 405
    assert "secret" not in caplog.text


async def test_the_server_starts_without_the_sdk():
    script = "import sys; from turnlog.api.routes import all_routes; all_routes(); sys.exit('mcp' in sys.modules)"
    assert await (await asyncio.create_subprocess_exec(sys.executable, "-c", script)).wait() == 0
