"""Every route that the router has, with each kind of key that must not open it."""

import re
from collections import defaultdict

import httpx
import pytest

from tests.access.tenants import Tenant
from tests.deployment import API_KEY, idle
from tests.erasure.places import tables
from turnlog.api.mcp.tools import TOOLS
from turnlog.api.routes import all_routes

# These lists are the policy. A new route that fits none of them must need a key that may write.
OPEN = re.compile(r"GET (/|/console(/(\{file\})?)?|/openapi\.json|(/iris/data/v1/agent-memory)?/health(/live|/ready)?)")
READS = re.compile(r"GET .*|POST .*/(context|recall|search|mcp)")
ADMIN = re.compile(r"\w+ .*(/stores|/stores/\{store\}|/keys(/.*)?|/failures(/.*)?|/reextract)")
STORELESS = {"GET /metrics", "GET /api/v1/key"}


@pytest.fixture
async def ours(turnlog):
    return await Tenant(turnlog, "ours", "ana").fill()


@pytest.fixture
async def client(deployment, http):
    async with httpx.AsyncClient(base_url=deployment.url, timeout=30) as made:
        yield made


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def path_of(route, ids):
    return route.path.format_map(defaultdict(lambda: "unknown", ids))


async def send(client, route, tenant, headers, **others):
    path = path_of(route, tenant.ids | {"file": "main.js"} | others)
    return await client.request(route.method, path, headers=headers, json=None if route.method == "GET" else {})


async def snapshot(deployment, turnlog):
    """With each table's characters sorted, as its rows come in no order."""
    await idle(turnlog)
    moving = ("_ops.claims", ".checkpoints")  # a worker writes to idle Kafka partitions
    rows = {name: sorted(text) for name, text in (await tables(deployment)).items() if name not in moving}
    return rows, len([change async for change in turnlog.tail(all_stores=True)])


async def test_no_route_opens_to_the_wrong_key(deployment, turnlog, client, ours):
    theirs = await Tenant(turnlog, "theirs", "ana").fill()
    reader, writer, revoked = [await ours.api.create_key(access) for access in ("read", "write", "write")]
    stranger = await theirs.api.create_key("write")
    assert (await client.get("/api/v1/key", headers=bearer(revoked.key))).status_code == 200
    await ours.api.revoke_key(revoked.key_id)
    ours.ids["keyId"] = reader.key_id
    unknown = [{}, {"authorization": f"Basic {API_KEY}"}, {"authorization": "Bearer"}, {"cookie": f"key={API_KEY}"}]
    unknown += map(bearer, ("wrong", API_KEY[:-1], f"{API_KEY}x", writer.key[:-1], writer.key_id, revoked.key))
    before = await snapshot(deployment, turnlog)
    stored = " ".join((await tables(deployment)).values())
    assert (writer.key_id in stored, writer.key in stored, writer.key.encode().hex() in stored) == (True, False, False)

    for route in all_routes():
        name = f"{route.method} {route.path}"
        if OPEN.fullmatch(name):
            reply = await send(client, route, ours, {})
            assert reply.status_code in (200, 308), name
            assert "zq" not in reply.text, name
            continue
        refused = [(headers, 401) for headers in unknown]
        if name not in STORELESS:
            refused.append((bearer(stranger.key), 403))
        if ADMIN.fullmatch(name):
            refused += [(bearer(reader.key), 403), (bearer(writer.key), 403)]
        elif READS.fullmatch(name):
            assert (await send(client, route, ours, bearer(reader.key))).status_code not in (401, 403, 500), name
        else:
            refused.append((bearer(reader.key), 403))
        for headers, status in refused:
            reply = await send(client, route, ours, headers)
            assert reply.status_code == status, (name, headers)
            assert reply.json().keys() == {"type", "title", "status", "detail"}, name
            if headers in (unknown[0], bearer(stranger.key), bearer(reader.key)):
                # The same answer whether or not the things that it names exist.
                missing = {
                    variable: "missing" for variable in ours.ids if variable != "store" or headers != bearer(reader.key)
                }
                assert (await send(client, route, ours, headers, **missing)).content == reply.content, name

    for name in STORELESS:
        assert "ours" not in (await client.get(name.split()[1], headers=bearer(stranger.key))).text
    for tool in (name for name, tool in TOOLS.items() if not re.match("search_|list_", name)):
        call = {"name": tool, "arguments": {"memory_ids": [ours.ids["memoryId"]]}}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        headers = bearer(reader.key) | {"accept": "application/json, text/event-stream"}
        reply = await client.post("/api/v1/stores/ours/mcp", json=message, headers=headers)
        assert reply.json()["result"]["content"][0]["text"] == "The API key is read-only."
    assert await snapshot(deployment, turnlog) == before


async def test_another_stores_ids_name_nothing(deployment, turnlog, client, ours):
    """With the admin key, which opens both stores. The other store exists and is empty."""
    await turnlog.store("theirs").put_store()
    ours.ids["keyId"] = (await ours.api.create_key("read")).key_id
    before = await ours.everything()
    bodies = [{}, {"name": "taken"}, {"text": "Taken."}, {"memoryIds": [ours.ids["memoryId"]]}]
    bodies += [{"ownerId": "ana", "query": "allergic"}, {"summaryViewId": ours.ids["viewId"], "ownerId": "ana"}]
    queries = [{}, {"ownerId": "ana"}, {"includeAll": True}, {"last": 1}, {"forget": True}]
    queries += [{"parentId": ours.ids["namespaceId"]}, {"namespaceId": ours.ids["namespaceId"]}]
    for route in (route for route in all_routes() if "{store}" in route.path):
        path = path_of(route, ours.ids | {"store": "theirs"})
        has_query = route.method in ("GET", "DELETE")
        for fields in queries if has_query else bodies:
            given = {"params" if has_query else "json": fields}
            reply = await client.request(route.method, path, headers=bearer(API_KEY), **given)
            assert reply.status_code < 500, (route.method, path, fields)
            assert "zq" not in reply.text.lower(), (route.method, path, fields)
    assert await ours.everything() == before
    assert len((await ours.api.list_keys()).items) == 1
