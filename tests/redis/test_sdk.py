"""Each method of `redis-agent-memory` 0.4.1, with that release and with 0.5.0b2."""

import asyncio
import json
import sys
from datetime import timedelta

import pytest

from tests.deployment import idle
from tests.redis.support import NOW, namespace, pages, remember, say, search
from turnlog import limits
from turnlog.errors import Overloaded, Unavailable
from turnlog.service.turnlog import Turnlog

# The SDK warns of each use of a namespace label.
pytestmark = pytest.mark.filterwarnings("ignore:.*DEPRECATED:DeprecationWarning")

TRIP = {"name": "trip", "fields": [{"name": "city", "type": "str"}, {"name": "days", "type": "int"}]}


async def test_sessions(release, sdk, store, deployment, turnlog):
    assert (await sdk.health_async()).status == "healthy"
    health = await sdk.store_health_async()
    assert {health.status, *(feature.status for feature in health.features.values())} == {"healthy"}

    home = await namespace(sdk, "people/ana")
    first = await say(sdk, "trip", "I live in Porto.", metadata={"cursor": [1]}, namespace_ref={"namespace_id": home})
    assert (first.session_id, first.actor_id, first.role, first.created_at) == ("trip", "ana", "USER", NOW)
    assert (first.content[0].text, first.metadata, len(first.event_id)) == ("I live in Porto.", {"cursor": [1]}, 32)
    second = await say(sdk, "trip", "x" * 20_000, "bot", role="ASSISTANT", created_at=NOW.replace(tzinfo=None))
    assert second.created_at == NOW
    session = await sdk.get_session_memory_async(session_id="trip")
    assert (session.owner_id, session.events, session.summary) == ("ana", [first, second], None)
    assert session.namespace_ref.model_dump() == {"namespace_id": home, "name": "ana", "path": "people/ana"}
    assert (await sdk.get_session_event_async(session_id="trip", event_id=first.event_id)).event == first

    made = (await say(sdk, None, "Hello.", "bo", namespace="support")).session_id
    labelled = await sdk.get_session_memory_async(session_id=made)
    assert (len(made), labelled.owner_id, labelled.namespace, labelled.namespace_ref) == (32, "bo", "support", None)
    assert await pages(sdk.list_sessions_async, include_all=True, limit=1) == [[made], ["trip"]]
    listed = await sdk.list_sessions_async(filter_owner_id="ana")
    assert (listed.items, listed.total) == (["trip"], 1)

    await sdk.delete_session_event_async(session_id="trip", event_id=second.event_id)
    await store.update_store(summary_threshold=3, summary_retain=1)
    _, last = [await say(sdk, "trip", text) for text in ("We fly to Oslo on Friday.", "Thanks.")]
    await idle(turnlog)
    session = await sdk.get_session_memory_async(session_id="trip")
    whole = await sdk.get_session_memory_async(session_id="trip", include_summarised_events=True)
    assert (session.events, session.summary.summarized_events, len(whole.events)) == ([last], 2, 3)
    assert session.summary.summarized_up_to_event_id == whole.events[1].event_id
    assert "Oslo" in session.summary.text

    for _ in range(2):
        await sdk.delete_session_memory_async(session_id="trip")
    with pytest.raises(release.errors.NotFoundErrorResponseContent, match="Session Not Found"):
        await sdk.get_session_memory_async(session_id="trip")
    kept = await sdk.search_long_term_memory_async(request={"text": "Porto", "filter_": {"owner_id": {"eq": "ana"}}})
    assert ("Porto" in kept.items[0].text, kept.items[0].namespace_ref.path) == (True, "people/ana")
    await deployment.assert_survives_replay(turnlog)


async def test_what_the_sdk_has_no_type_for_does_not_break_a_read(sdk, store):
    gone = await namespace(sdk, "gone")
    picture = [{"text": "Look."}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}]
    await store.append_turn("a/b", "user", picture, namespace_id=gone)
    await store.append_turn("a/b", "tool", "42", tool_call_id="call", store_tools=True)
    await sdk.delete_namespace_async(namespace_id=gone)
    session = await sdk.get_session_memory_async(session_id="a%2Fb")
    assert (session.owner_id, session.namespace_ref.namespace_id, session.namespace_ref.name) == ("", gone, "")
    shown = [(event.role, event.actor_id, [part.text for part in event.content]) for event in session.events]
    assert shown == [("USER", "", ["Look."]), ("TOOL", "", ["42"])]


