"""A worker gives each configured projection a process of its own, so that no fold of a user's can hold it up."""

import asyncio
import logging
import os
import sys
import time
from contextlib import suppress

import msgspec

from turnlog.settings import Settings

logger = logging.getLogger(__name__)

_LONGEST_PAUSE = 60.0


def configured_projections(settings: Settings) -> list[str]:
    return (settings.projections or "").replace(",", " ").split()


async def run_custom_projections(settings: Settings) -> None:
    async with asyncio.TaskGroup() as tasks:
        for path in configured_projections(settings):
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
    # Arguments would show passwords to other users.
    given = {f"TURNLOG_{k.upper()}": "" if v is None else str(v) for k, v in msgspec.structs.asdict(settings).items()}
    command = (sys.executable, "-m", "turnlog", "project", "--follow", "--until-input-ends", "--", path)
    child = await asyncio.create_subprocess_exec(*command, stdin=asyncio.subprocess.PIPE, env=os.environ | given)
    try:
        return await child.wait()
    finally:
        with suppress(ProcessLookupError):
            child.kill()  # its checkpoint is in its transaction, so there is nothing to save
        await child.wait()
