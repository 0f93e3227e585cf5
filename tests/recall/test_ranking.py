"""What comes back, with the default model. The log makes no difference to that, so these run on one."""

from datetime import UTC, datetime, timedelta

import pytest

from benchmarks.recall import baselines
from benchmarks.recall.labelled import CHATS, LabelledSet, figures
from benchmarks.recall.product import Product
from tests.deployment import idle
from tests.memories.support import new
from tests.recall.support import DEFAULT_MODEL, SMALL_TALK, cited, texts
from tests.writing.pipeline import day, say, turns
from turnlog.query.recall.excerpts import EXCERPT_CHARACTERS
from turnlog.wire.turns import Turn


@pytest.fixture
def log_kind():
    return "postgres"


@pytest.fixture
def options():
    return {"embedding_model": DEFAULT_MODEL}


@pytest.fixture
async def chatted(turnlog):
    for number, session in enumerate(SMALL_TALK):
        await say(turnlog, f"talk{number}", *session, at=day(1))
    return turnlog


async def test_first_person_chats_are_recalled_better_than_by_keyword(turnlog, http):
    chats, product = LabelledSet.read("chats", CHATS), Product(turnlog, http)
    await product.load(chats)
    ours, plain = (
        figures(chats.questions, answers) for answers in (await product.answers(chats), baselines.bm25(chats))
    )
    assert ours["recall@10 (78)"] >= 95
    assert ours["recall@3 (78)"] >= max(88, plain["recall@3 (78)"] + 10)
    assert ours["empty if no answer (20)"] >= 70


async def test_meaning_finds_what_shares_no_word_and_the_unrelated_finds_nothing(chatted, http):
    (turn,) = await say(chatted, "s", ("assistant", "A beagle puppy needs two long walks a day."), at=day(2))
    await idle(chatted)
    best, *_ = (await http.post("/recall", json={"ownerId": "ana", "query": "dog exercise"})).json()["items"]
    assert 0 < best.pop("score") <= 1
    assert best == {
        "kind": "excerpt",
        "text": "A beagle puppy needs two long walks a day.",
        "createdAt": "2023-05-02T00:00:00Z",
        "sessionId": "s",
        "eventIds": [turn.event_id],
        "role": "assistant",
    }
    for query in ["What is the boiling point of nitrogen?", "zxqv blorf", "ok thanks!", "", "?", "what is it", "\0"]:
        assert await texts(chatted, query) == []
    await say(chatted, "now", "Explain how a transistor works.")
    assert (await chatted.context("now", recall=True)).memories == []


async def test_a_bare_acknowledgement_is_not_recalled_with_the_turn_that_it_answers(turnlog):
    await say(turnlog, "s", "I am allergic to peanuts.", ("assistant", "Noted."))
    await idle(turnlog)
    assert await texts(turnlog, "Is there anything in satay that I am allergic to?") == ["I am allergic to peanuts."]


async def test_every_script_and_exact_codes(chatted):
    found_by = {
        "火锅": "我上周在成都吃了很辣的火锅然后去看了熊猫",
        "ラーメン": "昨日は札幌でラーメンを食べました",
        "김치": "어제 김치를 담갔어요",
        "ทะเล": "ฉันชอบไปเที่ยวทะเลกับครอบครัว",
        "Как зовут нашу собаку?": "Собака Шарик любит гулять в парке",
        "القاهرة": "سافرت إلى القاهرة في الصيف",
        "किताब": "मैंने कल एक किताब खरीदी",
        "ZURICH": "The workshop is in Zürich",
        "qx-48213-b": "The policy is QX-48213-B.",
        "QX-48213-C": "The van's policy is QX-48213-C.",
        "E_CONN_4092": "Deploys fail with E_CONN_4092",
        "ann@example.org": "Write to ann@example.org",
        "🦩": "The garden now has a 🦩",
    }
    await say(chatted, "s", *(("assistant", text) for text in found_by.values()))
    for _ in ("before they are embedded", "and after"):
        for query, text in found_by.items():
            assert (await texts(chatted, query))[:1] == [text]
        assert await texts(chatted, "QX-48213-B") == ["The policy is QX-48213-B."]
        assert await texts(chatted, "QX-77777-B") == []
        await idle(chatted)


