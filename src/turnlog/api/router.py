"""Finds a request's route. It works on the raw path, since an ID may hold an escaped slash."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

import msgspec
from starlette.types import ASGIApp

from turnlog.api.exchange import Exchange
from turnlog.errors import Invalid, TurnlogError, Unavailable
from turnlog.wire.operation import Access

Endpoint = Callable[[Exchange], Awaitable[ASGIApp]]


class About(NamedTuple):
    """What /openapi.json and /metrics say of a route. `name` is unique in the API.

    The fields of `request` that the path does not name are the query of a GET or DELETE, and else the body.
    `body` puts them in the body whatever the method.
    A POST without `request` speaks a protocol of its own, errors included.
    `reply` is any type that msgspec can describe. `tag` defaults to the path's first fixed part.
    """

    name: str
    summary: str
    request: type[msgspec.Struct] | None = None
    reply: Any = Any
    status: int = 200
    media: str = "application/json"
    tag: str | None = None
    body: bool = False


class Route(NamedTuple):
    """`{store}` in the path picks the store. With `access` None, no key is needed.

    `about` has one entry for each shape of request that the route takes. `outage` is raised for `Unavailable`.
    """

    method: str
    path: str
    endpoint: Endpoint
    access: Access | None
    about: tuple[About, ...] = ()
    outage: type[TurnlogError] = Unavailable


class NoRoute(TurnlogError):
    """Not `NotFound`: clients take that for a session which is merely new."""

    status, slug, title = 404, "no-such-route", "No Such Route"


class WrongMethod(TurnlogError):
    status, slug, title = 405, "method-not-allowed", "Method Not Allowed"


@dataclass(slots=True)
class _Node:
    children: dict[bytes | None, "_Node"] = field(default_factory=dict)
    routes: dict[str, tuple[Route, dict[str, int]]] = field(default_factory=dict)


class Router:
    def __init__(self, routes: Iterable[Route]) -> None:
        self.routes = list(routes)
        self._root = _Node()
        for route in self.routes:
            node, variables = self._root, {}
            for index, segment in enumerate(route.path.split("/")):
                if segment.startswith("{"):
                    variables[segment[1:-1]] = index
                node = node.children.setdefault(None if segment.startswith("{") else segment.encode(), _Node())
            node.routes[route.method] = (route, variables)

    def find(self, method: str, raw_path: bytes) -> tuple[Route, dict[str, str]]:
        segments = raw_path.split(b"/")
        nodes = [self._root]
        for segment in segments:  # fixed segments come first, and so win over variables
            nodes = [child for node in nodes for key in (segment, None) if (child := node.children.get(key))]
        for node in nodes:
            if found := node.routes.get("GET" if method == "HEAD" else method):
                return found[0], {name: _unescape(name, segments[index]) for name, index in found[1].items()}
        if allowed := sorted({other for node in nodes for other in node.routes}):
            raise WrongMethod(f"This path takes {', '.join(allowed)}.", allow=allowed)
        raise NoRoute("There is no such route. /openapi.json lists them.")


def _unescape(name: str, segment: bytes) -> str:
    try:
        return unquote_to_bytes(segment).decode()
    except UnicodeDecodeError:
        raise Invalid(f"`{name}` is not UTF-8.") from None
