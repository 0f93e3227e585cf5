"""The Model Context Protocol. Any of the store's keys may connect; the tools check for write access."""

import asyncio
import importlib

from starlette.responses import Response

from turnlog.api.dialect.endpoint import OLDER_PREFIX, OLDER_TAG
from turnlog.api.exchange import Exchange
from turnlog.api.router import About, Route
from turnlog.api.routes.operations import PREFIXES, REDIS_TAG
from turnlog.wire import codec
from turnlog.wire.base import Id, Request

_ABOUT = About("mcp", "Send one MCP message to the memory tools. `?ownerId=` holds them to one owner.")


class _OneOwner(Request):
    owner_id: Id


def routes() -> list[Route]:
    abouts = (_ABOUT, _ABOUT._replace(name="iris_mcp", tag=REDIS_TAG), _ABOUT._replace(name="v1_mcp", tag=OLDER_TAG))
    return [
        Route("POST", f"{prefix}/mcp", _answer, "read", (about,))
        for prefix, about in zip((*PREFIXES, OLDER_PREFIX), abouts, strict=True)
    ]


async def _answer(exchange: Exchange) -> Response:
    # An empty or misspelt `ownerId` must not open the whole store.
    owner_id = codec.convert(exchange.query(), _OneOwner).owner_id if exchange.scope["query_string"] else None
    # Loading the SDK takes most of a second, which neither start-up nor other requests should wait for.
    server = await asyncio.to_thread(importlib.import_module, "turnlog.api.mcp.server")
    response: Response = await server.answer(exchange, owner_id)
    return response
