"""The summarizer and the extractor with a scripted language model, end to end."""

import asyncio
import threading

import pytest

from tests.deployment import eventually, idle
from tests.scripted_model import Http, ScriptedModel
from tests.writing.pipeline import day, facts, history, say, summary, tables_holding
from turnlog.errors import NotFound
from turnlog.processors.writing.prompts import CALL_BYTES, CALL_TURNS

# The assistant's turns cost no call for facts.
FILLER = [("assistant", f"Note {n}.") for n in range(79)]


def parrot(call):
    """Takes every user turn for a fact, and the turns themselves for their summary."""
    turns = call.data["turns"]
    if not call.wants_json:
        return " ".join([call.data["summary"], *(turn["text"] for turn in turns)])
    said = [turn for turn in turns if turn["role"] == "user"]
    return {
        "facts": [
            {"turns": [t["n"]], "text": t["text"], "slot": "employer" if "work" in t["text"] else None} for t in said
        ]
    }


@pytest.fixture
def endpoint():
    with ScriptedModel(parrot) as scripted:
        yield scripted


@pytest.fixture
def options(endpoint):
    return endpoint.settings


async def called(endpoint, times):
    async def reached():
        return len(endpoint.calls) >= times

    await eventually(reached)


async def test_a_replay_restores_what_the_model_wrote_without_calling_it(deployment, turnlog, endpoint):
    [said, *_] = await say(turnlog, "s", "Ayer adopté un gato.", *FILLER, at=day(7))
    assert (await summary(turnlog, "s")).text.startswith("Ayer (2023-05-06) adopté un gato. Note 0.")
    [fact] = await facts(deployment, turnlog)
    assert (fact["text"], fact["cites"]) == ("Ayer (2023-05-06) adopté un gato.", [said.event_id])
    await deployment.assert_survives_replay(turnlog)
    await idle(turnlog)
    assert len(endpoint.calls) == 2


async def test_any_instance_shows_what_the_model_has_cost(deployment, turnlog, endpoint):
    endpoint.script({"facts": [{"turns": [1], "text": "I own a yacht."}]})
    await say(turnlog, "s", "I keep bees.")
    assert await facts(deployment, turnlog) == []
    other = await deployment.start(worker=False)
    usage = {"calls": 1, "promptTokens": 100, "completionTokens": 10, "unsupportedFacts": 1}
    assert (await other.status()).models["llm"]["usage"] == {"scripted": usage}


async def test_the_older_sessions_extraction_may_finish_last(deployment, turnlog, endpoint):
    def slow_on_the_older(call):
        if "Acme" in str(call.data):
            newer_is_stored.wait(60)
        return parrot(call)

    newer_is_stored = threading.Event()
    endpoint.script(slow_on_the_older)
    await say(turnlog, "older", "I work at Acme.", at=day(1))
    await say(turnlog, "newer", "I now work at Globex.", at=day(5))
    await eventually(lambda: deployment.sql(f"SELECT FROM {deployment.name}.memories"))
    newer_is_stored.set()
    assert await history(deployment, turnlog) == {"I work at Acme.": day(5), "I now work at Globex.": None}


async def test_turns_appended_while_the_model_works_are_kept_and_not_delayed(deployment, turnlog, endpoint):
    endpoint.hold()
    await say(turnlog, "s", "I keep bees.", *FILLER)
    await called(endpoint, 2)
    await say(turnlog, "s", "I own a kayak.")
    assert (await turnlog.context("s")).shown_turns == 81
    endpoint.release()
    assert (await summary(turnlog, "s")).summarized_events == 30
    assert len((await turnlog.get_session("s")).events) == 51
    assert list(await history(deployment, turnlog)) == ["I keep bees.", "I own a kayak."]


async def test_a_session_deleted_while_the_model_works_does_not_return(deployment, turnlog, endpoint):
    endpoint.hold()
    await say(turnlog, "s", "I live in Zanzibar.", *FILLER)
    await called(endpoint, 2)
    await turnlog.delete_session("s", forget=True)
    # Their results are still to enter the log, and to be taken out of it.
    work = (await turnlog.status()).work
    assert (work["summarize"].due, work["extract"].due) == (1, 1)
    endpoint.release()
    await idle(turnlog)
    await deployment.assert_survives_replay(turnlog)
    with pytest.raises(NotFound):
        await turnlog.get_session("s")
    assert await tables_holding(deployment, "Zanzibar") == []


