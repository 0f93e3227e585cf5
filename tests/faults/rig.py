"""A deployment that may be broken: servers of its own, proxies before them, and real Turnlog processes."""

import asyncio
import re
import signal
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path

import psutil

from tests.deployment import Deployment, eventually
from tests.faults.proxy import Proxy
from turnlog.local.kafka import LocalKafka, free_port
from turnlog.local.postgres import LocalPostgres

PATIENCE_SECONDS = 180
_REPOSITORY = Path(__file__).parents[2]


class Server:
    """An embedded server. Turnlog's processes reach it through `proxy`."""

    def __init__(self, local, proxy=None):
        self.local, self.proxy = local, proxy

    async def start(self):
        await asyncio.to_thread(self.local.start)

    async def stop(self):
        await asyncio.to_thread(self.local.stop)

    def kill(self):
        send_to_family(self.local.pid, signal.SIGKILL)

    @contextmanager
    def paused(self):
        send_to_family(self.local.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            send_to_family(self.local.pid, signal.SIGCONT)

    @asynccontextmanager
    async def killed(self):
        self.kill()
        try:
            yield
        finally:
            await self.start()


def tracebacks(output):
    """Python's own, and those in the JSON log."""
    return re.findall(r'^Traceback.*(?:\n .*)*\n?.*|^.*"frames".*', output, re.MULTILINE)


def send_to_family(pid, number):
    """Postgres's children each have a process group of their own. The parent stands still while they are listed."""
    parent = psutil.Process(pid)
    parent.suspend()
    for process in [*parent.children(recursive=True), parent]:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@asynccontextmanager
async def own_postgres(folder):
    local = LocalPostgres(folder)
    socket = f"{local.socket_folder}/.s.PGSQL.{local.settings['port']}"
    async with Proxy(lambda loop, protocol: loop.create_unix_connection(protocol, socket)) as proxy:
        server = Server(local, proxy)
        server.address = f"postgresql://postgres@127.0.0.1:{proxy.port}/postgres?sslmode=disable"
        await server.start()
        try:
            yield server
        finally:
            await server.stop()


@asynccontextmanager
async def own_kafka(folder):
    local = LocalKafka(folder)
    async with Proxy(lambda loop, protocol: loop.create_connection(protocol, *local.address.split(":"))) as proxy:
        server = Server(local, proxy)
        server.address = f"127.0.0.1:{proxy.port}"
        local.settings["advertised.listeners"] = f"PLAINTEXT://{server.address}"
        await server.start()
        try:
            yield server
        finally:
            await server.stop()


class Node:
    """One `turnlog serve` or `turnlog worker`, which keeps its port and its output file across restarts."""

    def __init__(self, rig, name, arguments, options):
        self.name, self.url, self.process = name, None, None
        self.output = rig.folder / f"{name}.log"
        if arguments[0] == "serve":
            port = free_port()
            self.url, arguments = f"http://127.0.0.1:{port}", [*arguments, "--port", str(port)]
        self._command = [*rig.command, *arguments]
        self._environment = rig.deployment.environment(**options)
        self._problems = rig.problems
        self._began_at = 0

    @property
    def said(self):
        """The output since the last start."""
        return self.output.read_bytes()[self._began_at :].decode(errors="replace")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def spawn(self):
        with self.output.open("ab") as output:
            self._began_at = output.tell()
            self.process = subprocess.Popen(
                self._command, env=self._environment, cwd=_REPOSITORY, stdout=output, stderr=subprocess.STDOUT
            )

    async def start(self):
        """A process that cannot reach its servers exits, and is started again as a service manager would."""
        self.spawn()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while "Turnlog is " not in self.said:
                if not self.running:
                    assert not tracebacks(self.said), self.said
                    await asyncio.sleep(0.5)
                    self.spawn()
                await asyncio.sleep(0.05)
        return self

    async def exit_code(self):
        async def ended():
            return not self.running

        await eventually(ended, PATIENCE_SECONDS)
        process, self.process = self.process, None
        return process.returncode

    async def stop(self):
        self.check_alive()
        self.process.terminate()
        if code := await self.exit_code():
            self._problems.append(f"{self.name} answered SIGTERM with exit code {code}: see {self.output}")

    def kill(self):
        self.check_alive()
        self.process.kill()
        self.process.wait()
        self.process = None

    @contextmanager
    def paused(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)

    def check_alive(self):
        if self.process and not self.running:
            self._problems.append(f"{self.name} ended by itself with code {self.process.returncode}: see {self.output}")


class Rig:
    """The processes of one deployment. `problems` lists those that ended when they should not have, or badly."""

    def __init__(self, deployment, folder, command=(sys.executable, "-m", "turnlog")):
        self.deployment, self.folder, self.command = deployment, folder, command
        self.nodes, self.problems = [], []

    def node(self, name, *arguments, **options):
        self.nodes.append(Node(self, name, arguments, options))
        return self.nodes[-1]

    async def start(self, name, *arguments, **options):
        return await self.node(name, *arguments, **options).start()

    @property
    def urls(self):
        return [node.url for node in self.nodes if node.url]

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for node in self.nodes:
            if node.process:
                node.kill()


@asynccontextmanager
async def own_servers(log_kind, folder):
    """Yields a Postgres, a Kafka or None, and a deployment on them."""
    async with AsyncExitStack() as exits:
        postgres = await exits.enter_async_context(own_postgres(folder))
        kafka = await exits.enter_async_context(own_kafka(folder)) if log_kind == "kafka" else None
        yield postgres, kafka, Deployment(postgres.address, kafka and kafka.address, folder)
