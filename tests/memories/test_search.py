"""Listing and searching, with every filter."""

import random
from datetime import timedelta, timezone

import pytest

from tests.deployment import idle
from tests.memories.support import every, new, where
from turnlog.errors import Invalid
from turnlog.events.keys import owner_key
from turnlog.query.recall import Recaller, similarity
from turnlog.service.handlers import memory_reads


async def ids(turnlog, query=None, wanted=None, **options):
    return [memory.memory_id for memory in await every(turnlog.search_memories, query, wanted, **options)]


async def test_every_filter(turnlog):
    work, home = [(await turnlog.create_namespace(n, scope="shared")).namespace.namespace_id for n in ("work", "home")]
    child = (await turnlog.create_namespace("child", parent_id=work)).namespace.namespace_id
    trip = {"city": "Oslo", "nights": 2, "paid": False, "with": ["Bo", "Cy"]}
    for memory in (
        new("a", session_id="s", topics=["Food", "Ávila"], namespace_id=work, attributes=trip),
        new("b", session_id="S", topics=["food"], namespace="Label", memory_type="episodic"),
        new("c", namespace_id=child, attributes={"city": ["Oslo"], "nights": "2"}),
        new("d", owner="Ana", topics=["food"]),
    ):
        await turnlog.create_memories([memory])
    middle = (await turnlog.get_memory("b")).created_at
    for expected, conditions in [
        ("abc", {"ownerId": {"eq": "ana"}}),
        ("d", {"ownerId": {"ne": "ana"}}),
        ("abcd", {"ownerId": {"in": ["ana", "Ana"]}}),
        ("", {"ownerId": {"all": ["ana", "Ana"]}}),
        ("a", {"sessionId": {"eq": "s"}}),
        ("bcd", {"sessionId": {"ne": "s"}}),
        ("b", {"sessionId": {"in": ["s", "S"], "ne": "s"}}),
        ("b", {"memoryType": {"eq": "EPISODIC"}}),
        ("acd", {"memoryType": {"all": ["Semantic"]}}),
        ("abd", {"topics": {"in": ["FOOD", "sport"]}}),
        ("a", {"topics": {"all": ["food", "ÁVILA"]}}),
        ("a", {"topics": {"eq": "ávila"}}),
        ("c", {"topics": {"ne": "food"}}),
        ("", {"topics": {"eq": "' OR true -- turnlog.x {}"}}),
        ("b", {"namespace": {"eq": "label"}}),
        ("acd", {"namespace": {"ne": "label"}}),
        ("a", {"namespaceId": {"in": [work, home]}}),
        ("c", {"namespaceId": {"eq": child}}),
        ("d", {"unnamespaced": True}),
        ("b", {"createdAt": {"eq": middle.astimezone(timezone(timedelta(hours=2)))}}),
        ("cd", {"createdAt": {"gt": middle.replace(tzinfo=None)}}),
        ("b", {"createdAt": {"gte": middle, "lte": middle}}),
        ("a", {"createdAt": {"lt": middle}}),
        ("abcd", {"createdAt": {"gt": "0001-01-01T00:00:00+05:00", "lt": "9999-12-31T23:59:59-05:00"}}),
        ("a", {"attributes": {"city": {"string": "Oslo"}}}),
        ("a", {"attributes": {"nights": {"number": 2.0}, "paid": {"boolean": False}}}),
        ("a", {"attributes": {"with": {"list": ["Cy"]}}}),
        ("", {"attributes": {"with": {"list": ["Cy", "Di"]}}}),
        ("b", {"topics": {"eq": "food"}, "memoryType": {"eq": "episodic"}}),
        ("ab", {"op": "ANY", "sessionId": {"eq": "s"}, "memoryType": {"eq": "episodic"}}),
        ("abc", {"op": "any", "ownerId": {"eq": "ana"}, "topics": {"eq": "food"}, "namespaceId": {"eq": child}}),
        ("d", {"op": "ANY", "unnamespaced": True, "topics": {"eq": "food"}}),
    ]:
        for query in (None, "anything"):
            assert "".join(sorted(await ids(turnlog, query, where(**conditions)))) == expected, conditions


