"""Serves one route of the older dialect."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, get_type_hints

from starlette.responses import Response

from turnlog.api.dialect.spellings import NamespaceRef, respelt
from turnlog.api.dialect.translation import renamed, translation
from turnlog.api.exchange import Exchange, reply
from turnlog.api.router import About, Route
from turnlog.errors import Conflict, DependencyFailed, Invalid, NotFound
from turnlog.service.turnlog import Turnlog
from turnlog.wire import codec
from turnlog.wire.operation import Operation

OLDER_PREFIX = "/v1/stores/{store}"
OLDER_TAG = "Redis's /v1/stores dialect"

Run = Callable[[Turnlog, Any], Awaitable[Any]]


def older_route(operation: Operation[..., Any], route: str | None = None, run: Run | None = None) -> Route:
    """`route` defaults to the operation's. `run` takes its place: its signature and docstring describe the route."""
    method, path = route.split() if route else (operation.method, operation.path)
    name, summary = (run.__name__, inspect.getdoc(run) or "") if run else (operation.name, operation.summary)
    types: dict[str, Any] = get_type_hints(run) if run else {"request": operation.request, "return": operation.reply}
    asked, answered, names = translation(types["request"]), translation(types["return"]), renamed(types["request"])
    has_body = operation.method not in ("GET", "DELETE")

    async def endpoint(exchange: Exchange) -> Response:
        turnlog = exchange.turnlog
        given = asked.read(codec.convert(await exchange.fields(has_body), asked.kind, strict=has_body))
        try:
            answer = answered.write(await (run(turnlog, given) if run else turnlog.execute(operation, given)))
            await _name_namespaces(turnlog, answer)
        except (Invalid, Conflict) as error:
            raise type(error)(respelt(error.detail, names), title=error.title, **error.extra) from None
        return reply(answer, operation.status)

    about = About(f"v1_{name}", summary, asked.kind, answered.kind, operation.status, tag=OLDER_TAG, body=has_body)
    # To the SDK, 503 is an ingestion hook's. It would also retry it, and so double a turn that has no key.
    return Route(method, OLDER_PREFIX + path, endpoint, operation.access, (about,), DependencyFailed)


async def _name_namespaces(turnlog: Turnlog, answer: object) -> None:
    by_id: dict[str, list[NamespaceRef]] = {}
    for holder in getattr(answer, "items", [answer]):
        if isinstance(ref := getattr(holder, "namespace_id", None), NamespaceRef):
            by_id.setdefault(ref.namespace_id, []).append(ref)
    for namespace_id, refs in by_id.items():
        try:
            found = (await turnlog.get_namespace(namespace_id)).namespace
        except NotFound:  # a session can outlive its namespace
            continue
        for ref in refs:
            ref.name, ref.path = found.name, found.path
