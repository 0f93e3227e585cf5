"""A worker gives each configured projection a process of its own, so that no fold of a user's can hold up the worker."""

import asyncio
import logging
import sys
import time
from contextlib import suppress

import msgspec

from turnlog.settings import Settings

logger = logging.getLogger(__name__)

_LONGEST_PAUSE = 60.0


async def run_custom_projections(settings: Settings) -> None:
    async with asyncio.TaskGroup() as tasks:
        for path in (settings.projections or "").replace(",", " ").split():
            tasks.create_task(_keep_running(settings, path))


async def _keep_running(settings: Settings, path: str) -> None:
    pause = settings.retry_seconds
    while True:
        started = time.monotonic()
        code = await _run(settings, path)
        pause = settings.retry_seconds if time.monotonic() - started > _LONGEST_PAUSE else pause
        logger.warning("The projection %s ended with code %d. It starts again in %g s.", path, code, pause)
        await asyncio.sleep(pause)
        pause = min(2 * pause, _LONGEST_PAUSE)


async def _run(settings: Settings, path: str) -> int:
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "turnlog.processors.custom.child", path, stdin=asyncio.subprocess.PIPE
    )
    try:
        assert child.stdin is not None
        child.stdin.write(msgspec.json.encode(settings) + b"\n")  # arguments would show passwords to other users
        return await child.wait()
    finally:
        with suppress(ProcessLookupError):
            child.kill()  # its checkpoint is in its transaction, so there is nothing to save
        await child.wait()
