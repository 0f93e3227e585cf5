"""Runs a task for the length of a block."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any


@asynccontextmanager
async def alongside(work: Coroutine[Any, Any, None] | None) -> AsyncIterator[None]:
    """If the work fails, the block is interrupted and gets its error. Unlike a task group's, errors stay unwrapped."""
    try:
        async with asyncio.TaskGroup() as tasks:
            task = tasks.create_task(_never_silently(work)) if work else None
            yield
            if task:
                await asyncio.sleep(0)  # lets it begin, or `work` would never be awaited
                task.cancel()
    except BaseExceptionGroup as errors:
        first: BaseException = errors
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__


async def _never_silently(work: Coroutine[Any, Any, None]) -> None:
    """A task group ignores a task that ends as cancelled, even if it was a library's own cancellation that leaked."""
    try:
        await work
    except asyncio.CancelledError as error:
        if (task := asyncio.current_task()) and not task.cancelling():
            raise RuntimeError("The background work was cancelled from within.") from error
        raise
