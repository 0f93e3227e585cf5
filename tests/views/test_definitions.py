"""Defining views, over HTTP."""

import asyncio
import json
import re

from tests.deployment import idle
from tests.sessions.test_erase import log_holds
from tests.views.support import CONTINUOUS, MANUAL, TEXT, define, remember, settled
from tests.writing.pipeline import tables_holding
from turnlog.service.handlers import views

DEFINITION = {"name": "quagga", "source": "LONG_TERM", "groupBy": ["ownerId"], "output": TEXT, "refreshPolicy": MANUAL}
FIELD = {"name": "city", "type": "STRING", "description": ""}


async def test_a_view_from_its_creation_to_its_deletion(deployment, turnlog, http):
    created = await http.post("/summary-views", json=DEFINITION | {"filter": {"topics": {"in": ["food"]}}})
    view = created.json()
    path = f"/summary-views/{view['viewId']}"
    assert created.status_code == 201
    assert re.fullmatch("sv_[0-9a-f]{32}", view["viewId"])
    assert view.items() >= (DEFINITION | {"state": "ACTIVE", "visibility": "PRIVATE", "definitionVersion": 1}).items()
    assert (await http.get(path)).json() == view

    async def patch(**changes):
        return (await http.patch(path, json=changes)).json()

    assert (await patch(description="About food"))["definitionVersion"] == 1
    cleared = await patch(clearFilter=True)
    assert (cleared["definitionVersion"], cleared.get("filter"), cleared["description"]) == (2, None, "About food")
    assert await patch(output=TEXT) == cleared

    await remember(turnlog, "ana", "I keep an okapi.")
    await idle(turnlog)
    assert (await http.get(f"{path}/result?ownerId=ana")).json() == {
        "viewId": view["viewId"],
        "scope": {"ownerId": "ana"},
        "status": "COLD",
        "stale": False,
        "format": "TEXT",
        "definitionVersion": 2,
        "sourceMemoryCount": 0,
        "summarizedMemoryCount": 0,
        "truncated": False,
        "sourcesOmitted": False,
        "sourceContentTruncated": False,
    }
    assert (await patch(state="DISABLED"))["state"] == "DISABLED"
    refused = await http.post(f"{path}/refresh", json={"target": "FULL"})
    assert (refused.status_code, refused.json()["type"]) == (409, "/errors/summary-view-conflict")
    await patch(state="ACTIVE")
    accepted = await http.post(f"{path}/refresh", json={"target": "FULL"})
    assert accepted.status_code == 202
    assert accepted.json() == {"viewId": view["viewId"], "target": "FULL", "accepted": True}
    assert (await settled(turnlog, view["viewId"], owner_id="ana")).status == "READY"
    assert await log_holds(turnlog, "- I keep an okapi")

    for _ in range(2):
        deleted = await http.delete(path)
        assert (deleted.status_code, deleted.json()) == (202, {"viewId": view["viewId"], "state": "DELETING"})
    for gone in (await http.get(path), await http.get(f"{path}/result?ownerId=ana"), await http.delete(f"{path}0")):
        assert (gone.status_code, gone.json()["type"]) == (404, "/errors/resource-not-found")
    for marker in ("quagga", "- I keep an okapi"):
        assert not await log_holds(turnlog, marker)
        assert await tables_holding(deployment, marker) == []
    await deployment.assert_survives_replay(turnlog)


async def test_views_are_listed_by_store_and_limited(deployment, turnlog, http, monkeypatch):
    monkeypatch.setattr(views, "VIEWS_PER_STORE", 3)
    other = turnlog.store("other")
    await other.put_store()
    theirs = await define(other)
    made = [await define(turnlog) for _ in range(3)]
    first = await turnlog.list_views(limit=2)
    last = await turnlog.list_views(limit=2, cursor=first.next_cursor)
    assert sorted(view.view_id for view in first.items + last.items) == sorted(made)
    assert last.next_cursor is None
    assert (await http.get(f"/summary-views/{theirs}")).status_code == 404
    refused = await http.post("/summary-views", json=DEFINITION)
    assert (refused.status_code, refused.json()["type"]) == (429, "/errors/summary-view-quota-exceeded")

    await asyncio.gather(turnlog.update_view(made[0], name="new"), turnlog.update_view(made[0], group_by=["ownerId"]))
    view = await turnlog.get_view(made[0])
    assert (view.name, view.group_by, view.definition_version) == ("new", ["ownerId"], 2)


async def test_bad_requests_name_their_cause(turnlog, http):
    path = f"/summary-views/{await define(turnlog, 'ownerId')}"
    definitions = [
        ({"groupBy": ["ownerId", "ownerId"]}, "twice"),
        ({"groupBy": ["topics"]}, "groupBy"),
        ({"output": {"format": "STRUCTURED"}}, "schema"),
        ({"output": TEXT | {"schema": {"fields": [FIELD]}}}, "schema"),
        ({"output": {"format": "STRUCTURED", "schema": {"fields": [FIELD, FIELD]}}}, "twice"),
        ({"refreshPolicy": CONTINUOUS | MANUAL}, "CONTINUOUS"),
        ({"filter": {"ownerId": {}}}, "operator"),
        ({"filter": {"owner": {"eq": "ana"}}}, "owner"),
    ]
    for method, url, body, cause in [
        *(("POST", "/summary-views", DEFINITION | change, cause) for change, cause in definitions),
        *(("PATCH", path, change, cause) for change, cause in definitions),
        ("PATCH", path, {"timeWindowSeconds": 5, "clearTimeWindow": True}, "only one"),
        ("POST", f"{path}/refresh", {"target": "PARTITION"}, "ownerId"),
        ("POST", f"{path}/refresh", {"target": "FULL", "scope": {"ownerId": "ana"}}, "PARTITION"),
        ("GET", f"{path}/result", None, "ownerId"),
        ("GET", f"{path}/result?ownerId=ana&sessionId=s", None, "exactly"),
    ]:
        refused = await http.request(method, url, json=body)
        assert refused.status_code == 400
        assert cause in refused.json()["detail"]
    assert [view.definition_version for view in (await turnlog.list_views()).items] == [1]


async def test_no_filter_that_is_accepted_stops_the_review(turnlog, http):
    await remember(turnlog, "ana", "Tea.")
    for odd in (
        {"createdAt": {"gt": "0001-01-01T00:00:00+05:00"}},
        {"createdAt": {"lt": "9999-12-31T23:59:59-05:00"}},
        {"createdAt": {"gte": "2020-01-01T00:00:00"}},
        {"attributes": {"a'\0": {"number": 1e308}, "": {"list": [2**70, "\0"]}}},
        {"topics": {"all": ["turnlog.memories $1 {}"]}, "namespace": {"ne": "x"}, "op": "any"},
        {},
    ):
        definition = DEFINITION | {"filter": odd, "refreshPolicy": CONTINUOUS, "timeWindowSeconds": 3 * 10**9}
        created = await http.post("/summary-views", json=definition)
        assert created.status_code == 201, created.text
    await idle(turnlog)
    assert (await turnlog.failures()).work == []


async def test_the_view_commands(deployment, turnlog):
    await remember(turnlog, "ana", "I keep an okapi.")
    code, out, err = await deployment.command("view", "create", "profile")
    assert code == 0, err
    view = json.loads(out)["viewId"]
    assert json.loads((await deployment.command("view", "refresh", view, "--owner", "ana"))[1])["target"] == "PARTITION"
    await idle(turnlog)
    result = json.loads((await deployment.command("view", "result", view, "--owner", "ana"))[1])
    assert result["value"]["text"].endswith("- I keep an okapi.")
