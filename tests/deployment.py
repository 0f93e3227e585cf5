"""One test's own Turnlog: a schema, perhaps a topic, and whatever the test runs on them."""

import asyncio
import os
import sys
import uuid
from contextlib import AsyncExitStack, suppress

import asyncpg
import httpx
from aiokafka.admin import AIOKafkaAdminClient

from turnlog import Turnlog
from turnlog.api.app import App
from turnlog.api.server import listen, serving
from turnlog.processors.pipeline import connected
from turnlog.processors.replay import replay
from turnlog.projections.digest import digest
from turnlog.settings import Settings

API_KEY = "test-key"


async def eventually(check, seconds=60):
    """Poll an async function until it returns something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (result := await check()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    return result


async def idle(turnlog):
    async with asyncio.timeout(120):
        await turnlog.wait_until_idle()


class Deployment:
    def __init__(self, postgres, kafka, folder):
        self.name = f"t{uuid.uuid4().hex[:12]}"
        self.options = {
            "postgres": postgres,
            "kafka": kafka,
            "schema": self.name,
            "topic": self.name,
            "partitions": 2,
            "data_dir": str(folder / "data"),
            "api_key": API_KEY,
            "embedding_model": "off",
            "extract_delay_seconds": 0,
            "retry_seconds": 0.05,
        }
        self._exits = AsyncExitStack()

    @property
    def settings(self):
        return Settings.load(**self.options)

    def open(self, **options):
        """`Turnlog.open`, for a test that decides when it closes."""
        return Turnlog.open(**self.options | options)

    async def start(self, **options):
        """A Turnlog that stays open until the test ends, and whose worker's failure fails the test."""
        opened, done = asyncio.get_running_loop().create_future(), asyncio.Event()

        async def hold():
            async with self.open(**options) as turnlog:
                opened.set_result(turnlog)
                await done.wait()

        async def close():
            done.set()
            await task

        task = asyncio.create_task(hold())
        await asyncio.wait([task, opened], return_when=asyncio.FIRST_COMPLETED)
        if not opened.done():
            await task
        self._exits.push_async_callback(close)
        return opened.result()

    async def serve(self, turnlog):
        listener = listen("127.0.0.1", 0)
        await self._exits.enter_async_context(serving(App(turnlog, API_KEY), listener))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        client = httpx.AsyncClient(
            base_url=f"{self.url}/api/v1/stores/default", headers={"authorization": f"Bearer {API_KEY}"}, timeout=30
        )
        return await self._exits.enter_async_context(client)

    def environment(self, **options):
        chosen = self.options | options
        return os.environ | {
            f"TURNLOG_{name.upper()}": str(value) for name, value in chosen.items() if value is not None
        }

    async def spawn(self, *arguments, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.PIPE, **options):
        """Start the real command. It is killed when the test ends."""
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-m",
            "turnlog",
            *map(str, arguments),
            env=self.environment(**options),
            stdout=stdout,
            stderr=stderr,
        )

        async def end():
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

        self._exits.push_async_callback(end)
        return process

    async def command(self, *arguments, **options):
        """Run the real command to its end: its exit code, output and error output."""
        process = await self.spawn(*arguments, **options)
        out, err = await process.communicate()
        return process.returncode, out.decode(), err.decode()

    async def digest(self):
        async with connected(self.settings) as (db, _):
            return (await digest(db))[0]

    async def replay(self):
        async with connected(self.settings) as (db, log):
            await replay(db, log)

    async def assert_survives_replay(self, turnlog):
        await idle(turnlog)
        before = await self.digest()
        await self.replay()
        assert await self.digest() == before

    async def sql(self, query, *arguments):
        connection = await asyncpg.connect(self.options["postgres"])
        try:
            return await connection.fetch(query, *arguments)
        finally:
            await connection.close()

    async def __aenter__(self):
        self._exits.push_async_callback(self._remove)
        return self

    async def __aexit__(self, *error):
        await self._exits.aclose()

    async def _remove(self):
        for (schema,) in await self.sql("SELECT nspname FROM pg_namespace WHERE nspname LIKE $1", f"{self.name}%"):
            await self.sql(f'DROP SCHEMA IF EXISTS "{schema}" CASCADE')
        if self.options["kafka"]:
            admin = AIOKafkaAdminClient(bootstrap_servers=self.options["kafka"])
            await admin.start()
            try:
                if topics := [topic for topic in await admin.list_topics() if topic.startswith(self.name)]:
                    await admin.delete_topics(topics)
            finally:
                await admin.close()