async def test_a_search_that_cannot_be_meant_is_refused(turnlog, http):
    await turnlog.create_memories([new("a"), new("b")])
    cursor = (await turnlog.search_memories(limit=1)).next_cursor
    for body in (
        {"filter": {}},
        {"filter": {"attributes": {}}},
        {"filter": {"ownerId": {}}},
        {"filter": {"ownerId": {"eq": None}}},
        {"filter": {"ownerid": {"eq": "ana"}}},
        {"filter": {"ownerId": {"eq": "ana"}, "op": "NONE"}},
        {"filter": {"unnamespaced": True, "namespaceId": {"eq": "x"}}},
        {"filter": {"attributes": {"a": {"string": "x", "number": 1}}}},
        {"filter": {"createdAt": {}}},
        {"query": "x", "sortBy": "createdAt"},
        {"sortOrder": "ASC"},
        {"sortBy": "text"},
        {"limit": 101},
        {"cursor": "nonsense"},
        {"cursor": cursor, "query": "x"},
        {"cursor": cursor, "filter": {"ownerId": {"eq": "ana"}}},
    ):
        assert (await http.post("/memories/search", json=body)).status_code == 400, body
    assert len((await http.post("/memories/search", json={"cursor": "", "query": " "})).json()["items"]) == 2
    with pytest.raises(Invalid):
        await turnlog.list_memory_sources("a", cursor=cursor)


async def test_pages_hold_each_memory_once_in_any_order(turnlog):
    rng = random.Random(3)
    names = [f"m{n}" for n in range(23)]
    await turnlog.create_memories([new(name, rng.choice(["Red fox.", "Red hen.", "Blue jay."])) for name in names])
    await turnlog.update_memory("m7", topics=["touched"])
    for options in ({}, {"sort_by": "CREATED_AT", "sort_order": "ASC"}, {"sort_by": "updatedAt"}, {"query": "red fox"}):
        whole = await ids(turnlog, **options)
        assert (sorted(whole), await ids(turnlog, limit=rng.randint(2, 6), **options)) == (sorted(names), whole)
    assert (await ids(turnlog, sort_by="updatedAt"))[0] == "m7"
    assert await ids(turnlog) == (await ids(turnlog, sort_by="createdAt", sort_order="asc"))[::-1]


async def test_the_most_similar_come_first_and_a_cut_off_leaves_out_the_rest(turnlog):
    await turnlog.create_memories([new("hen", "A red hen."), new("fox", "A red fox."), new("cn", "我住在北京市海淀区")])
    found = (await turnlog.search_memories("red fox")).items
    assert [memory.memory_id for memory in found] == ["fox", "hen", "cn"]
    assert 1 >= found[0].score > found[1].score > found[2].score >= 0
    assert await ids(turnlog, "red fox", min_score=found[1].score) == ["fox", "hen"]
    assert (await ids(turnlog, "海淀"))[0] == "cn"


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_an_owner_with_30_memories_among_100_000_gets_a_full_page(deployment, turnlog):
    await turnlog.create_memories([new(f"m{n}", f"Keeps {n} hens.") for n in range(30)])
    await turnlog.create_memories([new("crowd", "Keeps bees.", owner="bo")])
    # The crowd, all a better match, is copied in Postgres: writing it through the log would take a minute.
    await deployment.sql(
        f"""
        INSERT INTO {deployment.name}.memories (stream, memory, store, owner, body_key, log_offset, created_at,
            updated_at, memory_id, owner_id, text, memory_type, topics)
        SELECT md5(n::text), md5(n::text), store, owner, md5(n::text), log_offset, created_at, updated_at, n, owner_id,
            text, memory_type, topics
        FROM {deployment.name}.memories, generate_series(1, 99969) AS n WHERE owner = $1
        """,
        owner_key("default", "bo"),
    )
    for query in ("bees", None):
        page = await turnlog.search_memories(query, where(ownerId={"eq": "ana"}), limit=20)
        assert [memory.owner_id for memory in page.items] == ["ana"] * 20
        assert len(await ids(turnlog, query, where(ownerId={"eq": "ana"}), limit=20)) == 30


async def test_a_search_that_reads_in_portions_finds_the_same_and_holds_few(turnlog, monkeypatch):
    rng, words = random.Random(7), ["bees", "honey", "Oslo", "cats", "violin", "rain", "chess", "tea"]
    await turnlog.create_memories([new(f"m{n}", " ".join(rng.sample(words, 3))) for n in range(60)])
    await idle(turnlog)
    monkeypatch.setattr(similarity, "_EMBEDDED_AT_ONCE", 2)
    whole = await ids(turnlog, "bees and honey", limit=25)
    monkeypatch.setattr(memory_reads, "_READ_AT_ONCE", 10)
    assert (await ids(turnlog, "bees and honey", limit=25), len(whole)) == (whole, 60)

    held, score = [], Recaller.similarities

    async def counting(self, query, memories):
        held.append(len(memories))
        return await score(self, query, memories)

    monkeypatch.setattr(Recaller, "similarities", counting)
    page = await turnlog.search_memories("bees and honey", limit=3)
    assert [memory.memory_id for memory in page.items] == whole[:3]
    assert page.next_cursor
    assert held[0] < 10
