"""Kestra's PostgreSQL memory as a test can run it: the plugin's statements, and LangChain4j's window rules."""

import json
from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import asyncpg


def system(text):
    return {"text": text, "type": "SYSTEM"}


def user(text):
    return {"contents": [{"text": text, "type": "TEXT"}], "type": "USER"}


def ai(text=None, *call_ids):
    requests = [{"id": call_id, "name": "look_up", "arguments": "{}"} for call_id in call_ids]
    return ({"text": text} if text else {}) | {"toolExecutionRequests": requests, "attributes": {}, "type": "AI"}


def tool(call_id, text):
    contents = [{"text": text, "type": "TEXT"}]
    return {
        "id": call_id,
        "toolName": "look_up",
        "contents": contents,
        "attributes": {},
        "type": "TOOL_EXECUTION_RESULT",
    }


def text_of(message):
    return message["contents"][0].get("text") if "contents" in message else message.get("text", "")


def windowed(messages, limit):
    window = []
    for message in messages:
        if message["type"] == "SYSTEM":
            if message in window:
                continue
            window = [kept for kept in window if kept["type"] != "SYSTEM"]
        window.append(message)
        while len(window) > limit:
            first = int(window[0]["type"] == "SYSTEM")
            if window.pop(first).get("toolExecutionRequests"):
                while first < len(window) and window[first]["type"] == "TOOL_EXECUTION_RESULT":
                    window.pop(first)
    return window


class Plugin:
    def __init__(self, dsn, table, messages=10, ttl=timedelta(hours=1), zone="Pacific/Honolulu"):
        self.dsn, self.table, self.messages, self.ttl, self.zone = dsn, table, messages, ttl, zone

    def now(self):
        return datetime.now(ZoneInfo(self.zone)).replace(tzinfo=None)

    @asynccontextmanager
    async def connection(self):
        connection = await asyncpg.connect(self.dsn, server_settings={"TimeZone": self.zone})  # as JDBC does
        try:
            await connection.execute(
                f'CREATE TABLE IF NOT EXISTS "{self.table}" '
                "(memory_id VARCHAR(255) PRIMARY KEY, memory_json TEXT NOT NULL, expires_at TIMESTAMP NULL)"
            )
            yield connection
        finally:
            await connection.close()

    async def row(self, memory_id):
        async with self.connection() as connection:
            query = f'SELECT memory_json, expires_at FROM "{self.table}" WHERE memory_id = $1'
            return await connection.fetchrow(query, memory_id)

    async def load(self, memory_id, drop="NEVER"):
        row = await self.row(memory_id)
        if row and (drop == "BEFORE_TASKRUN" or (row["expires_at"] and row["expires_at"] <= self.now())):
            await self.delete(memory_id)
            return []
        return windowed(json.loads(row["memory_json"]), self.messages) if row else []

    async def save(self, memory_id, messages):
        await self.upsert(memory_id, json.dumps(windowed(messages, self.messages)))

    async def upsert(self, memory_id, memory_json):
        async with self.connection() as connection:
            await connection.execute(
                f'INSERT INTO "{self.table}" (memory_id, memory_json, expires_at) VALUES ($1, $2, $3) '
                "ON CONFLICT (memory_id) "
                "DO UPDATE SET memory_json = EXCLUDED.memory_json, expires_at = EXCLUDED.expires_at",
                memory_id,
                memory_json,
                self.now() + self.ttl,
            )

    async def delete(self, memory_id):
        async with self.connection() as connection:
            await connection.execute(f'DELETE FROM "{self.table}" WHERE memory_id = $1', memory_id)

    async def run(self, memory_id, *messages, drop="NEVER"):
        loaded = await self.load(memory_id, drop)
        await (self.delete(memory_id) if drop == "AFTER_TASKRUN" else self.save(memory_id, [*loaded, *messages]))
