"""The ASGI application."""

import functools

from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from turnlog.api.auth import Gate
from turnlog.api.exchange import Exchange, problem
from turnlog.api.router import Router, WrongMethod
from turnlog.discovery import modules_in
from turnlog.errors import TurnlogError
from turnlog.service.turnlog import Turnlog


class App:
    def __init__(self, turnlog: Turnlog, admin_key: str) -> None:
        self.router = Router(route for module in modules_in("turnlog.api.routes") for route in module.routes())
        self._turnlog = turnlog
        self._store = functools.lru_cache(maxsize=1024)(turnlog.store)
        self._gate = Gate(turnlog.pipeline, admin_key)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(scope, receive)
        except TurnlogError as error:
            response = refusal = problem(error)
            if isinstance(error, WrongMethod):
                refusal.headers["allow"] = ", ".join(error.extra["allow"])
        except ClientDisconnect:
            return
        await response(scope, receive, send)

    async def _respond(self, scope: Scope, receive: Receive) -> ASGIApp:
        route, params = self.router.find(scope["method"], scope["raw_path"])
        store_id = params.pop("store", None)
        if route.access:
            await self._gate.check(scope, store_id, route.access)
        turnlog = self._turnlog if store_id is None else self._store(store_id)
        return await route.endpoint(Exchange(turnlog, params, scope, receive))
