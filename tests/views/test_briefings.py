"""What a briefing holds, and when it is written, without a language model."""

import random
from datetime import UTC, datetime, timedelta

from tests.deployment import eventually, idle
from tests.views.support import CONTINUOUS, MANUAL, define, lines, remember, settled
from tests.writing.pipeline import day, say
from turnlog.events.commits.stores import Exclusion
from turnlog.processors.writing.briefing_material import MOST_MEMORIES
from turnlog.processors.writing.local_summary import SUMMARY_CHARACTERS


async def test_a_continuous_view_follows_each_owners_memories(deployment, turnlog):
    await say(turnlog, "a1", "I live in Oslo.", "I have two cats.", at=day(1))
    await idle(turnlog)
    view = await define(turnlog, "ownerId")
    await say(turnlog, "b1", "I live in Rome.", owner="bo")
    first = await settled(turnlog, view, owner_id="ana")
    assert (first.status, first.stale, first.source_memory_count, first.truncated) == ("READY", False, 2, False)
    assert first.value.text == "[2023-05-01]\n- I live in Oslo.\n- I have two cats."
    bo = await turnlog.view_result(view, owner_id="bo")
    assert lines(bo) == {"I live in Rome."}

    await say(turnlog, "a2", "I live in Bergen.", "I have two cats.", at=day(2))
    [direct] = await remember(turnlog, "ana", "Prefers trains.")
    second = await settled(turnlog, view, owner_id="ana", include_source_memory_ids=True)
    assert lines(second) == {"I live in Bergen.", "I have two cats.", "Prefers trains."}
    assert (len(second.source_memory_ids), second.source_memory_ids[-1]) == (3, direct)
    assert await turnlog.view_result(view, owner_id="bo") == bo
    assert (await turnlog.view_result(view, owner_id="nobody")).status == "COLD"

    await deployment.assert_survives_replay(turnlog)
    assert await settled(turnlog, view, owner_id="ana", include_source_memory_ids=True) == second


async def test_a_manual_view_waits_to_be_asked(deployment, turnlog):
    view = await define(turnlog, "ownerId", policy=MANUAL)
    await remember(turnlog, "ana", "One.")
    await remember(turnlog, "bo", "Two.")
    for owner in ("ana", "nobody"):
        await turnlog.refresh_view(view, "PARTITION", {"ownerId": owner})
    results = [await settled(turnlog, view, owner_id=owner) for owner in ("ana", "bo", "nobody")]
    assert [result.status for result in results] == ["READY", "COLD", "EMPTY"]

    await remember(turnlog, "ana", "Three.")
    stale = await settled(turnlog, view, owner_id="ana")
    assert (stale.status, stale.stale, lines(stale)) == ("READY", True, {"One."})
    await turnlog.refresh_view(view)
    fresh = await settled(turnlog, view, owner_id="ana")
    assert (fresh.stale, lines(fresh)) == (False, {"One.", "Three."})
    assert lines(await turnlog.view_result(view, owner_id="bo")) == {"Two."}

    await remember(turnlog, "cy", "Four.")
    await deployment.assert_survives_replay(turnlog)
    assert (await settled(turnlog, view, owner_id="cy")).status == "COLD"


async def test_every_way_to_group_and_filter(deployment, turnlog):
    work = (await turnlog.create_namespace(name="work", scope="SHARED")).namespace.namespace_id
    session = "C:\\chat\\101 ñ"
    await remember(turnlog, "ana", "Desk.", namespace_id=work, session_id=session, topics=["Office"])
    await remember(turnlog, "bo", "Lunch.", namespace_id=work, memory_type="episodic")
    await say(turnlog, session, "I live in Oslo.", at=day(1))
    everything = {"ana: Desk.", "bo: Lunch.", "ana: I live in Oslo."}
    whole_scope = {"owner_id": "ana", "session_id": session, "namespace_id": work, "memory_type": "semantic"}
    cases = [
        (await define(turnlog), {}, everything),
        (await define(turnlog, "sessionId"), {"session_id": session}, everything - {"bo: Lunch."}),
        (await define(turnlog, "namespaceId"), {"namespace_id": work}, {"ana: Desk.", "bo: Lunch."}),
        (await define(turnlog, "namespaceId"), {"namespace_id": "none such"}, set()),
        (await define(turnlog, "memoryType"), {"memory_type": "Episodic"}, {"bo: Lunch."}),
        (await define(turnlog, "memoryType", "ownerId", "namespaceId", "sessionId"), whole_scope, {"Desk."}),
        (await define(turnlog, filter={"topics": {"eq": "office"}}), {}, {"ana: Desk."}),
        (await define(turnlog, filter={"ownerId": {"ne": "ana"}}), {}, {"bo: Lunch."}),
        (await define(turnlog, "ownerId", filter={"sessionId": {"eq": session}}), {"owner_id": "bo"}, set()),
        (await define(turnlog, time_window_seconds=86_400), {}, {"ana: Desk.", "bo: Lunch."}),
    ]
    for view, scope, expected in cases:
        assert lines(await settled(turnlog, view, **scope)) == expected

    view = cases[0][0]
    await turnlog.update_view(view, group_by=["ownerId"])
    assert lines(await settled(turnlog, view, owner_id="bo")) == {"Lunch."}
    await turnlog.update_view(view, state="DISABLED", group_by=[])
    assert (await settled(turnlog, view)).status == "COLD"
    assert (await turnlog.status()).failed == 0
    await deployment.assert_survives_replay(turnlog)


