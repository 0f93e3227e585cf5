import asyncio
import random
from dataclasses import dataclass

import pytest
from langchain_core.language_models import FakeMessagesListChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, ToolRuntime, tools_condition
from langgraph.runtime import Runtime
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from tests.deployment import idle
from turnlog.errors import Invalid, NotFound
from turnlog.integrations.langgraph import TurnlogStore

NAMESPACES = [("a",), ("a", "b"), ("a", "bc"), ("a/b",), ("ab", "c"), ("a", "b", "c"), ("日本", "%", "b")]


@dataclass
class User:
    id: str


@tool
def remember(fact: str, runtime: ToolRuntime[User]) -> str:
    """Keep a fact about the user."""
    runtime.store.put(("memories", runtime.context.id), fact, {"text": fact})
    return "kept"


async def test_a_second_conversation_uses_the_first(backend, turnlog):
    store = TurnlogStore(backend, owner=lambda namespace: namespace[1])

    async def talk(user, text, *replies):
        """The memories that the model was given. The node is async, and the tool blocks."""
        model, seen = FakeMessagesListChatModel(responses=list(replies)), []

        async def answer(state: MessagesState, runtime: Runtime[User]):
            found = await runtime.store.asearch(("memories", runtime.context.id), query=text, limit=1)
            seen[:] = [item.value["text"] for item in found]
            return {"messages": await model.ainvoke([*seen, *state["messages"]])}

        graph = StateGraph(MessagesState, context_schema=User).add_node(answer).add_node("tools", ToolNode([remember]))
        graph.add_edge(START, "answer").add_conditional_edges("answer", tools_condition).add_edge("tools", "answer")
        await graph.compile(store=store).ainvoke({"messages": [text]}, context=User(user))
        return seen

    facts = ["Is allergic to peanuts", "Plays the cello"]
    calls = [{"id": fact, "name": "remember", "args": {"fact": fact}} for fact in facts]
    await talk("ada", "Some things about me", AIMessage("", tool_calls=calls), AIMessage("Noted."))
    await idle(turnlog)
    assert await talk("ada", "What am I allergic to?", AIMessage("I know.")) == facts[:1]
    assert await talk("bob", "What am I allergic to?", AIMessage("No idea.")) == []

    assert (await turnlog.recall("ada", "cello")).items[0].text == facts[1]
    await turnlog.delete_owner("ada")
    assert await store.asearch(()) == []


async def test_it_behaves_as_langgraphs_own_store(turnlog):
    ours, theirs, chance = TurnlogStore(turnlog), InMemoryStore(), random.Random(8)

    def plain(items):
        return {(item.namespace, item.key): item.value for item in items if item}

    for _ in range(60):
        namespace, key = chance.choice(NAMESPACES), chance.choice(["k", "b", "", "../\n", "k" * 300])
        value = {"n": chance.randint(0, 5), "tags": chance.sample("xy", 1), "in": {"ok": chance.random() < 0.5}}
        ops = [PutOp(namespace, key, {}), PutOp(namespace, key, chance.choice([value] * 3 + [None]))]
        ops.append(GetOp(namespace, key))
        assert plain(await ours.abatch(ops)) == plain(await theirs.abatch(ops))
    tests = [None, {"n": 2}, {"n": {"$gt": 1, "$lte": 4}}, {"n": {"$ne": 3}, "tags": ["x"]}, {"in": {"ok": True}}]
    for prefix in [(), ("none",), *NAMESPACES]:
        for test in [*tests, {"absent": None}]:
            found = [plain(await store.asearch(prefix, filter=test, limit=99)) for store in (ours, theirs)]
            assert found[0] == found[1]
    for namespace in NAMESPACES:  # InMemoryStore also lists a namespace that is empty again
        await ours.aput(namespace, "k", {})
        await theirs.aput(namespace, "k", {})
    for options in [{}, {"prefix": ("a",)}, {"prefix": ("*", "b")}, {"suffix": ("c",)}, {"max_depth": 1, "offset": 1}]:
        assert await ours.alist_namespaces(**options) == await theirs.alist_namespaces(**options)


async def test_pages_times_and_indexing(client):
    def use():
        store = TurnlogStore(client, fields=["title"])
        store.batch(PutOp(("many",), str(n), {"n": n, "title": "same"}) for n in range(105))
        assert [item.key for item in store.search(("many",), limit=3, offset=101)] == ["3", "2", "1"]
        assert [item.key for item in store.search(("many",), filter={"n": {"$lt": 1}}, query="same")] == ["0"]
        assert store.search(("many",), filter={"absent": {"$gt": 0}}) == []

        value = {"title": "violin", "body": "cello \x00 " + "x" * 20_000}
        store.put(("docs",), "by-title", value)
        store.put(("docs",), "by-body", value, index=["body"])
        store.put(("docs",), "hidden", value, index=False)
        client.wait_until_idle()
        for query, key in (("violin", "by-title"), ("cello", "by-body")):
            found = store.search(("docs",), query=query)
            assert (found[0].key, found[0].value) == (key, value)
            assert found[0].score > 0
            assert "hidden" not in [item.key for item in found]

        before = store.get(("docs",), "hidden")
        store.put(("docs",), "hidden", {"new": True})
        after = store.get(("docs",), "hidden")
        assert (after.value, after.created_at) == ({"new": True}, before.created_at)
        assert after.updated_at > before.updated_at

    await asyncio.to_thread(use)


async def test_what_cannot_be_done_is_an_error(turnlog):
    with pytest.raises(Invalid, match="JSON"):
        await TurnlogStore(turnlog).aput(("a",), "k", {"v": object()})
    with pytest.raises(NotImplementedError):
        await TurnlogStore(turnlog).abatch([PutOp(("a",), "k", {}, ttl=1)])
    with pytest.raises(NotFound):
        await TurnlogStore(turnlog.store("none")).aget(("a",), "k")
