"""The ASGI application."""

import functools
import logging
from collections.abc import Iterable
from time import perf_counter

from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from turnlog.api.admission import Admission
from turnlog.api.auth import Gate
from turnlog.api.exchange import Exchange, problem
from turnlog.api.metrics import Requests
from turnlog.api.router import Route, Router, WrongMethod
from turnlog.api.routes import all_routes
from turnlog.errors import TurnlogError, Unavailable
from turnlog.service.monitor import Monitor
from turnlog.service.turnlog import Turnlog

logger = logging.getLogger(__name__)


class App:
    def __init__(self, turnlog: Turnlog, admin_key: str, routes: Iterable[Route] | None = None) -> None:
        self.router = Router(all_routes() if routes is None else routes)
        self._turnlog = turnlog
        self._store = functools.lru_cache(maxsize=1024)(turnlog.store)
        self._gate = Gate(turnlog.pipeline, admin_key)
        self._admission = Admission()
        self._requests = turnlog.pipeline.part(Requests)
        turnlog.pipeline.part(Monitor).start()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, operation, route = perf_counter(), "unknown", None
        try:
            route, params = self.router.find(scope["method"], scope["raw_path"])
            operation = route.about[0].name if route.about else route.path
            response = await self._respond(route, params, scope, receive)
        except Unavailable as error:
            response = problem(route.outage(error.detail, **error.extra) if route else error)
        except TurnlogError as error:
            response = refusal = problem(error)
            if isinstance(error, WrongMethod):
                refusal.headers["allow"] = ", ".join(error.extra["allow"])
        except ClientDisconnect:
            return
        except Exception:
            logger.exception("A request failed.", extra={"operation": operation})
            response = problem(TurnlogError("This is a fault in Turnlog. The server's log has the traceback."))
        if isinstance(response, Response):
            self._requests.record(operation, response.status_code, perf_counter() - began)
        else:
            send = functools.partial(self._record_on_start, operation, began, send)
        await response(scope, receive, send)

    async def _respond(self, route: Route, params: dict[str, str], scope: Scope, receive: Receive) -> ASGIApp:
        store_id = params.pop("store", None)
        grant = await self._gate.check(scope, store_id, route.access) if route.access else None
        turnlog = self._turnlog if store_id is None else self._store(store_id)
        weight = self._admission.enter(scope) if route.access else 0  # health checks always get an answer

        def weigh(body: bytes) -> None:
            nonlocal weight
            weight += self._admission.parse(body)

        try:
            return await route.endpoint(Exchange(turnlog, params, scope, receive, weigh, grant))
        finally:
            self._admission.leave(weight)

    async def _record_on_start(self, operation: str, began: float, send: Send, message: Message) -> None:
        """For an endpoint that answers with an application of its own, whose status is only known as it sends."""
        if message["type"] == "http.response.start":
            self._requests.record(operation, message["status"], perf_counter() - began)
        await send(message)
