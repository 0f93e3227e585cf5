"""The public in-process object."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from turnlog import limits
from turnlog.errors import NotFound, Unavailable
from turnlog.events.store import DEFAULT_STORE, Store
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.tail.consumer import consume
from turnlog.processors.vigil import Vigil
from turnlog.processors.worker import run_worker
from turnlog.service.registry import Handler, handlers
from turnlog.service.servers import servers
from turnlog.service.supervision import alongside
from turnlog.settings import Settings
from turnlog.wire import codec
from turnlog.wire.base import Id, Request
from turnlog.wire.interface import AsyncInterface
from turnlog.wire.operation import Operation
from turnlog.wire.tail import Change


def _large_reads(pipeline: Pipeline) -> asyncio.Semaphore:
    return asyncio.Semaphore(limits.LARGE_READS)


class Turnlog(AsyncInterface):
    """One store, reached by talking to the log and Postgres directly. Each method is one route of the HTTP API."""

    def __init__(self, pipeline: Pipeline, store_id: str = DEFAULT_STORE) -> None:
        self.pipeline = pipeline
        self.store_id = store_id
        self._vigil = pipeline.part(Vigil)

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
        handler = handlers()[operation]
        try:
            async with asyncio.timeout(operation.seconds):
                if handler.while_behind and operation.access != "write":  # watching the work must not hold it back
                    return await handler.run(self.pipeline, await self._find_store(handler), request)
                with self.pipeline.pace:
                    if not handler.while_behind:
                        if handler.is_large:
                            async with self.pipeline.part(_large_reads):
                                return await self._read(handler, request)
                        if operation.access == "read":
                            return await self._read(handler, request)
                        await self._vigil.readable()
                    return await handler.run(self.pipeline, await self._find_store(handler), request)
        except TimeoutError:
            raise self._too_slow(operation) from None

    async def _read(self, handler: Handler, request: Request) -> Any:
        """An answer from projections that turn out to have gone back in time is thrown away."""
        while True:
            holds = await self._vigil.readable()
            try:
                answer = await handler.run(self.pipeline, await self._find_store(handler), request)
            except NotFound:
                if await self._vigil.readable() == holds:
                    raise
            else:
                if await self._vigil.readable() == holds:
                    return answer

    def tail(
        self, after: str | None = None, *, consumer: str | None = None, follow: bool = False, all_stores: bool = False
    ) -> AsyncGenerator[Change, None]:
        """Yield turns and their removals, from a position, "start", "now", or where `consumer` left off."""
        return consume(self.pipeline, None if all_stores else self.store_id, after, consumer, follow)

    async def _find_store(self, handler: Handler, *, sure: bool = False) -> Store:
        try:
            return await self.pipeline.stores.get(self.store_id)
        except NotFound:
            if not sure:  # the projections may be behind
                await self._vigil.readable()
                return await self._find_store(handler, sure=True)
            if handler.makes_store:
                return Store(self.store_id)
            raise

    def _too_slow(self, operation: Operation[..., Any]) -> Unavailable:
        cause = "Check that Postgres, the log and a worker are running"
        if not self.pipeline.ready.is_set():
            cause = f"The projections are catching up with the log. {cause}"
        outcome = "" if operation.access == "read" else " The outcome is unknown: retry, with the same idempotency key."
        return Unavailable(f"No answer within {operation.seconds:g} s. {cause}.{outcome}")
