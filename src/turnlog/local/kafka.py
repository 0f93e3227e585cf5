"""An embedded Apache Kafka (KRaft) on loopback that flushes to disk before it acknowledges."""

import itertools
import json
import random
import re
import secrets
import signal
import socket
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

from turnlog.errors import Unavailable
from turnlog.local import account, programs
from turnlog.local.server import LocalServer

HOST = "127.0.0.1"

SETTINGS = {
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,SSL:SSL,SASL_SSL:SASL_SSL",
    "log.flush.interval.messages": "1",
    "log.retention.ms": "-1",
    "auto.create.topics.enable": "false",
    # Erased text leaves the disk when the cleaner has run and the old segments are deleted.
    "log.cleaner.enable": "true",
    "log.cleaner.backoff.ms": "1000",
    "log.cleaner.dedupe.buffer.size": str(32 * 2**20),
    "log.segment.delete.delay.ms": "1000",
    # Small, and quick to start. A restarted broker must wait for its old session to run out.
    "offsets.topic.num.partitions": "1",
    "transaction.state.log.num.partitions": "1",
    "group.initial.rebalance.delay.ms": "0",
    "group.min.session.timeout.ms": "1000",
    "broker.heartbeat.interval.ms": "250",
    "broker.session.timeout.ms": "2500",
}

_JAVA_OPTIONS = (
    "-Xms64m",
    "-Xmx512m",
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSX",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",  # says when the server is ready
)

# Below the ports that the kernel hands to outgoing connections, so that ours stays free across a restart.
_PORTS = range(20000, 32000)


class LocalKafka(LocalServer):
    """`with LocalKafka(data_dir) as kafka:` gives a broker at `kafka.address`.

    `settings` are broker properties, and `listeners` are opened beside the plain one, as in `SSL://127.0.0.1:9093`.
    """

    name = "Kafka"
    _program = "java"
    _stop_signal = signal.SIGTERM
    _failure_line = re.compile(r"(?:Exception|Error): (.+)")

    def __init__(
        self, data_dir: Path, settings: Mapping[str, str] | None = None, listeners: Sequence[str] = ()
    ) -> None:
        super().__init__(data_dir)
        self.settings = {**SETTINGS, **(settings or {})}
        self._listeners = listeners
        self._port_file = self.folder / "port"
        self._cluster_id = secrets.token_hex(11)  # 22 characters of base64; used only if the folder is new
        self._node_id = 1
        self._controller_ports: list[int] = []  # of all nodes, in a cluster

    @classmethod
    @contextmanager
    def cluster(cls, data_dir: Path, size: int = 3) -> Iterator[list[Self]]:
        """Run brokers that replicate to each other. Each can be stopped and started while a majority runs."""
        brokers = [cls(data_dir / f"broker-{number}") for number in range(1, size + 1)]
        controller_ports = [free_port() for _ in brokers]
        with ExitStack() as stack:
            for node_id, broker in enumerate(brokers, start=1):
                broker._node_id, broker._controller_ports = node_id, controller_ports
                broker._cluster_id = brokers[0]._cluster_id
                # The last to stop would wait in vain for a quorum to take over its partitions.
                broker.settings["controlled.shutdown.enable"] = "false"
                stack.callback(broker.stop)
            with ThreadPoolExecutor(size) as pool:  # none is ready before a majority is up
                list(pool.map(cls.start, brokers))
            yield brokers

    @property
    def address(self) -> str:
        """`host:port`, known from the first start. It changes only if a start finds the port taken."""
        return f"{HOST}:{self._port_file.read_text()}"

    def _prepare(self) -> list[str | Path]:
        java: list[str | Path] = [programs.java(), *_JAVA_OPTIONS, "-cp", programs.kafka_jars() / "*"]
        self._choose_port()
        self.data.mkdir(mode=0o700, exist_ok=True)
        properties = self.data / "server.properties"
        properties.unlink(missing_ok=True)
        with properties.open("x") as file:
            # A JSON string's escapes are also those of a properties file.
            file.writelines(f"{key}={json.dumps(value)[1:-1]}\n" for key, value in self._properties().items())
        properties.chmod(0o644)  # for the server's account, whatever our umask; the folder keeps others out
        account.hand_over(self.data)
        config = f"{account.working_folder()}/{properties.name}"
        if not (self.data / "log/meta.properties").exists():
            self._run([*java, "kafka.tools.StorageTool", "format", "-t", self._cluster_id, "-c", config], self.data)
        return [*java, f"-Dturnlog.folder={self._mark}", "kafka.Kafka", config]

    def _is_ready(self) -> bool:
        return "Kafka Server started" in self._read_log()

    def _choose_port(self) -> None:
        with suppress(FileNotFoundError, ValueError):
            if _is_free(int(self._port_file.read_text())):
                return
        self._port_file.write_text(str(free_port()))

    def _properties(self) -> dict[str, str]:
        controllers = self._controller_ports or [free_port()]
        listeners = ",".join([f"PLAINTEXT://{self.address}", *self._listeners])
        copies, majority = str(len(controllers)), str(len(controllers) // 2 + 1)
        return {
            "node.id": str(self._node_id),
            "log.dirs": f"{account.working_folder()}/log",
            "listeners": f"{listeners},CONTROLLER://{HOST}:{controllers[self._node_id - 1]}",
            "advertised.listeners": listeners,
            "controller.quorum.voters": ",".join(f"{n}@{HOST}:{port}" for n, port in enumerate(controllers, start=1)),
            "default.replication.factor": copies,
            "offsets.topic.replication.factor": copies,
            "transaction.state.log.replication.factor": copies,
            "min.insync.replicas": majority,
            "transaction.state.log.min.isr": majority,
            **self.settings,
        }


# Each port comes up once a round, so brokers that start together never choose the same.
_candidates = itertools.cycle(random.SystemRandom().sample(_PORTS, len(_PORTS)))


def free_port() -> int:
    for port in itertools.islice(_candidates, len(_PORTS)):
        if _is_free(port):
            return port
    raise Unavailable(f"Cannot listen on {HOST}: check that the loopback interface is up")


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True
