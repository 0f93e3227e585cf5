"""Extracted facts, through the operations on memories."""

import pytest

from tests.deployment import idle
from tests.memories.support import every, new, owned, where
from tests.scripted_model import ScriptedModel
from tests.sessions.test_erase import log_holds
from tests.writing.pipeline import day, say, tables_holding, turns
from turnlog.errors import NotFound, RevisionConflict
from turnlog.events.commits.derived import FactsExtracted
from turnlog.events.commits.stores import Exclusion


def cited(memory):
    return {s.session.session_id: [e.event_ids for e in s.session_evidence] for s in memory.sources or ()}


async def test_equal_facts_are_one_memory_whose_sources_name_the_very_turns(deployment, turnlog):
    _, first = await say(turnlog, "s", "Hello!", "I'm vegan.", at=day(1))
    earlier = (await owned(turnlog))["I'm vegan."]
    [second, _] = await say(turnlog, "t", "I am vegan.", "I have two cats.", at=day(2))
    await say(turnlog, "u", "I am vegan.", owner="bo")
    found = await owned(turnlog)
    vegan = found["I am vegan."]
    assert (len(found), vegan.said_at, cited(vegan)) == (2, day(2), {"s": [[first.event_id]], "t": [[second.event_id]]})
    assert cited(await turnlog.get_memory(earlier.memory_id)) == cited(vegan)
    assert (await turnlog.search_memories(filter=where(sessionId={"eq": "s"}))).items == [vegan]

    in_s, in_t = (source.source_id for source in vegan.sources)
    assert (await turnlog.list_source_memories(in_s, "ana")).items == [vegan]
    assert {memory.text for memory in await every(turnlog.list_source_memories, in_t, "ana", limit=1)} == set(found)
    assert (await turnlog.list_source_memories(in_s, "bo")).items == []
    await turnlog.create_memories([new("direct")])
    assert (await turnlog.list_memory_sources("direct")).items == []
    with pytest.raises(NotFound, match="source"):
        await turnlog.list_memory_evidence("direct", in_s)

    await turnlog.delete_memories([earlier.memory_id])
    assert set(await owned(turnlog)) == {"I have two cats.", "About direct."}
    assert list(await owned(turnlog, "bo")) == ["I am vegan."]
    await deployment.assert_survives_replay(turnlog)


async def test_many_sources_and_much_evidence_come_in_pages(turnlog):
    said = await say(turnlog, "s1", *["I'm vegan."] * 13, at=day(1))
    for number in range(2, 13):
        await say(turnlog, f"s{number}", "I'm vegan.", at=day(number))
    [memory] = (await owned(turnlog)).values()
    rest = await turnlog.list_memory_sources(memory.memory_id, cursor=memory.sources_next_cursor)
    assert [s.session.session_id for s in memory.sources + rest.items] == [f"s{n}" for n in range(1, 13)]
    assert await every(turnlog.list_memory_sources, memory.memory_id, limit=5) == memory.sources + rest.items
    first = memory.sources[0]
    more = (await turnlog.list_memory_evidence(memory.memory_id, first.source_id, 3, first.evidence_next_cursor)).source
    assert [e.event_ids for e in first.session_evidence + more.session_evidence] == [[turn.event_id] for turn in said]
    assert (rest.next_cursor, more.evidence_next_cursor) == (None, None)


async def test_a_superseded_fact_stays_in_history_with_its_end(turnlog):
    await say(turnlog, "s", "I work at Acme.", "I have two cats.", at=day(1))
    await say(turnlog, "t", "I now work at Globex.", at=day(9))
    current = await owned(turnlog)
    assert set(current) == {"I have two cats.", "I now work at Globex."}
    assert (await owned(turnlog, include_superseded=True))["I work at Acme."].superseded_at == day(9)
    assert "I work at Acme." not in await owned(turnlog, query="work at Acme")

    job = await turnlog.update_memory(current["I now work at Globex."].memory_id, text="I work at Globex Ltd.")
    await say(turnlog, "u", "I now work at Initech.", at=day(20))
    await idle(turnlog)
    history = [(m.text, m.superseded_at) for m in await every(turnlog.list_memory_history, job.memory_id, limit=2)]
    assert history == [("I work at Acme.", day(9)), (job.text, day(20)), ("I now work at Initech.", None)]
    cats = current["I have two cats."]
    assert (await turnlog.list_memory_history(cats.memory_id)).items == [cats]


async def test_an_erased_or_corrected_fact_does_not_come_back(deployment, turnlog):
    texts = ("I live in Zanzibar. I have two cats.", "I work at Acme.", "I'm vegan.")
    await say(turnlog, "s", *texts, at=day(1))
    await say(turnlog, "t", "I work at Acme.", at=day(2))
    before = await owned(turnlog)
    job = before["I work at Acme."]
    await turnlog.delete_memories([before["I live in Zanzibar."].memory_id])
    corrected = await turnlog.update_memory(job.memory_id, text="I work at Apex.", expected_revision=job.revision)
    assert corrected.sources == job.sources
    with pytest.raises(RevisionConflict):
        await turnlog.update_memory(job.memory_id, text="Late.", expected_revision=job.revision)
    expected = {"I have two cats.", "I work at Apex.", "I'm vegan."}
    assert set(await owned(turnlog, include_superseded=True)) == expected

    await turnlog.reextract()
    assert set(await owned(turnlog, include_superseded=True)) == expected
    await turnlog.replace("s", turns(*texts))
    assert set(await owned(turnlog, include_superseded=True)) == expected
    await turnlog.delete_session("t")
    await say(turnlog, "t", "I work at Acme.")
    await deployment.assert_survives_replay(turnlog)
    assert set(await owned(turnlog, include_superseded=True)) == expected
    assert await turnlog.get_memory(job.memory_id) == corrected

    await say(turnlog, "new", "I live in Zanzibar.")
    assert "I live in Zanzibar." in await owned(turnlog)
    await turnlog.delete_owner("ana")
    assert await deployment.sql(f"SELECT FROM {deployment.name}.withdrawn_facts") == []
    assert not await log_holds(turnlog, "withdrawal")
    await deployment.assert_survives_replay(turnlog)


