"""The routes of the operations, under Turnlog's prefix and under Redis Agent Memory's."""

from collections import defaultdict
from functools import partial
from typing import Any

from starlette.responses import Response

from turnlog.api.exchange import Exchange, reply
from turnlog.api.router import About, Route
from turnlog.wire import codec
from turnlog.wire.interface import operations
from turnlog.wire.operation import Operation

STORE_PREFIX = "/api/v1/stores/{store}"
REDIS_PREFIX = "/iris/data/v1/agent-memory"
REDIS_TAG = "under Redis's prefix"
PREFIXES = (STORE_PREFIX, REDIS_PREFIX + "/stores/{store}")


def by_route() -> dict[tuple[str, str], list[Operation[..., Any]]]:
    grouped = defaultdict(list)
    for operation in operations():
        grouped[operation.method, operation.path.rstrip("/")].append(operation)
    return grouped


def routes() -> list[Route]:
    return [
        Route(
            method,
            prefix + path,
            partial(_run, choices),
            choices[0].access,
            tuple(_about(one, prefix) for one in choices),
        )
        for (method, path), choices in by_route().items()
        for prefix in PREFIXES
    ]


def _about(operation: Operation[..., Any], prefix: str) -> About:
    about = About(operation.name, operation.summary, operation.request, operation.reply, operation.status)
    return about if prefix == STORE_PREFIX else about._replace(name=f"iris_{about.name}", tag=REDIS_TAG)


async def _run(choices: list[Operation[..., Any]], exchange: Exchange) -> Response:
    has_body = choices[0].method not in ("GET", "DELETE")
    fields = await exchange.fields(has_body)
    operation = next(choice for choice in choices if choice.when is None or choice.when in fields)
    result = await exchange.turnlog.execute(operation, codec.convert(fields, operation.request, strict=has_body))
    return reply(result, 202 if fields.get("ack") == "log" else operation.status)