async def test_memories(release, sdk, store, deployment, turnlog):
    await store.update_store(memory_types=[TRIP])
    home = await namespace(sdk, "people/ana")
    there = {"namespace_id": home}
    created = await remember(
        sdk,
        ("tea", "Likes green tea.", {"topics": ["Food"], "session_id": "s", "namespace": "Taste"}),
        ("oslo", "Flies to Oslo.", {"memory_type": "trip", "attributes": {"city": "Oslo"}, "namespace_ref": there}),
        ("bo", "Likes green tea too.", {"owner_id": "bo", "topics": ["food"]}),
        ("lost", "Has no place.", {"namespace_ref": {"namespace_id": "nowhere"}}),
    )
    assert created.created == ["tea", "oslo", "bo"]
    assert [(error.id, error.error) for error in created.errors] == [("lost", "There is no namespace 'nowhere'.")]
    tea = await sdk.get_long_term_memory_async(memory_id="tea")
    assert (tea.id, tea.owner_id, tea.memory_type, tea.namespace) == ("tea", "ana", "semantic", "Taste")

    ana = {"owner_id": {"eq": "ana"}}
    assert await search(sdk, text="green tea", filter_=ana) == ["tea", "oslo"]
    assert await search(sdk, text="Likes green tea.", filter_=ana, similarity_threshold=0.7) == ["tea"]
    both = ana | {"topics": {"in_": ["FOOD"]}, "memory_type": {"eq": "trip"}}
    assert await search(sdk, filter_=both) == []
    assert sorted(await search(sdk, filter_=both, filter_op="any")) == ["oslo", "tea"]  # never Bo's
    for wanted, expected in (
        ({"namespace_ref": {"in_": [home]}}, ["oslo"]),
        ({"namespace": {"eq": "taste"}}, ["tea"]),
        ({"unnamespaced": True}, ["bo"]),
        ({"session_id": {"eq": "s"}}, ["tea"]),
        ({"attributes": {"city": {"string": "Oslo"}}}, ["oslo"]),
        ({"created_at": {"gt": tea.created_at + timedelta(days=1)}}, []),
    ):
        assert await search(sdk, filter_=wanted) == expected

    changed = await sdk.update_long_term_memory_async(memory_id="tea", text="Likes mate.", session_id="", namespace="")
    assert (changed.text, changed.session_id, changed.namespace, changed.topics) == (
        "Likes mate.",
        None,
        None,
        ["Food"],
    )
    assert (await sdk.update_long_term_memory_async(memory_id="tea", namespace_ref=there)).namespace_ref.name == "ana"
    fields = {"memory_id": "oslo", "memory_type": "trip", "attributes": {"days": 3}}
    await sdk.update_long_term_memory_fields_async(**fields, namespace_ref=there)
    assert (await sdk.get_long_term_memory_async(memory_id="oslo")).attributes == {"city": "Oslo", "days": 3}
    with pytest.raises(release.errors.AgentMemoryError, match="/errors/conflict"):  # typed only from 0.5.0b2 on
        await sdk.update_long_term_memory_fields_async(**fields)
    moved = await sdk.move_long_term_memories_async(memory_ids=["bo", "lost"], namespace_ref=there)
    assert (moved.moved, [error.id for error in moved.errors]) == (["bo"], ["lost"])

    assert (await remember(sdk, ("tea", "Likes cocoa."))).errors is None
    again = await sdk.get_long_term_memory_async(memory_id="tea")
    assert (again.text, again.topics, again.created_at > tea.created_at) == ("Likes cocoa.", None, True)
    assert (await sdk.bulk_delete_long_term_memories_async(memory_ids=["tea", "lost"])).deleted == ["tea", "lost"]

    await remember(sdk, *((f"n{number}", "A note.") for number in range(10)))
    first = await sdk.search_long_term_memory_async()
    rest = await search(sdk, page_token=first.next_page_token)
    assert (len(first.items), sorted(rest)) == (10, ["bo", "oslo"])
    await deployment.assert_survives_replay(turnlog)


async def test_namespaces(release, sdk):
    request = {"name": "ana", "scope": "PERSONAL", "owner_id": "ana"}
    root = (await sdk.create_namespace_async(request=request)).namespace
    assert (root.scope, root.state, root.owner_id, root.root_id) == ("PERSONAL", "ACTIVE", "ana", root.namespace_id)
    child = (await sdk.create_namespace_async(request={"name": "work", "parent_id": root.namespace_id})).namespace
    await namespace(sdk, "team/docs")
    assert sorted(page[0].name for page in await pages(sdk.list_namespaces_async, limit=1)) == ["ana", "team"]
    assert (await sdk.list_namespaces_async(scope="PERSONAL", owner_id="ana")).items == [root]
    assert (await sdk.list_namespaces_async(parent_id=root.namespace_id)).items == [child]

    await sdk.update_namespace_async(namespace_id=root.namespace_id, name="anna")
    assert (await sdk.get_namespace_async(namespace_id=child.namespace_id)).namespace.path == "anna/work"
    archived = await sdk.update_namespace_async(namespace_id=child.namespace_id, state="ARCHIVED")
    assert archived.namespace.state == "ARCHIVED"
    for refused in (
        sdk.create_namespace_async(request={"name": "work", "parent_id": root.namespace_id}),
        sdk.delete_namespace_async(namespace_id=root.namespace_id),
        sdk.move_long_term_memories_async(memory_ids=["a"], namespace_ref={"namespace_id": child.namespace_id}),
    ):
        with pytest.raises(release.errors.ConflictErrorResponseContent):
            await refused
    await sdk.delete_namespace_async(namespace_id=child.namespace_id)
    with pytest.raises(release.errors.NotFoundErrorResponseContent, match="Namespace Not Found"):
        await sdk.delete_namespace_async(namespace_id=child.namespace_id)


