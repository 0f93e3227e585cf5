"""The list of stores."""

from starlette.responses import Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.router import About, Route
from turnlog.processors.vigil import Vigil
from turnlog.service.stores import list_stores
from turnlog.wire import codec
from turnlog.wire.stores import ListStores, Stores


def routes() -> list[Route]:
    about = About("list_stores", "List the stores.", ListStores, Stores)
    return [Route("GET", "/api/v1/stores", _list, "admin", (about,))]


async def _list(exchange: Exchange) -> Response:
    pipeline = exchange.turnlog.pipeline
    await pipeline.part(Vigil).readable()
    return reply(await list_stores(pipeline, codec.convert(exchange.query(), ListStores, strict=False)))
