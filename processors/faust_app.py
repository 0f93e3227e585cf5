"""The Faust app, which shares the partitions among the workers.

Faust hands an agent one record at a time, far more slowly than the consumer beneath it reads. So the group
subscribes to an empty topic with as many partitions as the log, and each worker reads, in batches, the log partitions
whose numbers it is given. No rebalance ever waits for a fold.

Faust runs in a thread that can be left behind: it swallows cancellation, and while it starts, or while Kafka is away,
it may take minutes to stop.
"""

import asyncio
import threading
from collections.abc import AsyncIterable, Callable, Set
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import faust
from faust.types import TP, AppT
from faust.types.auth import CredentialsT
from mode.threads import WorkerThread

from turnlog.errors import Unavailable
from turnlog.log.kafka.client import tls_context
from turnlog.log.kafka.topic import ensure_topic
from turnlog.settings import Settings

# Past this, the group learns of a worker's leaving only from its silence.
_LEAVE_SECONDS = 3
_JOIN_SECONDS = 30
_CANCELLATIONS = 20

Assign = Callable[[frozenset[int]], None]


async def stay_in_group(settings: Settings, partitions: int, assign: Assign) -> None:
    """Tell `assign` of each new share, until cancelled. Raises Unavailable if Faust stops."""
    topic = f"{settings.topic}.assignments"
    await ensure_topic(settings, topic, partitions, {"cleanup.policy": "delete"})
    loop, leave, ended = asyncio.get_running_loop(), Future[None](), Future[BaseException | None]()
    ended.set_running_or_notify_cancel()

    def tell(share: frozenset[int]) -> None:
        if not leave.done():
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(assign, share)

    def run() -> None:
        try:
            asyncio.run(_run_app(settings, topic, tell, leave, ended))
        except BaseException as error:  # noqa: BLE001 - handed to the worker
            if not ended.done():
                ended.set_result(error)

    leave.set_running_or_notify_cancel()
    threading.Thread(target=run, name="faust", daemon=True).start()
    ending = asyncio.wrap_future(ended)
    try:
        raise Unavailable(f"The Faust app has stopped ({await asyncio.shield(ending)!r}).")
    finally:
        leave.set_result(None)
        await asyncio.wait([ending], timeout=_LEAVE_SECONDS)
        ending.cancel()


async def _run_app(
    settings: Settings, topic: str, assign: Assign, leave: Future[None], ended: Future[BaseException | None]
) -> None:
    app, joined = _app(settings), asyncio.Event()

    @app.agent(app.topic(topic))
    async def subscribe(records: AsyncIterable[bytes]) -> None:
        async for _ in records:
            pass

    @app.on_partitions_assigned.connect  # type: ignore[arg-type]
    async def reassign(sender: AppT, assigned: Set[TP], **details: Any) -> None:
        joined.set()
        assign(frozenset(tp.partition for tp in assigned if tp.topic == topic))

    async def serve() -> None:
        await app.start()
        await app.wait_until_stopped()

    serving, joining = asyncio.create_task(serve()), asyncio.create_task(joined.wait())
    # Stopped before it has joined, Faust leaves its consumer running, or waits a minute for it.
    await asyncio.wait([serving, joining], timeout=_JOIN_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    if joined.is_set():
        await asyncio.wait([serving, asyncio.wrap_future(leave)], return_when=asyncio.FIRST_COMPLETED)
    cause = (serving.done() and serving.exception()) or app.crash_reason
    await asyncio.wait([asyncio.create_task(app.stop())], timeout=_LEAVE_SECONDS)
    ended.set_result(cause)


class _Daemon(WorkerThread):
    """Faust's own thread would keep the process from exiting."""

    def start(self) -> None:
        self.daemon = True
        super().start()

    def run(self) -> None:
        self.service._close_thread_loop_on_stop = False
        with suppress(Exception, asyncio.CancelledError):  # the app keeps it as its `crash_reason`
            super().run()
        # Faust cancels the consumer's tasks at most once, which aiokafka may swallow. They must end before their loop.
        loop = self.service.thread_loop
        for _ in range(_CANCELLATIONS):
            if tasks := asyncio.all_tasks(loop):
                for task in tasks:
                    task.cancel()
                loop.run_until_complete(asyncio.wait(tasks, timeout=0.05))
        loop.close()


def _app(settings: Settings) -> faust.App:
    app = faust.App(
        f"{settings.topic}.{settings.schema}",
        loop=asyncio.get_running_loop(),
        broker=[f"kafka://{address.strip()}" for address in (settings.kafka or "").split(",")],
        broker_credentials=_credentials(settings),
        # The shortest that brokers allow by default.
        broker_session_timeout=6,
        broker_heartbeat_interval=1,
        broker_request_timeout=15,
        key_serializer="raw",
        value_serializer="raw",
        stream_wait_empty=False,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )
    thread = app.consumer._thread  # type: ignore[attr-defined]
    thread.Worker = _Daemon
    thread.on_crash = lambda *message: None  # it prints a traceback for an outage
    return app


def _credentials(settings: Settings) -> CredentialsT | None:
    context = tls_context(settings)
    if settings.kafka_security_protocol.startswith("SASL"):
        return faust.SASLCredentials(
            username=settings.kafka_username,
            password=settings.kafka_password,
            mechanism=settings.kafka_sasl_mechanism,
            ssl_context=context,
        )
    return faust.SSLCredentials(context) if context else None
