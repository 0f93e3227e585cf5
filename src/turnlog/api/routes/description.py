"""The API's description of itself. It holds no data, and so needs no key."""

import functools
from typing import Any

from starlette.responses import Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.openapi import describe
from turnlog.api.router import About, Route
from turnlog.api.routes import all_routes


def routes() -> list[Route]:
    about = About("openapi", "Describe the API, in OpenAPI 3.1.", reply=dict[str, Any])
    return [Route("GET", "/openapi.json", _description, None, (about,))]


@functools.cache
def _described() -> dict[str, Any]:
    return describe(all_routes())


async def _description(exchange: Exchange) -> Response:
    return reply(_described())