async def test_the_answer_to_a_matching_question_is_found(chatted):
    question = ("assistant", "Which instrument did you play at school?")
    _, answer, *_ = await say(chatted, "s", question, "The oboe, badly, for six years.", "perfect", "And the stock?")
    await idle(chatted)
    assert (await cited(chatted, "What instrument did I play?"))[0] == answer.event_id
    assert not {"perfect", "And the stock?"} & set(await texts(chatted, "What instrument did I play?"))


async def test_a_named_speaker_and_a_date_decide_between_like_turns(chatted):
    said = {}
    for actor, month, place in [("Ines", 3, "Porto"), ("Tom", 3, "Leeds"), ("Ines", 8, "Braga"), ("Tom", 8, "York")]:
        turn = Turn("user", f"The concert in {place} was loud", actor_id=actor, created_at=day(9).replace(month=month))
        await chatted.append(place, [turn], owner_id="ana")
        said[actor, turn.created_at.strftime("%B")] = turn.content
    await say(chatted, "late", "The boiler broke down", at=datetime.now(UTC) - timedelta(days=1))
    await idle(chatted)
    for (actor, month), text in said.items():
        assert (await texts(chatted, f"Which concert did {actor} hear in {month} 2023?"))[0] == text
    assert (await texts(chatted, "What did we talk about yesterday?"))[0] == "The boiler broke down"


async def test_a_fact_and_its_excerpt_take_one_place(chatted):
    first = await say(chatted, "a", "I am allergic to peanuts.", at=day(2))
    second = await say(chatted, "b", "I am allergic to peanuts!", at=day(3))
    await chatted.create_memories([new("m", "I am allergic to peanuts")])
    await idle(chatted)
    (item,) = [item for item in (await chatted.recall("ana", "What am I allergic to?")).items if "peanut" in item.text]
    assert item.kind == "fact"
    await chatted.delete_memories(["m"])
    (item,) = (await chatted.recall("ana", "peanuts", 1)).items
    assert set(item.event_ids) == {first[0].event_id, second[0].event_id}


async def test_a_changed_fact_comes_first_and_outlives_its_session(chatted):
    await say(chatted, "new", "I now work at Borealis.", at=day(9))
    await say(chatted, "old", "I work at Acme.", at=day(2))
    await idle(chatted)
    for query in ("Where do I work?", "Acme"):
        assert (await texts(chatted, query))[:2] == ["I now work at Borealis.", "I work at Acme."]
    await chatted.delete_session("old")
    await chatted.delete_session("new")
    assert [text for text in await texts(chatted, "Where do I work?") if "work" in text] == ["I now work at Borealis."]


async def test_a_memory_is_found_by_meaning_as_soon_as_it_is_written(chatted):
    await idle(chatted)
    await chatted.create_memories([new("m", "Owns a beagle called Biscuit.")])
    best, *_ = (await chatted.recall("ana", "What is my dog's name?")).items
    assert (best.kind, best.memory_id, best.event_ids) == ("fact", "m", [])


async def test_a_long_turn_is_cut_around_the_match_and_a_long_query_is_read_at_its_ends(chatted):
    filler = "Nothing of note happened on that stretch of road. " * 2000
    await chatted.append("s", turns(("assistant", f"{filler}The locker code is K7-9921. {filler}")), owner_id="ana")
    for query in ("K7-9921", f"{'lorem ipsum ' * 50_000} and the locker code K7-9921?"):
        best, *_ = await texts(chatted, query)
        assert "K7-9921" in best
        assert len(best) <= EXCERPT_CHARACTERS + 4
