"""How every Kafka client connects, and how its failures are told."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

from aiokafka import AIOKafkaConsumer
from aiokafka.errors import KafkaError

from turnlog.errors import Misconfigured, Unavailable
from turnlog.settings import Settings

_STOP_SECONDS = 1


def connection_options(settings: Settings) -> dict[str, Any]:
    return {
        "bootstrap_servers": settings.kafka,
        "client_id": "turnlog",
        "request_timeout_ms": 10_000,
        "security_protocol": settings.kafka_security_protocol,
        "ssl_context": tls_context(settings),
        "sasl_mechanism": settings.kafka_sasl_mechanism,
        "sasl_plain_username": settings.kafka_username,
        "sasl_plain_password": settings.kafka_password,
    }


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    if not settings.kafka_security_protocol.endswith("SSL"):
        return None
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file:
            context.load_cert_chain(settings.kafka_cert_file, settings.kafka_key_file)
    except OSError as error:
        raise Misconfigured(f"Cannot load Kafka's CA, certificate or key file ({error}).") from error
    return context


def check_options(settings: Settings) -> None:
    has_login = settings.kafka_username is not None and settings.kafka_password is not None
    if settings.kafka_security_protocol.startswith("SASL") != has_login:
        raise Misconfigured(
            "TURNLOG_KAFKA_USERNAME and TURNLOG_KAFKA_PASSWORD go together with a "
            "TURNLOG_KAFKA_SECURITY_PROTOCOL of SASL_SSL or SASL_PLAINTEXT."
        )


@contextmanager
def outages(settings: Settings) -> Iterator[None]:
    try:
        yield
    except (KafkaError, OSError) as error:
        raise Unavailable(
            f"Kafka at {settings.kafka} is unavailable ({type(error).__name__}). "
            "Check that it is running, and --kafka and the TLS and SASL settings."
        ) from error


@asynccontextmanager
async def started(settings: Settings, client: Any) -> AsyncIterator[Any]:
    """Run an aiokafka consumer or admin client for the length of a block."""
    try:
        with outages(settings):
            await client.start()
        yield client
    finally:
        await (_stop(client) if isinstance(client, AIOKafkaConsumer) else client.close())


async def _stop(client: AIOKafkaConsumer) -> None:
    """`stop` cancels the consumer's own tasks. One may swallow that and run on, or pass it on to the caller."""
    for close in (client.stop, client._client.close):
        closing = asyncio.create_task(close())
        closing.add_done_callback(lambda task: task.cancelled() or task.exception())
        try:
            await asyncio.wait([closing], timeout=_STOP_SECONDS)
        finally:
            closing.cancel()


def consumer(settings: Settings, **options: Any) -> AIOKafkaConsumer:
    """A consumer outside any group, which never guesses where to start."""
    return AIOKafkaConsumer(
        enable_auto_commit=False, auto_offset_reset="none", **connection_options(settings), **options
    )
