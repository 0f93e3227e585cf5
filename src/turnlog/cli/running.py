"""Runs a command's coroutine, and connects it."""

import asyncio
import gc
import signal
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any

import click
import msgspec
import uvloop

from turnlog.cli.logs import configure_logging
from turnlog.processors.follower import Follower
from turnlog.processors.pipeline import Pipeline
from turnlog.service.servers import servers
from turnlog.service.supervision import alongside
from turnlog.service.turnlog import Turnlog
from turnlog.settings import Settings


def run(main: Coroutine[Any, Any, None], *, until_stopped: bool = False) -> None:
    """SIGINT and SIGTERM cancel `main`, which then cleans up. That is a failure unless it runs `until_stopped`."""

    async def stoppable() -> None:
        task = asyncio.create_task(main)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        try:
            await task
        except asyncio.CancelledError:
            if not until_stopped:
                raise click.Abort from None

    configure_logging(verbose=until_stopped)
    gc.set_threshold(20_000)  # at the default of 700, each batch of turns sets off many collections
    uvloop.run(stoppable())


@asynccontextmanager
async def connect(
    store: str = "default", *, folding: bool = True, create: bool = True, **options: Any
) -> AsyncIterator[Turnlog]:
    """Reach a store for the length of one command, with the values of `server_options`.

    Unless a local server is running, the command folds for itself, as there may be no worker. It leaves background
    work alone: that depends on the workers' models, which this process may not be configured with.
    """
    async with servers(Settings.load(**options), create=create) as found, Pipeline.open(found.settings) as pipeline:
        folds = folding and not found.shared
        async with alongside(Follower(pipeline).run() if folds else None):
            if folds:
                await pipeline.ready.wait()
            yield Turnlog(pipeline).store(store)


def connect_behind(**options: Any) -> AbstractAsyncContextManager[Turnlog]:
    """For a command that must never compete with the workers: it folds only on embedded servers that it starts."""
    return connect(folding=options["postgres"] is None, **options)


def print_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)).decode())
