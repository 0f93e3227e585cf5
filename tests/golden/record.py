"""Records one history, with every type of event, in each form that users keep it in.

`python -m tests.golden.record format-N` fills the folder of that name. The files of a released format never change.

    kafka.jsonl    the topic before compaction: a record's partition, key and value on each line
    backup.jsonl   what `turnlog move --to-file` writes
    database.sql   the three schemas of a deployment whose log is in Postgres
    key.txt        a read-only key in that database
    answers.json   what reads must say of each
"""

import asyncio
import shutil
import sys
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec
from aiokafka import AIOKafkaConsumer, TopicPartition

from tests.deployment import eventually, idle
from tests.dumps import dump
from turnlog import ToolCall, Turn, Turnlog
from turnlog.errors import Forbidden
from turnlog.events.commits.memories import RequestExpired
from turnlog.events.event import Event
from turnlog.events.keys import new_id, store_key
from turnlog.processors.moving.backup import FileSource, new_private_file, write_backup
from turnlog.processors.moving.live import LiveSource
from turnlog.processors.moving.target import fill_log
from turnlog.settings import Settings
from turnlog.wire.memories import NewMemory
from turnlog.wire.views import Output, RefreshPolicy

FOLDER = Path(__file__).parent
SCHEMA, PARTITIONS = "golden_schema", 2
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


async def _kafka_records(turnlog):
    settings, ends = turnlog.pipeline.settings, await turnlog.pipeline.log.ends()
    lines = []
    async with AIOKafkaConsumer(bootstrap_servers=settings.kafka, auto_offset_reset="earliest") as consumer:
        for partition, end in ends.items():
            consumer.assign([TopicPartition(settings.topic, partition)])
            for _ in range(end):
                record = await consumer.getone()
                lines.append(
                    msgspec.json.encode([partition, record.key.decode(), record.value and record.value.decode()])
                )
    return b"\n".join([*lines, b""])


async def _record_log(turnlog, folder):
    for story in (_sessions, _memories, _views):
        await story(turnlog)
    await _expiries(turnlog.store("brief"))
    await idle(turnlog)
    with new_private_file(folder / "backup.jsonl") as file:
        await write_backup(LiveSource(turnlog.pipeline), file, lambda step, done: None)
    (folder / "kafka.jsonl").write_bytes(await _kafka_records(turnlog))
    (folder / "answers.json").write_bytes(msgspec.json.format(msgspec.json.encode(await answers(turnlog)), indent=1))


async def _record_database(postgres, folder):
    with (folder / "backup.jsonl").open("rb") as file:
        target = Settings(postgres=postgres, schema=SCHEMA, partitions=PARTITIONS)
        await fill_log(FileSource(file, "The backup"), target, lambda step, done: None)
    async with Turnlog.open(postgres=postgres, schema=SCHEMA, worker=False) as turnlog:
        (folder / "key.txt").write_text((await turnlog.create_key("read", "Opens this test file only")).key + "\n")
    (folder / "database.sql").write_text(await dump(postgres, SCHEMA), encoding="utf-8")


async def record(name):
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as draft:
        quick = {"embedding_model": "off", "extract_delay_seconds": 0}
        async with Turnlog.open(data_dir=data, kafka="local", partitions=PARTITIONS, **quick) as turnlog:
            await _record_log(turnlog, Path(draft))
            await _record_database(turnlog.pipeline.settings.postgres, Path(draft))
        shutil.copytree(draft, FOLDER / name, copy_function=shutil.copyfile, dirs_exist_ok=True)


if __name__ == "__main__":
    asyncio.run(record(sys.argv[1]))