async def test_each_refusal_is_the_sdks_own_error_class(release, sdk, store, key, deployment, monkeypatch):
    errors, place = release.errors, {"namespace_id": await namespace(sdk, "a")}
    for call, named in (
        (sdk.list_sessions_async(), "`filterOwnerId`, `namespaceRef`"),
        (sdk.list_sessions_async(include_all=True, page_token="junk"), "`pageToken`"),
        (sdk.get_session_event_async(session_id="s", event_id="short"), "eventId"),
        (say(sdk, "s", "Hi.", namespace="a", namespace_ref=place), "`namespaceRef` or the label"),
        (remember(sdk, ("a", "A.", {"memory_type": "unknown"})), "not registered"),
        (remember(sdk, ("", "A.")), r"memories\[0\].id"),
        (search(sdk, filter_={}), "no condition"),
        (search(sdk, similarity_threshold=2), "similarityThreshold"),
        (sdk.update_long_term_memory_async(memory_id="a"), "at least one field"),
    ):
        with pytest.raises(errors.BadRequestErrorResponseContent, match=named):
            await call
    for call, kind in (
        (sdk.get_long_term_memory_async(memory_id="a"), "Memory"),
        (sdk.get_session_event_async(session_id="s", event_id="0" * 32), "Event"),
        (sdk.delete_session_event_async(session_id="s", event_id="0" * 32), "Session"),
    ):
        with pytest.raises(errors.NotFoundErrorResponseContent) as caught:
            await call
        assert (caught.value.data.title, caught.value.data.status) == (f"{kind} Not Found", 404)
    with pytest.raises(errors.PayloadTooLargeErrorResponseContent):
        await say(sdk, "s", "x" * (limits.TURN_BYTES + 1))
    for api_key, store_id, kind in (
        ("wrong", "shop", errors.AuthenticationErrorResponseContent),
        (key, "default", errors.ForbiddenErrorResponseContent),
        ((await store.create_key("read")).key, "shop", errors.ForbiddenErrorResponseContent),
    ):
        async with release.AgentMemory(deployment.url, api_key=api_key, store_id=store_id) as other:
            with pytest.raises(kind):
                await say(other, "s", "Hi.")
    assert (await sdk.list_sessions_async(include_all=True)).total == 0

    for fault, kind in (
        (Unavailable("Postgres is away."), errors.FailedDependencyErrorResponseContent),
        (Overloaded("Too many."), errors.TooManyRequestsErrorResponseContent),
        (ZeroDivisionError(), errors.UnexpectedErrorResponseContent),
    ):

        async def fail(*arguments, fault=fault):
            raise fault

        monkeypatch.setattr(Turnlog, "execute", fail)
        with pytest.raises(kind):
            await say(sdk, "s", "Hi.")
    monkeypatch.undo()


WATCHED = """
import atexit, json, sys
reached = set()
sys.addaudithook(lambda event, given: reached.add(
    given[1][:2] if event == "socket.connect" else given[:2] if event == "socket.getaddrinfo" else None
))
sys.path.insert(0, sys.argv[1])
atexit.register(lambda: print(json.dumps(sorted(reached - {None}))))
from redis_agent_memory import AgentMemory
with AgentMemory(sys.argv[2], timeout_ms=60_000) as memory:
    memory.add_session_event(
        session_id="s", actor_id="ana", role="USER", content=[{"text": "Hi."}], created_at="2026-01-01T00:00:00Z"
    )
    assert memory.get_session_memory(session_id="s").owner_id == "ana"
"""


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_the_blocking_client_reaches_this_server_and_no_other(release, deployment, http, key):
    folder = release.__path__[0].removesuffix(release.__name__)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", WATCHED, folder, deployment.url),
        env={"AGENT_MEMORY_API_KEY": key, "AGENT_MEMORY_STORE_ID": "shop"},
        stdout=asyncio.subprocess.PIPE,
    )
    output, _ = await process.communicate()
    assert (process.returncode, json.loads(output)) == (0, [["127.0.0.1", http.base_url.port]])
