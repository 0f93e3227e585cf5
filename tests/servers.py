"""Real servers for the tests: those the environment names, else containers, else the embedded ones. Never a skip."""

import os
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

POSTGRES_IMAGE = "pgvector/pgvector:pg18"


@cache
def docker_answers():
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@pytest.fixture(scope="session")
def postgres_server():
    """A superuser's DSN for a Postgres that has pgvector."""
    if dsn := os.environ.get("TURNLOG_TEST_POSTGRES"):
        yield dsn
    elif docker_answers():
        from testcontainers.community.postgres import PostgresContainer

        with PostgresContainer(POSTGRES_IMAGE, driver=None).with_command("-c max_connections=500") as container:
            yield container.get_connection_url()
    else:
        from turnlog.local.postgres import LocalPostgres

        with tempfile.TemporaryDirectory() as folder, LocalPostgres(Path(folder), {"max_connections": "500"}) as server:
            yield server.dsn


@pytest.fixture(scope="session")
def kafka_server():
    """The `host:port` of a Kafka broker."""
    if address := os.environ.get("TURNLOG_TEST_KAFKA"):
        yield address
    elif docker_answers():
        from testcontainers.community.kafka import KafkaContainer

        container = KafkaContainer().with_kraft()  # its default image is the one that its start script is made for
        container.with_env("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false")
        container.with_env("KAFKA_LOG_CLEANER_BACKOFF_MS", "1000")
        container.with_env("KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS", "1000")
        with container:
            yield container.get_bootstrap_server()
    else:
        from turnlog.local.kafka import LocalKafka

        with tempfile.TemporaryDirectory() as folder, LocalKafka(Path(folder)) as server:
            yield server.address
