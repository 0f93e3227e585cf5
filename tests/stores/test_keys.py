"""API keys that open one store."""

import json

from tests.deployment import API_KEY
from tests.sessions.test_erase import log_holds
from tests.writing.pipeline import tables_holding

TURN = {"role": "user", "content": "Hello"}


async def statuses(http, url, key, store="default"):
    """Of a read, a write, and two requests that need the admin key."""
    headers, base = {"authorization": f"Bearer {key}"}, f"{url}/api/v1/stores"
    return [
        (await http.post(f"{base}/{store}/sessions/s/context", headers=headers)).status_code,
        (await http.post(f"{base}/{store}/sessions/s/events", json=TURN, headers=headers)).status_code,
        (await http.get(f"{base}/{store}/keys", headers=headers)).status_code,
        (await http.get(base, headers=headers)).status_code,
    ]


async def test_a_key_opens_one_store_on_every_server_until_it_is_revoked(deployment, turnlog):
    http = await deployment.serve(await deployment.start(worker=False))
    url = deployment.url
    await turnlog.store("other").put_store()
    assert await statuses(http, url, "tlk_made_up") == [401] * 4
    reader = await turnlog.create_key("read", "dashboard")
    writer = await turnlog.create_key("write")

    assert await statuses(http, url, API_KEY) == [200, 201, 200, 200]
    assert await statuses(http, url, writer.key) == [200, 201, 403, 403]
    assert await statuses(http, url, reader.key) == [200, 403, 403, 403]
    assert await statuses(http, url, writer.key, "other") == [403] * 4
    assert await statuses(http, url, writer.key, "missing") == [403] * 4
    assert await statuses(http, url, writer.key[:-1]) == [401] * 4

    secret = writer.key.rpartition("_")[2]
    listed = await http.get("/keys")
    assert [(key["name"], key["access"]) for key in listed.json()["items"]] == [("dashboard", "read"), ("", "write")]
    assert secret not in listed.text
    assert await tables_holding(deployment, writer.key_id) == ["keys"]
    assert await tables_holding(deployment, secret) == await tables_holding(deployment, secret.encode().hex()) == []
    assert not await log_holds(turnlog, writer.key_id)

    assert (await http.delete(f"{url}/api/v1/stores/other/keys/{writer.key_id}")).status_code == 404
    await turnlog.revoke_key(writer.key_id)
    assert await statuses(http, url, writer.key) == [401] * 4

    await deployment.assert_survives_replay(turnlog)
    assert await statuses(http, url, writer.key) == [401] * 4
    assert await statuses(http, url, reader.key) == [200, 403, 403, 403]


async def test_the_key_commands(deployment, http):
    made = json.loads((await deployment.command("key", "create", "--read-only", "--name", "grafana"))[1])
    assert await statuses(http, deployment.url, made["key"]) == [200, 403, 403, 403]
    assert json.loads((await deployment.command("key", "list"))[1]) == [
        {name: value for name, value in made.items() if name != "key"}
    ]
    assert (await deployment.command("key", "revoke", made["keyId"]))[0] == 0
    assert await statuses(http, deployment.url, made["key"]) == [401] * 4
    code, _, err = await deployment.command("key", "create", "--store", "missing")
    assert code == 1
    assert "no store 'missing'" in err
