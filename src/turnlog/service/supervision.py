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
            task = tasks.create_task(work) if work else None
            yield
            if task:
                task.cancel()
    except BaseExceptionGroup as errors:
        first: BaseException = errors
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__
