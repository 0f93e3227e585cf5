"""The public in-process object."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from turnlog.events.store import DEFAULT_STORE
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.tail.consumer import consume
from turnlog.processors.worker import run_worker
from turnlog.service.dispatch import Dispatcher
from turnlog.service.servers import servers
from turnlog.service.supervision import alongside
from turnlog.settings import Settings
from turnlog.wire import codec
from turnlog.wire.base import Id, Request
from turnlog.wire.interface import AsyncInterface
from turnlog.wire.operation import Operation
from turnlog.wire.tail import Change


class Turnlog(AsyncInterface):
    """One store, reached by talking to the log and Postgres directly. Each method is one route of the HTTP API."""

    def __init__(self, pipeline: Pipeline, store_id: str = DEFAULT_STORE) -> None:
        self.pipeline = pipeline
        self.store_id = store_id
        self._dispatcher = pipeline.part(Dispatcher)

    @classmethod
    @asynccontextmanager
    async def open(cls, *, worker: bool = True, **settings: Any) -> AsyncIterator["Turnlog"]:
        """Connect, with any of the fields of `Settings`. Without `postgres`, use the data folder's own servers.

        With `worker`, this process also runs the folds and the background work, and catches up first.
        """
        async with (
            servers(Settings.load(**settings)) as found,
            Pipeline.open(found.settings) as pipeline,
            alongside(run_worker(pipeline) if worker else None),
        ):
            if worker:
                await pipeline.ready.wait()
            yield cls(pipeline)

    def store(self, store_id: str) -> "Turnlog":
        """Another store, over the same connections."""
        return type(self)(self.pipeline, codec.checked(store_id, Id))

    async def call(self, operation: Operation[..., Any], request: Request) -> Any:
        return await self.execute(operation, codec.checked(request, operation.request))

    async def execute(self, operation: Operation[..., Any], request: Request) -> Any:
        """Run a request that has been checked."""
        return await self._dispatcher.run(self.store_id, operation, request)

    def tail(
        self, after: str | None = None, *, consumer: str | None = None, follow: bool = False, all_stores: bool = False
    ) -> AsyncGenerator[Change, None]:
        """Yield turns and their removals, from a position, "start", "now", or where `consumer` left off."""
        return consume(self.pipeline, None if all_stores else self.store_id, after, consumer, follow)
