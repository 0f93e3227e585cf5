"""Records a golden log, with every type of event, and the answers that it gives.

`python -m tests.moving.golden.record NAME` writes NAME.jsonl and NAME.json. Those of a released format never change.
"""

import asyncio
import sys
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from tests.deployment import eventually, idle
from turnlog import ToolCall, Turn, Turnlog
from turnlog.errors import Forbidden
from turnlog.events.commits.memories import RequestExpired
from turnlog.events.event import Event
from turnlog.events.keys import new_id, store_key
from turnlog.processors.moving.backup import new_private_file, write_backup
from turnlog.processors.moving.live import LiveSource
from turnlog.wire.memories import NewMemory
from turnlog.wire.views import Output, RefreshPolicy

FOLDER = Path(__file__).parent
STORES = ("default", "brief")


async def answers(turnlog):
    """What the stores say, as JSON, leaving out positions."""
    found = {}
    for store in map(turnlog.store, STORES):
        listed = (await store.list_sessions(include_all=True)).items
        views = (await store.list_views()).items
        changes = sorted([change async for change in store.tail()], key=lambda change: change.stream)
        found[store.store_id] = {
            "store": await store.get_store(),
            "sessions": [await store.get_session(row.session_id, include_summarised_events=True) for row in listed],
            "memories": (await store.search_memories(include_superseded=True)).items,
            "namespaces": (await store.list_namespaces()).items,
            "views": views,
            "briefings": [await store.view_result(view.view_id, owner_id="ana") for view in views],
            "stats": await store.stats(),
            "changes": [msgspec.structs.replace(change, position="") for change in changes],
        }
    return msgspec.json.decode(msgspec.json.encode(found))


async def _sessions(turnlog):
    await turnlog.put_store(summary_threshold=4, summary_retain=2)
    first = Turn("user", "I live in Lisbon.", created_at=datetime(2024, 5, 6, tzinfo=UTC), idempotency_key="k")
    await turnlog.append("trip", [Turn("system", "Be brief."), first], owner_id="ana")
    await turnlog.append("trip", [first])
    await turnlog.append("trip", [first, Turn("assistant", "Noted: café ☕", metadata={"model": "m"})], ack="log")
    with suppress(Forbidden):
        await turnlog.append("trip", [Turn("user", "Refused.")], owner_id="ben")
    tools = [Turn("assistant", tool_calls=[ToolCall("c1", "weather")]), Turn("tool", "Sunny", tool_call_id="c1")]
    await turnlog.append("trip", tools, store_tools=True)
    picture = [{"text": "I am allergic to peanuts."}, {"type": "image_url", "image_url": {"url": "https://a.example"}}]
    await turnlog.append("trip", [Turn("user", picture), Turn("user", "I moved to Porto."), Turn("user", "Erased.")])
    await idle(turnlog)
    await turnlog.delete_last("trip", 1)
    for name, owner in (("replaced", "ana"), ("deleted", "ana"), ("forgotten", "ana"), ("erased", "ben")):
        await turnlog.append_turn(name, "user", f"My cat is called {name.title()}.", owner_id=owner)
    await idle(turnlog)
    await turnlog.replace("replaced", [Turn("user", "I work as a nurse.")], idempotency_key="r")
    await turnlog.delete_session("deleted")
    await turnlog.delete_session("forgotten", forget=True)
    await turnlog.delete_owner("ben")
    await turnlog.reextract(session_id="replaced")
    await idle(turnlog)


async def _memories(turnlog):
    kept = (await turnlog.create_namespace(path="team/travel", scope="SHARED")).namespace.namespace_id
    await turnlog.update_namespace(kept, name="trips")
    await turnlog.delete_namespace((await turnlog.create_namespace("old", scope="SHARED")).namespace.namespace_id)
    fact = next(memory for memory in (await turnlog.search_memories()).items if "peanuts" in memory.text)
    await turnlog.update_memory(fact.memory_id, text="Allergic to all nuts.")
    new = [NewMemory(f"Memory {name}.", name, owner_id="ana", namespace_id=kept) for name in ("kept", "erased")]
    await turnlog.create_memories(new, idempotency_key="m")
    await turnlog.delete_memories(["erased"])
    # A note lasts too long to wait for.
    await turnlog.pipeline.write(Event.of(RequestExpired(stream=new_id(), store=store_key("default"))))


async def _views(turnlog):
    definition = {"output": Output("TEXT"), "refresh_policy": RefreshPolicy("MANUAL"), "group_by": ["ownerId"]}
    views = [await turnlog.create_view(name=name, **definition) for name in ("kept", "deleted")]
    for view in views:
        await turnlog.refresh_view(view.view_id)
    await idle(turnlog)
    await turnlog.delete_view(views[1].view_id)


async def _expiries(turnlog):
    await turnlog.put_store(session_ttl=timedelta(seconds=1), memory_ttl=timedelta(seconds=1))
    await turnlog.append_turn("expired", "assistant", "Expired.")
    await turnlog.upsert_memory("expired", "Expired.", owner_id="ana")

    async def expired():
        return not (await turnlog.search_memories()).items

    await eventually(expired)


async def record(name):
    with tempfile.TemporaryDirectory() as folder:
        async with Turnlog.open(data_dir=folder, embedding_model="off", extract_delay_seconds=0) as turnlog:
            for story in (_sessions, _memories, _views):
                await story(turnlog)
            await _expiries(turnlog.store("brief"))
            await idle(turnlog)
            with new_private_file(FOLDER / f"{name}.jsonl") as file:
                await write_backup(LiveSource(turnlog.pipeline), file, lambda step, done: None)
            (FOLDER / f"{name}.json").write_bytes(msgspec.json.format(msgspec.json.encode(await answers(turnlog))))


if __name__ == "__main__":
    asyncio.run(record(sys.argv[1]))
