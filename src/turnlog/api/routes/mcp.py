"""The Model Context Protocol. Any of the store's keys may connect; the tools check for write access."""

import asyncio
import importlib

from starlette.responses import Response

from turnlog.api.exchange import Exchange
from turnlog.api.router import About, Route
from turnlog.api.routes.operations import PREFIXES, REDIS_TAG

_ABOUT = About("mcp", "Use the memory tools: one JSON-RPC message of MCP's Streamable HTTP.")


def routes() -> list[Route]:
    abouts = (_ABOUT, _ABOUT._replace(name="iris_mcp", tag=REDIS_TAG))
    return [
        Route("POST", f"{prefix}/mcp", _answer, "read", (about,))
        for prefix, about in zip(PREFIXES, abouts, strict=True)
    ]


async def _answer(exchange: Exchange) -> Response:
    # Loading the SDK takes most of a second, which neither start-up nor other requests should wait for.
    server = await asyncio.to_thread(importlib.import_module, "turnlog.api.mcp.server")
    response: Response = await server.answer(exchange)
    return response
