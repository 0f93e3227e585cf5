"""Making and configuring stores."""

import asyncio
import json
from datetime import timedelta

import pytest

from tests.deployment import eventually
from tests.sessions.test_erase import log_holds
from tests.writing.pipeline import say, summary
from turnlog.errors import NotFound
from turnlog.events.commits.stores import Exclusion

TRIP = {"name": "trip", "fields": [{"name": "city", "type": "str"}]}


async def test_stores_are_made_listed_and_changed_over_http(deployment, turnlog, http):
    stores = f"{deployment.url}/api/v1/stores"
    for method, path in (("GET", ""), ("PATCH", ""), ("GET", "/health"), ("GET", "/sessions/s")):
        missing = await http.request(method, f"{stores}/shop{path}")
        assert (missing.status_code, missing.json()["title"]) == (404, "Store Not Found")

    made = (await http.put(f"{stores}/shop", json={"sessionTtl": "PT1H", "memoryTypes": [TRIP]})).json()
    assert made["settings"]["summaryThreshold"] == 80
    changed = (await http.patch(f"{stores}/shop", json={"sessionTtl": None, "summaryRetain": 5})).json()
    assert changed["settings"] == made["settings"] | {"sessionTtl": None, "summaryRetain": 5}
    assert changed["createdAt"] == made["createdAt"]
    assert (await http.get(f"{stores}/shop/health")).json()["status"] == "healthy"

    await http.put(f"{stores}/a shop")
    first = (await http.get(stores, params={"limit": 2})).json()
    last = (await http.get(stores, params={"limit": 2, "cursor": first["nextCursor"]})).json()
    assert [store["storeId"] for store in first["items"]] == ["a shop", "default"]
    assert last == {"items": [changed]}

    await deployment.assert_survives_replay(turnlog)
    assert (await http.get(f"{stores}/shop")).json() == changed
    assert (await http.put(f"{stores}/shop")).json()["settings"]["memoryTypes"] == []


async def test_bad_settings_are_refused_and_change_nothing(deployment, http):
    store = f"{deployment.url}/api/v1/stores/default"
    before = (await http.get(store)).json()
    for settings, cause in [
        ({"sessionTtl": "1h"}, "sessionTtl"),
        ({"memoryTtl": "PT0S"}, "memoryTtl"),
        ({"sessionTtl": "-PT1H"}, "sessionTtl"),
        ({"summaryThreshold": 20}, "summaryRetain"),
        ({"memoryTypes": [{"name": "Semantic"}]}, "built-in"),
        ({"memoryTypes": [TRIP, {"name": "Trip"}]}, "twice"),
        ({"exclusions": [{"pattern": "(?<=a)b"}]}, "RE2"),
        ({"exclusions": [{}]}, "either"),
        ({"ttl": "PT1H"}, "ttl"),
    ]:
        refused = await http.patch(store, json=settings)
        assert refused.status_code == 400
        assert cause in refused.json()["detail"]
    assert (await http.get(store)).json() == before


async def test_changes_made_at_once_on_two_servers_are_all_kept(deployment, turnlog):
    other = await deployment.start(worker=False)
    await asyncio.gather(
        turnlog.update_store(summary_retain=1),
        other.update_store(memory_ttl=timedelta(days=1)),
        turnlog.update_store(exclusion_prompt="quagga"),
    )
    settings = (await other.get_store()).settings
    assert (settings.summary_retain, settings.memory_ttl, settings.exclusion_prompt) == (1, timedelta(1), "quagga")

    await turnlog.update_store(exclusion_prompt="", session_ttl=timedelta(milliseconds=50))
    assert not await log_holds(turnlog, "quagga")
    await say(other, "s", "Hello")

    async def has_expired():
        return not (await turnlog.list_sessions(include_all=True)).items

    await eventually(has_expired)
    with pytest.raises(NotFound):
        await turnlog.get_session("s")


@pytest.mark.parametrize("rules_first", [True, False])
async def test_exclusions_cover_all_that_is_derived_and_no_turn(turnlog, rules_first):
    rules = [Exclusion(detector="email"), Exclusion(pattern="(?i)diabetes", action="drop")]
    said = ["My email is ana@zanzibar.example.", "I have diabetes.", "I live in Oslo."]
    await turnlog.update_store(summary_threshold=3, summary_retain=0, exclusions=rules if rules_first else [])
    await say(turnlog, "old", *said, "Forward the invoice to bo@zanzibar.example?")
    question = "email invoice diabetes Oslo"

    async def derived():
        return [
            (await summary(turnlog, "old")).text,
            (await turnlog.context("old")).summary,
            " ".join(item.text for item in (await turnlog.recall("ana", question, limit=20)).items),
            (await turnlog.context("new", owner_id="ana", recall=True, query=question, format="text")).text,
        ]

    if not rules_first:
        assert all("zanzibar" in text and "diabetes" in text for text in await derived())
        await turnlog.update_store(exclusions=rules)
    texts = await derived()
    assert [text for text in texts if "zanzibar" in text or "diabetes" in text] == []
    assert all("Oslo" in text and "[REDACTED]" in text for text in texts)
    assert "Forward the invoice to [REDACTED]?" in texts[2]
    session = await turnlog.get_session("old", include_summarised_events=True)
    assert [turn.content[0]["text"] for turn in session.events[:3]] == said


async def test_the_store_commands(deployment, tmp_path):
    file = tmp_path / "settings.json"
    file.write_text(json.dumps({"memoryTypes": [TRIP], "summaryRetain": 1}))
    rules = ["--redact", "email", "--drop", r"ACCT-\d+"]
    code, out, err = await deployment.command(
        "store", "create", "shop", "--session-ttl", "PT1H", "--file", file, *rules
    )
    assert code == 0, err
    made = json.loads(out)["settings"]
    assert (made["sessionTtl"], made["summaryRetain"], made["memoryTypes"]) == ("PT3600S", 1, [TRIP])
    assert made["exclusions"] == [{"detector": "email"}, {"pattern": r"ACCT-\d+", "action": "drop"}]

    code, _, err = await deployment.command("store", "create", "shop")
    assert code == 1
    assert "exists" in err
    await deployment.command(
        "store", "update", "shop", "--session-ttl", "none", "--summary-retain", 0, "--no-summarize"
    )
    default, shop = json.loads((await deployment.command("store", "list"))[1])
    assert default["storeId"] == "default"
    assert shop["settings"] == made | {"sessionTtl": None, "summaryRetain": 0, "summarize": False}
