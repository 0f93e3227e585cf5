"""The summarizer and the extractor without a language model, end to end."""

import asyncio
import random

import pytest

from tests.deployment import idle
from tests.writing.pipeline import day, facts, history, say, summary, tables_holding, turns
from turnlog.errors import NotFound
from turnlog.wire.turns import Turn


def orders(first, last):
    return [f"Order {n} goes to depot {n + 5000}." for n in range(first, last + 1)]


async def test_at_the_threshold_all_but_the_newest_turns_are_summarized(deployment, turnlog):
    events = await say(turnlog, "s", *orders(1, 79))
    assert await summary(turnlog, "s") is None
    await say(turnlog, "s", *orders(80, 80))
    first = await summary(turnlog, "s")
    assert (first.summarized_events, first.summarized_up_to_event_id) == (30, events[29].event_id)
    assert "Order 30 " in first.text
    assert "Order 31 " not in first.text

    await say(turnlog, "s", *orders(81, 700))
    second = await summary(turnlog, "s")
    assert (second.summarized_events, second.created_at) == (650, first.created_at)
    await deployment.assert_survives_replay(turnlog)


async def test_a_fact_cites_its_turn_and_dates_are_those_of_the_day_it_was_said(deployment, turnlog):
    events = await say(turnlog, "s", "Hello!", "I adopted a cat yesterday.", at=day(7))
    [fact] = await facts(deployment, turnlog)
    assert (fact["text"], fact["cites"]) == ("I adopted a cat yesterday (2023-05-06).", [events[1].event_id])
    assert (fact["owner_id"], fact["session_id"], fact["said_at"]) == ("ana", "s", day(7))
    await deployment.assert_survives_replay(turnlog)


async def test_a_changed_fact_stays_in_history_whichever_is_extracted_last(deployment, turnlog):
    await say(turnlog, "newer", "I now work at B.", at=day(9))
    await idle(turnlog)
    await say(turnlog, "older", "I work at A.", at=day(2))
    assert await history(deployment, turnlog) == {"I work at A.": day(9), "I now work at B.": None}


async def test_of_facts_said_at_one_time_the_last_appended_is_current(deployment, turnlog):
    await say(turnlog, "s", "I live in Oslo.", "I live in Rome. I live in Lima.", at=day(2))
    await say(turnlog, "t", "I live in Bonn.", at=day(2))
    assert [text for text, ended in (await history(deployment, turnlog)).items() if not ended] == ["I live in Bonn."]


async def test_going_back_makes_the_first_fact_current_again(deployment, turnlog):
    for number, employer in enumerate(["Acme", "Globex", "Acme"], 1):
        await say(turnlog, "s", f"I work at {employer}.", at=day(number))
    assert await history(deployment, turnlog) == {"I work at Globex.": day(3), "I work at Acme.": None}


async def test_an_ending_ends_only_what_it_names(deployment, turnlog):
    await say(turnlog, "s", "I work at Globex.", "Vivo en Ávila.", at=day(1))
    await say(turnlog, "t", "I no longer work at A.", "Ya no vivo en Ávila.", at=day(2))
    assert {text for text, ended in (await history(deployment, turnlog)).items() if ended} == {"Vivo en Ávila."}


async def test_erasing_the_newer_fact_makes_the_older_current(deployment, turnlog):
    await say(turnlog, "s", "I'm vegan.", at=day(1))
    [newer] = await say(turnlog, "s", "I'm pescatarian now.", at=day(2))
    await idle(turnlog)
    await turnlog.delete_turn("s", newer.event_id)
    assert await history(deployment, turnlog) == {"I'm vegan.": None}


async def test_one_fact_said_in_two_sessions_at_once_is_one_memory_with_two_sources(deployment, turnlog):
    await asyncio.gather(say(turnlog, "s", "I'm vegan."), say(turnlog, "t", "i am vegan!"))
    assert len(await facts(deployment, turnlog)) == 1
    assert {copy["session_id"] for copy in await facts(deployment, turnlog, "live_memories")} == {"s", "t"}
    await turnlog.delete_session("t", forget=True)
    assert await history(deployment, turnlog) == {"I'm vegan.": None}


async def test_only_what_an_owner_says_of_themselves_is_remembered(deployment, turnlog):
    echoes = [("assistant", "I like jazz. You are vegan, and I live in Oslo."), "ok thanks"] * 20
    await say(turnlog, "s", ("system", "I am a doctor."), "I'm vegetarian.", "My sister is vegan.", *echoes)
    await say(turnlog, "ownerless", "I live in Rome.", owner=None)
    assert await history(deployment, turnlog) == {"I'm vegetarian.": None, "My sister is vegan.": None}


