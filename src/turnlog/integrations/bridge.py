"""Lets an adapter be written once, as coroutines, for callers that block or await and for any kind of Turnlog."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from turnlog.client import Client
from turnlog.wire.base import Request
from turnlog.wire.interface import AsyncInterface
from turnlog.wire.operation import Operation

T = TypeVar("T")

# A `Client`, an `AsyncClient` or the in-process `Turnlog`.
AnyTurnlog = Client | AsyncInterface


class Bridge:
    """Work given to `run` or `block` may await `api` and nothing else."""

    def __init__(self, turnlog: AnyTurnlog) -> None:
        self.api = _NeverSuspending(turnlog) if isinstance(turnlog, Client) else turnlog
        self._loop = _running_loop()

    async def run(self, work: Coroutine[Any, Any, T]) -> T:
        if isinstance(self.api, _NeverSuspending):
            return await asyncio.to_thread(_finish, work)
        self._loop = asyncio.get_running_loop()
        return await work

    def block(self, work: Coroutine[Any, Any, T]) -> T:
        if isinstance(self.api, _NeverSuspending):
            return _finish(work)
        if self._loop and self._loop.is_running() and self._loop is not _running_loop():
            return asyncio.run_coroutine_threadsafe(work, self._loop).result()  # from a framework's worker thread
        work.close()
        raise TypeError(f"{type(self.api).__name__} is async. Use the async method, or give the adapter a `Client`.")


class _NeverSuspending(AsyncInterface):
    def __init__(self, client: Client) -> None:
        self._client = client

    async def call(self, operation: Operation[..., Any], request: Request) -> Any:
        return self._client.call(operation, request)


def _finish(work: Coroutine[Any, Any, T]) -> T:
    """Needs no event loop, so it also works in a thread that is running one."""
    try:
        work.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise AssertionError("The work awaited something other than the bridge's API.")


def _running_loop() -> asyncio.AbstractEventLoop | None:
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