@pytest.mark.parametrize("running", [True, False], ids=["while the model works", "afterwards"])
async def test_an_erased_turn_is_gone_from_all_that_was_derived(deployment, turnlog, endpoint, running):
    endpoint.hold()
    events = await say(turnlog, "s", "I live in Zanzibar.", "I keep bees.", *FILLER)
    await called(endpoint, 2)
    if not running:
        endpoint.release()
        await idle(turnlog)
        assert {"summaries", "memories"} <= set(await tables_holding(deployment, "Zanzibar"))
    await turnlog.delete_turn("s", events[0].event_id)
    endpoint.release()
    assert "bees" in (await summary(turnlog, "s")).text
    assert [fact["text"] for fact in await facts(deployment, turnlog, "memories")] == ["I keep bees."]
    await deployment.assert_survives_replay(turnlog)
    assert await tables_holding(deployment, "Zanzibar") == []


async def test_a_fact_goes_with_an_earlier_turn_that_lent_it_a_name(deployment, turnlog, endpoint):
    endpoint.script({"facts": []}, {"facts": [{"turns": [1], "text": "Zelda moved to Oslo."}]})
    [earlier] = await say(turnlog, "s", "Zelda called.")
    await idle(turnlog)
    await say(turnlog, "s", "She moved to Oslo.")
    assert list(await history(deployment, turnlog)) == ["Zelda moved to Oslo."]
    await turnlog.delete_turn("s", earlier.event_id)
    await idle(turnlog)
    assert await tables_holding(deployment, "Zelda") == []


async def test_no_call_holds_text_of_two_sessions(turnlog, endpoint):
    await say(turnlog, "s", "I keep bees.")
    await idle(turnlog)
    await say(turnlog, "t", "I own a kayak.")
    await idle(turnlog)
    assert [("bees" in str(call.body), "kayak" in str(call.body)) for call in endpoint.calls] == [
        (True, False),
        (False, True),
    ]


@pytest.mark.parametrize("broken", ["I found a secret, no JSON.", Http(500)], ids=["prose", "down"])
async def test_a_failure_is_visible_does_not_grow_and_can_be_rerun(deployment, turnlog, endpoint, broken):
    endpoint.script(broken)
    await say(turnlog, "s", "I keep bees.", "I own a kayak.")
    await called(endpoint, 1)
    await say(turnlog, "s", *(f"I own boat {n}." for n in range(10)))
    await idle(turnlog)
    [failure] = (await turnlog.failures()).work
    assert (failure.kind, failure.attempts, len(endpoint.calls)) == ("extract", 4, 12)
    assert "language model" in failure.error
    assert "secret" not in failure.error
    assert max(len(call.data["turns"]) for call in endpoint.calls) == 2

    endpoint.script(parrot)
    await turnlog.retry_failed()
    assert len(await facts(deployment, turnlog)) == 12
    assert (await turnlog.status()).failed == 0


async def test_a_long_history_is_read_in_bounded_calls_and_once(deployment, turnlog, endpoint):
    said = [f"I own boat {n}." + " Ahoy." * (n // 3) for n in range(200)]
    await say(turnlog, "s", *said)
    assert len(await facts(deployment, turnlog)) == 200
    assert (await summary(turnlog, "s")).summarized_events > 120
    assert [turn["text"] for call in endpoint.calls if call.wants_json for turn in call.data["turns"]] == said
    for call in endpoint.calls:
        assert len(call.data["turns"]) <= CALL_TURNS
        assert sum(len(turn["text"]) for turn in call.data["turns"][:-1]) < CALL_BYTES


async def test_turns_wait_for_company(deployment, endpoint):
    turnlog = await deployment.start(**endpoint.settings, extract_delay_seconds=3600)
    await say(turnlog, "s", "I keep bees.")
    await asyncio.sleep(0.6)
    assert ((await turnlog.status()).work["extract"].due, endpoint.calls) == (1, [])


async def test_what_postgres_cannot_store_does_not_stop_the_partition(deployment, turnlog, endpoint):
    endpoint.script(lambda call: [{"turns": [1], "text": "I keep\0 bees\ud800"}] if call.wants_json else "a\0b")
    await say(turnlog, "s", "I keep bees.", *FILLER)
    assert (await summary(turnlog, "s")).text == "a\ufffdb"
    assert list(await history(deployment, turnlog)) == ["I keep\ufffd bees\ufffd"]


async def test_reextract_applies_a_new_model_to_stored_history(deployment, endpoint):
    async with deployment.open() as before:
        await say(before, "s", "I live in Oslo.", "The hives are full.")
        assert [fact["producer"] for fact in await facts(deployment, before)] == ["local"]
    code, out, _ = await deployment.command("reextract")
    assert (code, out.partition(".")[0]) == (0, "Sessions due for extraction: 1")
    after = await deployment.start(**endpoint.settings)
    assert [fact["producer"] for fact in await facts(deployment, after, "memories")] == ["scripted", "scripted"]


async def test_a_model_without_an_endpoint_is_refused_at_the_start(deployment):
    code, _, error = await deployment.command("worker", llm_model="some-model")
    assert code == 1
    assert "TURNLOG_LLM_URL" in error.splitlines()[-1]
    assert "Traceback" not in error