async def test_owners_and_speakers_do_not_supersede_each_other(deployment, turnlog):
    await say(turnlog, "s", "I live in Oslo.")
    await say(turnlog, "t", "I live in Rome.", owner="bo")
    await turnlog.append("s", [Turn("user", "I live in Lima.", actor_id="Cy")])
    expected = {"I live in Oslo.": None, "I live in Rome.": None, "Cy: I live in Lima.": None}
    assert await history(deployment, turnlog) == expected


async def test_a_spanish_conversation_gives_spanish_facts_and_summary(deployment, turnlog):
    await say(turnlog, "s", "Hola, me llamo Lucía y vivo en Cádiz.", *["Vale, gracias."] * 79, at=day(1))
    await say(turnlog, "t", "Ayer me mudé a Sevilla.", at=day(7))
    assert await history(deployment, turnlog) == {
        "Me llamo Lucía.": None,
        "Vivo en Cádiz.": day(7),
        "Ayer (2023-05-06) me mudé a Sevilla.": None,
    }
    assert (await summary(turnlog, "s")).text == "[2023-05-01]\nuser: Hola, me llamo Lucía y vivo en Cádiz."


async def test_an_erased_turn_leaves_the_summary_and_the_facts(deployment, turnlog):
    events = await say(turnlog, "s", "I live in Zanzibar.", "I have two cats.", *orders(1, 90))
    assert "Zanzibar" in (await summary(turnlog, "s")).text
    await turnlog.delete_turn("s", events[0].event_id)
    assert "two cats" in (await summary(turnlog, "s")).text
    assert await history(deployment, turnlog) == {"I have two cats.": None}
    await deployment.assert_survives_replay(turnlog)
    assert await tables_holding(deployment, "Zanzibar") == []
    assert {"turns", "summaries", "memories"} <= set(await tables_holding(deployment, "two cats"))


async def test_replacing_a_session_keeps_its_facts_and_doubles_none(deployment, turnlog):
    await say(turnlog, "s", "I live in Oslo.", "I have two cats.")
    for _ in range(2):
        await idle(turnlog)
        await turnlog.replace("s", turns("I have two cats."))
    stored = await facts(deployment, turnlog, "memories")
    assert [fact["text"] for fact in stored] == ["I live in Oslo.", "I have two cats."]


async def test_a_later_owner_of_the_session_id_replaces_nothing_of_the_first(deployment, turnlog):
    await say(turnlog, "s", "I have two cats.")
    await idle(turnlog)
    await turnlog.delete_session("s")
    await say(turnlog, "s", "I have two cats.", owner="bo")
    assert [fact["owner_id"] for fact in await facts(deployment, turnlog)] == ["ana", "bo"]


async def test_reextracting_replaces_facts_and_keeps_those_of_dropped_sessions(deployment, turnlog):
    await say(turnlog, "kept", "I live in Oslo.")
    await say(turnlog, "dropped", "I have two cats.")
    await say(turnlog, "other", "I live in Rome.", owner="bo")
    before = await facts(deployment, turnlog, "memories")
    await turnlog.delete_session("dropped")
    assert (await turnlog.reextract(owner_id="ana")).sessions == 1
    after = await facts(deployment, turnlog, "memories")
    assert [fact["text"] for fact in after] == [fact["text"] for fact in before]
    assert [old["body_key"] == new["body_key"] for old, new in zip(before, after, strict=True)] == [False, True, True]
    with pytest.raises(NotFound):
        await turnlog.reextract(session_id="dropped")
    await deployment.assert_survives_replay(turnlog)


async def test_long_and_empty_turns_and_long_backlogs_are_all_worked_off(deployment, turnlog):
    await say(turnlog, "s", "I live in Oslo. " + "word " * 100_000, ("assistant", "é" * 20_000), *["\0"] * 600)
    await say(turnlog, "s", *["x" * 15_000] * 8, "I have two cats.")
    assert await history(deployment, turnlog) == {"I live in Oslo.": None, "I have two cats.": None}
    assert (await turnlog.status()).failed == 0


async def test_the_order_of_arrival_never_changes_the_history(deployment, turnlog):
    rng = random.Random(4)
    said = [
        (day(n), f"I {rng.choice(['live in', 'work at'])} {rng.choice(['Oslo', 'Rome', 'Lima'])}.")
        for n in range(1, 15)
    ]
    for owner in "abc":
        for at, text in rng.sample(said, len(said)):
            await say(turnlog, f"{owner}{rng.randrange(4)}", text, at=at, owner=owner)
    last_said = {text: at for at, text in said}
    expected = {
        text: min((when for when, other in said if when > at and other[:6] == text[:6]), default=None)
        for text, at in last_said.items()
    }
    found = await facts(deployment, turnlog)
    for owner in "abc":
        assert {fact["text"]: fact["superseded_at"] for fact in found if fact["owner_id"] == owner} == expected