async def test_a_fact_that_is_extracted_again_can_be_erased_by_the_id_that_it_had(deployment, turnlog):
    texts = ("I live in Zanzibar. I have two cats.", "I work at Acme.", "I'm vegan.", "I work at Acme.")
    await say(turnlog, "s", *texts)
    ids = {text: fact.memory_id for text, fact in (await owned(turnlog)).items()}
    await turnlog.reextract()
    assert {text: fact.memory_id for text, fact in (await owned(turnlog)).items()} == ids
    await turnlog.replace("s", turns(*texts))
    assert {text: fact.memory_id for text, fact in (await owned(turnlog)).items()} == ids

    await turnlog.delete_memories([ids["I work at Acme."], ids["I have two cats."]])
    assert set(await owned(turnlog)) == {"I live in Zanzibar.", "I'm vegan."}
    await deployment.assert_survives_replay(turnlog)


@pytest.mark.parametrize("copied", [False, True])
async def test_a_fact_erased_while_it_is_extracted_again_stays_erased(deployment, turnlog, monkeypatch, copied):
    await say(turnlog, "s", "I live in Zanzibar.", "I have two cats.")
    doomed = [(await owned(turnlog))["I live in Zanzibar."].memory_id]
    write = turnlog.pipeline.write

    async def erase_first(event):
        if isinstance(event.commit, FactsExtracted) and doomed:
            await turnlog.delete_memories([doomed.pop()])
        return await write(event)

    monkeypatch.setattr(turnlog.pipeline, "write", erase_first)
    await (turnlog.replace("s", turns("I live in Zanzibar.", "I have two cats.")) if copied else turnlog.reextract())
    assert (list(await owned(turnlog)), doomed) == (["I have two cats."], [])
    await deployment.assert_survives_replay(turnlog)


async def test_a_changed_fact_still_goes_with_its_turn_unless_it_has_changed_hands(deployment, turnlog):
    home, pets = await say(turnlog, "s", "I live in Zanzibar.", "I have two cats.")
    found = await owned(turnlog)
    put = await turnlog.upsert_memory(found["I live in Zanzibar."].memory_id, "Zanzibar, Stone Town.", owner_id="ana")
    assert (put.created, cited(await turnlog.get_memory(put.memory_id))) == (False, {"s": [[home.event_id]]})
    assert (await turnlog.create_memories([new(put.memory_id)])).errors[0].status == 409
    given = await turnlog.update_memory(found["I have two cats."].memory_id, owner_id="bo")
    assert given.sources is None

    for turn in (home, pets):
        await turnlog.delete_turn("s", turn.event_id)
    assert (await owned(turnlog), await owned(turnlog, "bo")) == ({}, {given.text: given})
    await deployment.assert_survives_replay(turnlog)
    assert await tables_holding(deployment, "Zanzibar") == []
    assert not await log_holds(turnlog, "Zanzibar")
    assert not await log_holds(turnlog, "withdrawal")


async def test_a_later_exclusion_covers_extracted_text_and_no_text_that_a_user_wrote(turnlog):
    await say(turnlog, "s", "I live in Zanzibar.", "I work at Acme.", "I have two cats.")
    before = await owned(turnlog)
    await turnlog.create_memories([new("direct", "Acme of Zanzibar.")])
    await turnlog.move_memories([before["I live in Zanzibar."].memory_id], namespace="label")
    await turnlog.update_memory(before["I have two cats."].memory_id, text="Two cats from Zanzibar.")
    await turnlog.update_store(exclusions=[Exclusion(pattern="Zanzibar"), Exclusion(pattern="Acme", action="drop")])
    expected = {"I live in [REDACTED].", "Acme of Zanzibar.", "Two cats from Zanzibar."}
    assert set(await owned(turnlog, limit=1)) == set(await owned(turnlog, query="Acme", limit=1)) == expected
    hidden = before["I work at Acme."].memory_id
    for attempt in (turnlog.get_memory(hidden), turnlog.update_memory(hidden, topics=["x"])):
        with pytest.raises(NotFound):
            await attempt
    await turnlog.delete_memories([hidden])
    await turnlog.update_store(exclusions=[])
    assert "I work at Acme." not in await owned(turnlog)


async def test_a_model_that_rewords_an_erased_fact_does_not_bring_it_back(deployment):
    wordings = ["Collects stamps.", "The user collects stamps."]

    def write_facts(call):
        return {"facts": [{"turns": [1], "text": wordings[0]}, {"turns": [2], "text": "Has two cats."}]}

    with ScriptedModel(write_facts) as model:
        turnlog = await deployment.start(**model.settings)
        await say(turnlog, "s", "I collect stamps.", "I have two cats.")
        found = await owned(turnlog)
        await turnlog.delete_memories([found[wordings.pop(0)].memory_id])
        await turnlog.reextract()
        assert (list(await owned(turnlog)), len(model.calls)) == (["Has two cats."], 2)
        assert await deployment.sql(f"SELECT FROM {deployment.name}_ops.llm_usage WHERE unsupported_facts > 0") == []
        assert not await log_holds(turnlog, "ollects stamps")
        await deployment.assert_survives_replay(turnlog)