async def test_time_alone_changes_a_briefing_at_the_reconcile_interval(turnlog):
    await say(turnlog, "s", "I live in Oslo.", at=datetime.now(UTC) - timedelta(hours=1))
    view = await define(turnlog, policy=CONTINUOUS | {"reconcileIntervalSeconds": 1}, time_window_seconds=7200)
    assert (await settled(turnlog, view)).status == "READY"
    # Rather than wait, have the memory grow old behind the folds' back.
    await turnlog.pipeline.db.execute("UPDATE turnlog.memories SET said_at = said_at - interval '1 day'")

    async def is_empty():
        return (await turnlog.view_result(view)).status == "EMPTY"

    await eventually(is_empty)


async def test_a_briefing_stays_ready_while_a_change_is_debounced(turnlog):
    view = await define(turnlog, "ownerId", policy=CONTINUOUS | {"debounceSeconds": 3600})
    [first] = await remember(turnlog, "ana", "One.")

    async def is_waiting():
        work = (await turnlog.status()).work
        return (work["brief"].due, work["review"].due) == (1, 0)

    await eventually(is_waiting)
    assert (await turnlog.view_result(view, owner_id="ana")).status == "PENDING"
    await turnlog.refresh_view(view)
    await idle(turnlog)
    await remember(turnlog, "ana", "Two.")
    await eventually(is_waiting)
    waiting = await turnlog.view_result(view, owner_id="ana")
    assert (waiting.status, waiting.stale, lines(waiting)) == ("READY", True, {"One."})

    await turnlog.delete_memories([first])  # an erasure does not wait
    assert lines(await settled(turnlog, view, owner_id="ana")) == {"Two."}


async def test_the_groups_changed_longest_ago_are_evicted(deployment, turnlog):
    view = await define(turnlog, "ownerId", eviction_policy={"maxPartitions": 2})

    async def kept():
        return [owner for owner in "abc" if (await settled(turnlog, view, owner_id=owner)).status != "COLD"]

    for owner in "abc":
        await remember(turnlog, owner, "Tea.")
        await idle(turnlog)
    assert await kept() == ["b", "c"]
    await turnlog.refresh_view(view, "PARTITION", {"ownerId": "a"})
    assert await kept() == ["a", "c"]
    before = await deployment.digest()
    await deployment.assert_survives_replay(turnlog)
    assert await kept() == ["a", "c"]
    assert await deployment.digest() == before  # the review after a replay has found nothing to do


async def test_a_large_group_gives_a_bounded_briefing_that_says_so(turnlog):
    for start in range(0, 300, 100):
        await remember(turnlog, "ana", *(f"Parcel {n} went to Ghent." for n in range(start, start + 100)))
    await remember(turnlog, "ana", "Very " * 9000)
    result = await settled(turnlog, await define(turnlog, "ownerId"), owner_id="ana")
    assert (result.source_memory_count, result.summarized_memory_count) == (301, MOST_MEMORIES)
    assert (result.truncated, result.sources_omitted, result.source_content_truncated) == (True, True, True)
    assert SUMMARY_CHARACTERS / 2 < len(result.value.text) <= SUMMARY_CHARACTERS


async def test_a_structured_briefing_takes_attributes_and_matching_memories(turnlog):
    types = {"nights": "INTEGER", "cities": "STRING_LIST", "vip": "BOOLEAN", "allergies": "STRING_LIST"}
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    fields.append({"name": "home", "type": "STRING", "description": "Where the user lives"})
    view = await define(turnlog, "ownerId", output={"format": "STRUCTURED", "schema": {"fields": fields}})
    await say(turnlog, "s", "I live in Oslo.", "I have a peanut allergy.", at=day(1))
    for attributes in ({"nights": 2, "cities": ["Rome"]}, {"nights": 3, "cities": "Graz"}, {"nights": "some"}):
        await remember(turnlog, "ana", "A trip.", attributes=attributes)
    assert (await settled(turnlog, view, owner_id="ana")).value.data == {
        "nights": 3,
        "cities": ["Graz", "Rome"],
        "vip": None,
        "allergies": ["I have a peanut allergy."],
        "home": "I live in Oslo.",
    }
    briefing = (await turnlog.context("s", summary_view_id=view)).briefing
    assert briefing.startswith('{"nights":3,"cities":["Graz","Rome"],"allergies"')


