"""What a store's settings do to summaries and facts."""

import asyncio
from datetime import timedelta

from tests.scripted_model import ScriptedModel
from tests.writing.pipeline import facts, history, say, summary, tables_holding
from turnlog.events.commits.stores import Exclusion, MemoryField, MemoryType
from turnlog.wire.turns import Turn

EXCLUSIONS = [Exclusion(detector="email"), Exclusion(pattern="(?i)diabetes", action="drop")]
AT_ONCE = {"summary_threshold": 3, "summary_retain": 0}


async def test_two_stores_with_one_session_id_share_nothing(deployment, turnlog):
    stores = {"Oslo": turnlog.store("north"), "Rome": turnlog.store("south")}
    await asyncio.gather(*(store.put_store(**AT_ONCE) for store in stores.values()))
    await asyncio.gather(*(say(store, "s", f"I live in {city}.", "ok", "ok") for city, store in stores.items()))
    assert await history(deployment, turnlog) == {"I live in Oslo.": None, "I live in Rome.": None}
    for city, store in stores.items():
        assert (await summary(store, "s")).text.endswith(f"]\nuser: I live in {city}.")


async def test_excluded_text_is_in_no_local_fact_or_summary(deployment, turnlog):
    await turnlog.update_store(exclusions=EXCLUSIONS, **AT_ONCE)
    await say(turnlog, "s", "My email is ana@zanzibar.example.", "I have diabetes. I live in Oslo.")
    await turnlog.append("s", [Turn("user", "I have two cats.", actor_id="bo@zanzibar.example")])
    assert "Oslo" in (await summary(turnlog, "s")).text
    assert list(await history(deployment, turnlog)) == [
        "My email is [REDACTED].",
        "I live in Oslo.",
        "[REDACTED]: I have two cats.",
    ]
    for excluded in ("zanzibar", "diabetes."):
        assert {"summaries", "memories"}.isdisjoint(await tables_holding(deployment, excluded))


async def test_a_model_neither_sees_nor_stores_excluded_text(deployment):
    invented = [
        {"turns": [1], "text": "My email is redacted, with diabetes."},
        {"turns": [2], "text": "I live in Oslo."},
    ]
    with ScriptedModel(
        lambda call: invented if call.wants_json else "Mail a@b.example. Has diabetes. In Oslo."
    ) as model:
        turnlog = await deployment.start(**model.settings)
        await turnlog.update_store(exclusions=EXCLUSIONS, exclusion_prompt="religion", **AT_ONCE)
        await say(turnlog, "s", "My email is ana@zanzibar.example.", "I have diabetes. I live in Oslo.", "ok")
        assert (await summary(turnlog, "s")).text == "Mail [REDACTED]. In Oslo."
        assert list(await history(deployment, turnlog)) == ["I live in Oslo."]
    for call in model.calls:
        assert call.instructions.endswith("religion")
        assert "zanzibar" not in str(call.data)
        assert "diabetes" not in str(call.data)


async def test_a_custom_type_is_stored_with_its_attributes(deployment):
    trip = MemoryType(name="trip", fields=[MemoryField("city", "str"), MemoryField("nights", "int")])
    found = [{"turns": [1], "text": "I stay in Rome for 3 nights.", "attributes": {"city": "Rome", "nights": 3}}]
    with ScriptedModel(lambda call: found if '"trip"' in call.instructions else []) as model:
        turnlog = await deployment.start(**model.settings)
        await turnlog.update_store(memory_types=[trip])
        await say(turnlog, "s", "I stay in Rome for 3 nights.")
        [fact] = await facts(deployment, turnlog)
    assert (fact["memory_type"], fact["attributes"]) == ("trip", '{"city": "Rome", "nights": 3}')


async def test_facts_expire_with_the_stores_memory_ttl_and_summaries_can_be_off(deployment, turnlog):
    await turnlog.update_store(memory_ttl=timedelta(days=2), summarize=False, **AT_ONCE)
    await say(turnlog, "s", "I live in Oslo.", "ok", "ok")
    [fact] = await facts(deployment, turnlog)
    assert fact["expires_at"] - fact["created_at"] == timedelta(days=2)
    assert await summary(turnlog, "s") is None
