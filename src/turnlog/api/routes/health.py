"""Whether the process is up and ready, which anyone may ask, and its metrics. A worker serves these too."""

from typing import Literal

from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from starlette.responses import Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.metrics import scrape
from turnlog.api.router import About, Route
from turnlog.api.routes.operations import REDIS_PREFIX, REDIS_TAG
from turnlog.errors import Unavailable
from turnlog.service.monitor import Monitor
from turnlog.wire.base import Reply


class Healthy(Reply):
    status: Literal["healthy"]


_READY = About("ready", "Check that the projections keep up with the log.", reply=Healthy)
_LIVE = About("live", "Check that the process answers.", reply=Healthy)
_METRICS = About("metrics", "Read the metrics, in Prometheus's text format.", reply=str, media="text/plain")


def routes() -> list[Route]:
    return [
        Route("GET", "/health", _ready, None, (_READY,)),
        Route("GET", "/health/live", _live, None, (_LIVE,)),
        Route(
            "GET", f"{REDIS_PREFIX}/health/ready", _ready, None, (_READY._replace(name="iris_ready", tag=REDIS_TAG),)
        ),
        Route("GET", f"{REDIS_PREFIX}/health/live", _live, None, (_LIVE._replace(name="iris_live", tag=REDIS_TAG),)),
        Route("GET", "/metrics", _metrics, "read", (_METRICS,)),
    ]


async def _live(exchange: Exchange) -> Response:
    return reply(Healthy("healthy"))


async def _ready(exchange: Exchange) -> Response:
    if fault := exchange.turnlog.pipeline.part(Monitor).fault():
        raise Unavailable(fault)
    return await _live(exchange)


async def _metrics(exchange: Exchange) -> Response:
    return Response(await scrape(exchange.turnlog), media_type=CONTENT_TYPE_PLAIN_0_0_4)
