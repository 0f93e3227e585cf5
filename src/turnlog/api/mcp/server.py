"""Answers one message of stateless Streamable HTTP, with the official SDK."""

import functools
import logging
from importlib.metadata import version
from typing import Any

import msgspec
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Message

from turnlog.api.exchange import Exchange
from turnlog.api.mcp.tools import TOOLS, call_tool, explain, input_schema
from turnlog.errors import TurnlogError
from turnlog.wire import codec

_VERSION = version("turnlog")

# Its lower levels log each request, with text.
logging.getLogger("mcp").setLevel(logging.ERROR)


async def answer(exchange: Exchange, owner_id: str | None) -> Response:
    """The server lives for this request, and so knows no other store or key."""
    waiting: list[Message] = [{"type": "http.request", "body": codec.scrub_json(await exchange.body())}]
    sent: list[Message] = []

    async def receive() -> Message:
        return waiting.pop() if waiting else await exchange.receive()

    async def send(message: Message) -> None:
        sent.append(message)

    manager = StreamableHTTPSessionManager(_server(exchange, owner_id), json_response=True, stateless=True)
    async with manager.run():
        await manager.handle_request(exchange.scope, receive, send)
    if not sent:
        raise ClientDisconnect
    response = Response(b"".join(message.get("body", b"") for message in sent), sent[0]["status"])
    response.raw_headers = list(sent[0]["headers"])
    return response


def _server(exchange: Exchange, owner_id: str | None) -> Server[Any]:
    may_write = exchange.grant is None or exchange.grant.access != "read"

    async def on_list(context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_listing(may_write, "ownerId" if owner_id else None))

    async def on_call(context: ServerRequestContext[Any], params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            reply = await call_tool(exchange.turnlog, params.name, params.arguments or {}, may_write, owner_id)
        except TurnlogError as error:
            return types.CallToolResult(content=[types.TextContent(text=explain(error))], is_error=True)
        text = msgspec.json.encode(reply).decode()
        return types.CallToolResult(content=[types.TextContent(text=text)], structured_content=reply)

    return Server("turnlog", version=_VERSION, on_list_tools=on_list, on_call_tool=on_call)


@functools.cache
def _listing(may_write: bool, hidden: str | None) -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=input_schema(tool, hidden),
            annotations=types.ToolAnnotations(read_only_hint=not tool.writes, open_world_hint=False),
        )
        for name, tool in TOOLS.items()
        if may_write or not tool.writes
    ]
