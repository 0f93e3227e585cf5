"""The servers of one run, and a fresh Turnlog on them for each measurement."""

import asyncio
import os
import re
import subprocess
import sys
import time
import uuid
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import asyncpg
import msgspec
import uvloop

from benchmarks.speed.http import Http
from benchmarks.speed.load import Figure
from turnlog import Turnlog
from turnlog.local import programs
from turnlog.local.kafka import LocalKafka, free_port
from turnlog.local.postgres import LocalPostgres
from turnlog.wire.status import Status

_KEY = "benchmark"


@dataclass(frozen=True)
class Stage:
    """`seconds` is the length of a timed load, and `scale` multiplies the sizes of the large data sets."""

    folder: Path
    postgres: str
    kafka: str
    redis: str
    seconds: float
    scale: float

    def sized(self, count: int) -> int:
        return max(int(count * self.scale), 1000)

    @asynccontextmanager
    async def fresh(self, log: str, **settings: str) -> AsyncIterator["Instance"]:
        name = f"b{uuid.uuid4().hex[:12]}"
        where = {"postgres": self.postgres, "schema": name, "data_dir": str(self.folder / name)}
        async with self.tidied():
            yield Instance(where | ({"kafka": self.kafka, "topic": name} if log == "kafka" else {}) | settings)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[asyncpg.Connection]:
        connection = await asyncpg.connect(self.postgres)
        try:
            yield connection
        finally:
            await connection.close()

    @asynccontextmanager
    async def tidied(self) -> AsyncIterator[asyncpg.Connection]:
        """Leaves no table, and so no vacuuming or flushing, to the next measurement."""
        async with self.connected() as connection:
            yield connection
            for (schema,) in await connection.fetch("SELECT nspname FROM pg_namespace WHERE nspname ~ '^b[0-9a-f]+'"):
                await connection.execute(f'DROP SCHEMA IF EXISTS "{schema}" CASCADE')
            for (table,) in await connection.fetch("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
                await connection.execute(f'DROP TABLE IF EXISTS "{table}" CASCADE')
            await connection.execute("CHECKPOINT")


# Gets the contender's name, or the log's. Returns figures by name of work.
Measure = Callable[[Stage, str], Coroutine[Any, Any, dict[str, Figure]]]


def run(measure: Measure, stage: Stage, name: str) -> dict[str, Figure]:
    """Peers get the quicker event loop too."""
    return uvloop.run(measure(stage, name))


class Finished(NamedTuple):
    seconds: float
    megabytes: float


class Server(NamedTuple):
    http: Http
    pid: int
    store = "/api/v1/stores/default"

    async def status(self) -> Status:
        return msgspec.json.decode(await self.http.send("GET", f"{self.store}/status"), type=Status)


async def until_done(deployment: Server | Turnlog, *kinds: str) -> None:
    """Wait until no background work of these kinds is due; without kinds, of any."""
    while True:
        work = (await deployment.status()).work
        if not any(work[kind].due for kind in kinds or work):
            return
        await asyncio.sleep(0.2)


@dataclass(frozen=True)
class Instance:
    """One Turnlog's log and schema."""

    settings: dict[str, str]

    def open(self, **options: Any) -> AbstractAsyncContextManager[Turnlog]:
        return Turnlog.open(**self.settings | options)

    @asynccontextmanager
    async def running(self, *arguments: object) -> AsyncIterator[asyncio.subprocess.Process]:
        settings = {**self.settings, "api_key": _KEY}
        environment = os.environ | {f"TURNLOG_{name.upper()}": value for name, value in settings.items()}
        command = [sys.executable, "-m", "turnlog", *map(str, arguments)]
        process = await asyncio.create_subprocess_exec(
            *command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.terminate()
            await process.wait()

    @asynccontextmanager
    async def serve(self, *arguments: str) -> AsyncIterator[Server]:
        async with self.running("serve", "--port", "0", *arguments) as process:
            assert process.stdout
            (url,) = re.findall(r"http://[\d.:]+", (await process.stdout.readline()).decode())
            http = Http(url, _KEY)
            try:
                await http.send("GET", f"{Server.store}/sessions?includeAll=true")  # waits until the server is ready
                yield Server(http, process.pid)
            finally:
                http.close()

    async def command(self, *arguments: object) -> Finished:
        """Time a whole command, start-up included."""
        start, megabytes = time.perf_counter(), 0.0
        async with self.running(*arguments) as process:
            ended = asyncio.ensure_future(process.communicate())
            while not ended.done():
                megabytes = max(megabytes, peak_megabytes(process.pid))
                await asyncio.wait([ended], timeout=0.1)
            if process.returncode:
                raise RuntimeError(f"turnlog {arguments} ended with {process.returncode}")
        return Finished(time.perf_counter() - start, megabytes)


def peak_megabytes(pid: int) -> float:
    """The most memory that was ever resident, by Linux's own count; 0 once the process has ended."""
    try:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except OSError:
        return 0.0
    return int(found[1]) * 1024 / 1e6 if found else 0.0


@contextmanager
def set_up(folder: Path, seconds: float, scale: float) -> Iterator[Stage]:
    """All three servers flush to disk before they acknowledge."""
    with LocalPostgres(folder) as postgres, LocalKafka(folder) as kafka, _redis(folder) as redis:
        yield Stage(folder, postgres.dsn, kafka.address, redis, seconds, scale)


@contextmanager
def _redis(folder: Path) -> Iterator[str]:
    program, port = programs.from_conda("redis", "redis-server") / "bin/redis-server", free_port()
    options = f"--bind 127.0.0.1 --port {port} --appendonly yes --appendfsync always --dir".split()
    with subprocess.Popen([program, *options, folder, "--save", ""], stdout=subprocess.DEVNULL) as server:
        try:
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()
