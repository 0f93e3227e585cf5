"""Whether the server is up and ready. These need no key."""

from starlette.responses import Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.router import Route
from turnlog.api.routes.operations import REDIS_PREFIX
from turnlog.errors import Unavailable


def routes() -> list[Route]:
    return [
        Route("GET", "/health", _ready, None),
        Route("GET", f"{REDIS_PREFIX}/health/ready", _ready, None),
        Route("GET", f"{REDIS_PREFIX}/health/live", _live, None),
    ]


async def _live(exchange: Exchange) -> Response:
    return reply({"status": "healthy"})


async def _ready(exchange: Exchange) -> Response:
    if not exchange.turnlog.pipeline.ready.is_set():
        raise Unavailable("The projections are catching up with the log.")
    return await _live(exchange)
