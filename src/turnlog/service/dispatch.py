"""Runs an operation's handler: within its deadline, in its store, and on projections that may be read."""

import asyncio
from typing import Any

from turnlog import limits
from turnlog.errors import CATCHING_UP, CHECK_THE_SERVERS, NotFound, Unavailable
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.vigil import Vigil
from turnlog.service.registry import Handler, handlers
from turnlog.wire.base import Request
from turnlog.wire.operation import Operation


class Dispatcher:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._vigil = pipeline.part(Vigil)
        self._large_reads = asyncio.Semaphore(limits.LARGE_READS)

    async def run(self, store_id: str, operation: Operation[..., Any], request: Request) -> Any:
        pipeline, handler = self._pipeline, handlers()[operation]
        try:
            async with asyncio.timeout(operation.seconds):
                if handler.while_behind and operation.access != "write":  # watching the work must not hold it back
                    return await handler.run(pipeline, await self._find_store(store_id, handler), request)
                with pipeline.pace:
                    if not handler.while_behind:
                        if handler.is_large:
                            async with self._large_reads:
                                return await self._read(store_id, handler, request)
                        if operation.access == "read":
                            return await self._read(store_id, handler, request)
                        await self._vigil.readable()
                    return await handler.run(pipeline, await self._find_store(store_id, handler), request)
        except TimeoutError:
            raise self._too_slow(operation) from None

    async def _read(self, store_id: str, handler: Handler, request: Request) -> Any:
        """An answer from projections that turn out to have gone back in time is thrown away."""
        while True:
            holds = await self._vigil.readable()
            try:
                answer = await handler.run(self._pipeline, await self._find_store(store_id, handler), request)
            except NotFound:
                if await self._vigil.readable() == holds:
                    raise
            else:
                if await self._vigil.readable() == holds:
                    return answer

    async def _find_store(self, store_id: str, handler: Handler) -> Store:
        try:
            return await self._pipeline.stores.get(store_id)
        except NotFound:
            await self._vigil.readable()  # the projections may be behind
        try:
            return await self._pipeline.stores.get(store_id)
        except NotFound:
            if handler.makes_store:
                return Store(store_id)
            raise

    def _too_slow(self, operation: Operation[..., Any]) -> Unavailable:
        cause = CHECK_THE_SERVERS if self._pipeline.ready.is_set() else CATCHING_UP
        outcome = "" if operation.access == "read" else " The outcome is unknown: retry, with the same idempotency key."
        return Unavailable(f"No answer within {operation.seconds:g} s. {cause}{outcome}")
