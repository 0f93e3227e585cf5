"""Finds the Postgres and Kafka to use: the ones named, a running server's, or embedded ones started here."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager
from typing import NamedTuple, TypeVar

import msgspec

from turnlog.database import Database
from turnlog.errors import NotFound
from turnlog.log.postgres import PostgresLog
from turnlog.service.data_folder import DataFolder
from turnlog.settings import Settings

LOCAL = "local"

Server = TypeVar("Server")


class Servers(NamedTuple):
    """`settings` name real addresses. `shared` means that they belong to a running server."""

    settings: Settings
    shared: bool = False


@asynccontextmanager
async def servers(settings: Settings, *, share: bool = True, create: bool = True) -> AsyncIterator[Servers]:
    """Without `create`, a data folder that was never used is taken for a misspelt one."""
    if settings.postgres and settings.kafka != LOCAL:
        yield Servers(settings)
        return
    folder = DataFolder(settings)
    if share and (running := folder.running_server()):
        yield Servers(_overridden(running, settings), shared=True)
        return
    if not (create or settings.postgres or (folder.path / "postgres").is_dir()):
        raise NotFound(f"{folder.path} holds no data yet. Check --data-dir or --postgres, or start `turnlog serve`.")
    from turnlog.local.kafka import LocalKafka
    from turnlog.local.postgres import LocalPostgres

    async with AsyncExitStack() as exits:
        postgres, kafka = settings.postgres, settings.kafka
        if postgres is None:
            postgres = (await _start(exits, LocalPostgres(folder.path).kept_running())).dsn
        # A folder whose log is in its own Kafka needs that Kafka, whether or not the option is repeated.
        if kafka is None and (folder.path / "kafka").is_dir() and not await _holds_log(postgres, settings.schema):
            kafka = LOCAL
        if kafka == LOCAL:
            kafka = (await _start(exits, LocalKafka(folder.path).kept_running())).address
        started = msgspec.structs.replace(settings, postgres=postgres, kafka=kafka)
        if share:
            exits.enter_context(folder.announce(started))
        yield Servers(started)


async def _holds_log(postgres: str, schema: str) -> bool:
    db = await Database.connect(postgres, schema, 1)
    try:
        return await PostgresLog.exists(db)
    finally:
        await db.close()


async def _start(exits: AsyncExitStack, server: AbstractContextManager[Server]) -> Server:
    started = await asyncio.to_thread(server.__enter__)
    exits.push_async_callback(asyncio.to_thread, server.__exit__, None, None, None)
    return started


def _overridden(running: Settings, given: Settings) -> Settings:
    defaults = msgspec.structs.asdict(Settings())
    chosen = {name: value for name, value in msgspec.structs.asdict(given).items() if value != defaults[name]}
    if given.kafka == LOCAL:
        del chosen["kafka"]
    return msgspec.structs.replace(running, **chosen)