async def test_exclusions_cover_a_briefing_whenever_it_was_written(deployment, turnlog):
    view = await define(turnlog, "ownerId")
    await remember(turnlog, "ana", "Mail ana@zanzibar.example.", "Has diabetes.")
    await idle(turnlog)
    await turnlog.update_store(exclusions=[Exclusion(detector="email"), Exclusion(pattern="diabetes", action="drop")])
    assert lines(await turnlog.view_result(view, owner_id="ana")) == {"Mail [REDACTED]."}
    briefing = (await turnlog.context("s", owner_id="ana", summary_view_id=view)).briefing
    assert briefing.endswith("]\n- Mail [REDACTED].")
    await turnlog.refresh_view(view)
    await idle(turnlog)
    [(stored,)] = await deployment.sql(f"SELECT value FROM {deployment.name}.briefings")
    assert stored.endswith(']\\n- Mail [REDACTED]."')


async def test_a_context_shows_only_its_own_owners_briefing(turnlog):
    await say(turnlog, "ana's", "I live in Oslo.")
    await say(turnlog, "bo's", "I live in Rome.", owner="bo")
    await say(turnlog, "cy's", "Hello", owner="cy")
    await say(turnlog, "nobody's", "Hello", owner=None)
    await remember(turnlog, "bo", "Planted.", session_id="ana's")
    other = turnlog.store("other")
    await other.put_store()
    await remember(other, "ana", "Elsewhere.")
    by_owner, by_both = await define(turnlog, "ownerId"), await define(turnlog, "ownerId", "sessionId")
    useless = [
        await define(turnlog),
        await define(turnlog, "sessionId"),
        await define(turnlog, "ownerId", "memoryType"),
        await define(turnlog, "ownerId", "namespaceId"),
        await define(turnlog, "ownerId", policy=MANUAL),
        await define(turnlog, "ownerId", filter={"ownerId": {"eq": "bo"}}),
        await define(other, "ownerId"),
        "sv_missing",
    ]
    await idle(turnlog)

    for view in (by_owner, by_both):
        context = await turnlog.context("ana's", summary_view_id=view)
        assert context.briefing.endswith("]\n- I live in Oslo.")
        assert [message["role"] for message in context.messages] == ["user", "user"]
        assert context.briefing in context.messages[0]["content"]
    assert "Oslo" in (await turnlog.context("new", owner_id="ana", summary_view_id=by_owner)).briefing
    for session, view in [
        *(("ana's", view) for view in useless),
        *((s, by_owner) for s in ("cy's", "nobody's", "new")),
    ]:
        assert await turnlog.context(session, summary_view_id=view) == await turnlog.context(session)
    assert (await turnlog.context("ana's", summary_view_id=by_owner, as_of="2999-01-01")).briefing is None


async def test_random_changes_never_show_what_is_gone_and_end_in_step(deployment, turnlog):
    dice, owners = random.Random(7), ["ana", "bo", "cy"]
    by_owner, shared = await define(turnlog, "ownerId"), await define(turnlog)
    present, gone = {}, set()
    for step in range(80):
        before, memory, owner = dict(present), f"m{dice.randrange(10)}", dice.choice(owners)
        if (roll := dice.random()) < 0.65:
            present[memory] = (owner, f"Note {step}.")
            await turnlog.upsert_memory(memory, f"Note {step}.", owner_id=owner)
        elif roll < 0.85:
            present.pop(memory, None)
            await turnlog.delete_memories([memory])
        elif roll < 0.92:
            present = {name: held for name, held in present.items() if held[0] != owner}
            await turnlog.delete_owner(owner)
        else:
            await idle(turnlog)
        gone |= {text for _, text in set(before.values()) - set(present.values())}
        assert lines(await turnlog.view_result(by_owner, owner_id=owner)) <= {
            t for o, t in present.values() if o == owner
        }
        assert not {line.partition(": ")[2] for line in lines(await turnlog.view_result(shared))} & gone
    assert lines(await settled(turnlog, shared)) == {f"{owner}: {text}" for owner, text in present.values()}
    for owner in owners:
        assert lines(await settled(turnlog, by_owner, owner_id=owner)) == {t for o, t in present.values() if o == owner}
    await deployment.assert_survives_replay(turnlog)
