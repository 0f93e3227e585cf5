"""Kestra's, n8n's and LangChain's tables, as those programs create them."""

import json

import pytest

from tests.importing.support import exported, texts
from turnlog.errors import Invalid
from turnlog.producers.importers.source import ImportOptions
from turnlog.producers.importers.tables import TableSource
from turnlog.service.importing import import_turns

EMPTY = {"additional_kwargs": {}, "response_metadata": {}}
MESSAGES = [
    {"type": "human", "content": "Where?", **EMPTY},
    {"type": "ai", "content": "", "tool_calls": [{"id": "c1", "name": "track", "args": {"n": 7}}], **EMPTY},
    {"type": "tool", "content": "Ghent", "tool_call_id": "c1", **EMPTY},
    {"type": "AIMessageChunk", "content": [{"type": "text", "text": "In Ghent."}], "tool_calls": [], **EMPTY},
]
SESSION = "3f2b8c1e-5d4a-4e6f-9a70-12c4d5e6f708"


@pytest.fixture
async def schema(deployment):
    await deployment.sql(f"CREATE SCHEMA {deployment.name}_source")
    return f"{deployment.name}_source"


async def from_table(deployment, turnlog, table, **options):
    source = TableSource(deployment.options["postgres"], table, ImportOptions(owner_id="ann"), **options)
    return await import_turns(turnlog, source)


@pytest.mark.parametrize("program", ["n8n", "langchain"])
async def test_a_message_in_each_row(deployment, turnlog, schema, program):
    nested = program == "langchain"
    table = f'{schema}."Chats"' if nested else f"{schema}.chats"
    columns = "session_id uuid, created_at timestamptz DEFAULT '2024-03-25 14:30Z'" if nested else "session_id text"
    await deployment.sql(f"CREATE TABLE {table} (id serial PRIMARY KEY, message jsonb, {columns})")

    async def add(*messages):
        for message in messages:
            stored = {"type": message["type"], "data": message | {"name": None, "id": None}} if nested else message
            await deployment.sql(
                f"INSERT INTO {table} (session_id, message) VALUES ($1, $2)", SESSION, json.dumps(stored)
            )

    await add(*MESSAGES)
    await from_table(deployment, turnlog, f"{schema}.Chats")
    await deployment.sql(f"DELETE FROM {table} WHERE id < 3")
    await add(MESSAGES[0])
    report = await from_table(deployment, turnlog, f"{schema}.Chats")

    assert (report.imported, report.repeated) == (1, 2)
    turns = await exported(turnlog, owner_id="ann", session_ids=[SESSION])
    assert [turn["content"] for turn in turns] == ["Where?", "", "Ghent", "In Ghent.", "Where?"]
    assert turns[1]["toolCalls"] == [{"id": turns[2]["toolCallId"], "name": "track", "arguments": {"n": 7}}]
    assert not any("metadata" in turn for turn in turns)
    assert (turns[0]["createdAt"] == "2024-03-25T14:30:00Z") == nested


async def test_kestras_window_is_followed_as_it_slides(deployment, turnlog, schema):
    table = f"{schema}.chat_memory"
    await deployment.sql(
        f"CREATE TABLE {table} (memory_id varchar(255) PRIMARY KEY, memory_json text, expires_at timestamp)"
    )

    async def save(memory_id, contents, expiry="2999-01-01"):
        window = [{"type": "SYSTEM", "text": "Be brief."}]
        window += [{"type": "USER", "contents": [{"type": "TEXT", "text": text}]} for text in contents]
        await deployment.sql(f"DELETE FROM {table} WHERE memory_id = $1", memory_id)
        await deployment.sql(f"INSERT INTO {table} VALUES ($1, $2, '{expiry}')", memory_id, json.dumps(window))

    await save("old", "x", "2020-01-01")
    for window in ("abc", "abc", "cde", "cde", "def"):
        await save("s", window)
        report = await from_table(deployment, turnlog, table)
    await turnlog.append_turn(session_id="s", role="user", content="live")
    await from_table(deployment, turnlog, table)

    assert await texts(turnlog) == ["Be brief.", *"abcdef", "live"]
    assert await texts(turnlog, "old") == []
    assert report.notes["Expired conversations were left out (see --include-expired)"] == 1
    await from_table(deployment, turnlog, table, include_expired=True)
    assert await texts(turnlog, "old") == ["Be brief.", "x"]


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_bad_row_or_table_is_named(deployment, turnlog, schema):
    await deployment.sql(f"CREATE TABLE {schema}.chats (id serial, session_id text, message jsonb)")
    for row_id, message in ((5, MESSAGES[0]), (9, {"type": "wizard", "content": "x"})):
        await deployment.sql(f"INSERT INTO {schema}.chats VALUES ($1, 's', $2)", row_id, json.dumps(message))

    code, _, err = await deployment.command("import", deployment.options["postgres"], "--table", f"{schema}.chats")
    assert (code, "Row 2: (id 9) The role 'wizard'" in err) == (1, True)
    assert await texts(turnlog) == ["Where?"]
    with pytest.raises(Invalid, match="'chats; DROP TABLE chats' is not a chat table"):
        await from_table(deployment, turnlog, "chats; DROP TABLE chats")
