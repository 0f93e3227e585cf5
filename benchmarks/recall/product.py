"""Turnlog as a user runs it: turns go in and questions are asked over HTTP."""

import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import httpx

from benchmarks.recall.labelled import DEPTH, Answers, LabelledSet, name_of
from turnlog import Turnlog, limits
from turnlog.api.app import App
from turnlog.api.server import listen, serving
from turnlog.database import Database
from turnlog.service.servers import servers
from turnlog.settings import Settings


class Product:
    """`names` gives each stored turn's name in its set, by event ID."""

    def __init__(self, turnlog: Turnlog, http: httpx.AsyncClient) -> None:
        self.turnlog, self._http = turnlog, http
        self.names: dict[str, str] = {}

    async def load(self, chats: LabelledSet) -> None:
        for start in range(0, len(chats.turns), limits.TURNS_PER_REQUEST):
            turns = chats.turns[start : start + limits.TURNS_PER_REQUEST]
            reply = await self._http.post("/events", json={"events": turns})
            self.names |= {event["eventId"]: name_of(event) for event in reply.raise_for_status().json()["events"]}
        await self.turnlog.wait_until_idle()
        status = await self.turnlog.status()
        if status.failed:
            raise RuntimeError(f"Background work failed, so the figures would mislead: {status.models}")

    async def answers(self, chats: LabelledSet) -> Answers:
        found = []
        for question in chats.questions:
            request = {"ownerId": question["ownerId"], "query": question["question"], "limit": DEPTH}
            items = (await self._http.post("/recall", json=request)).raise_for_status().json()["items"]
            found.append([self.names[event_id] for item in items for event_id in item["eventIds"]])
        return found


@asynccontextmanager
async def running() -> AsyncIterator[Product]:
    """With the environment's settings, in a schema of its own that is dropped afterwards."""
    schema, key = f"recall_{secrets.token_hex(4)}", secrets.token_hex()
    async with AsyncExitStack() as exits:
        folder = exits.enter_context(tempfile.TemporaryDirectory())
        settings = (await exits.enter_async_context(servers(Settings.load(data_dir=folder, kafka="")))).settings
        db = await Database.connect(str(settings.postgres), schema, 1)
        exits.push_async_callback(db.close)
        exits.push_async_callback(db.execute, f"DROP SCHEMA IF EXISTS {schema}, {schema}_log, {schema}_ops CASCADE")
        turnlog = await exits.enter_async_context(Turnlog.open(postgres=settings.postgres, kafka="", schema=schema))
        listener = listen("127.0.0.1", 0)
        await exits.enter_async_context(serving(App(turnlog, key), listener))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/api/v1/stores/default"
        async with httpx.AsyncClient(base_url=url, headers={"authorization": f"Bearer {key}"}, timeout=60) as http:
            yield Product(turnlog, http)
