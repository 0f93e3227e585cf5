"""What the commands that run one operation have in common."""

from collections.abc import Awaitable, Callable
from typing import IO, TYPE_CHECKING, Any

from turnlog.cli.options import Command, server_options, store_option

if TYPE_CHECKING:
    from turnlog.service.turnlog import Turnlog
    from turnlog.wire.base import Request
    from turnlog.wire.operation import Operation


def in_store(command: Command) -> Command:
    return store_option(server_options(command))


def show(ask: Callable[["Turnlog"], Awaitable[object]], options: dict[str, Any]) -> None:
    """Connect with the values of `in_store`, and print the answer as JSON."""
    from turnlog.cli.running import connect, print_json, run

    async def main() -> None:
        async with connect(**options) as turnlog:
            if (answer := await ask(turnlog)) is not None:
                print_json(answer)

    run(main())


def send(operation: "Operation[..., Any]", fields: dict[str, Any], options: dict[str, Any]) -> None:
    """`fields` are named as in the HTTP API, and checked before connecting."""
    from turnlog.wire import codec

    request: Request = codec.checked(fields, operation.request)
    show(lambda turnlog: turnlog.execute(operation, request), options)


def read_fields(file: IO[bytes] | None, given: dict[str, Any]) -> dict[str, Any]:
    """The JSON object in `file`, with those of `given` that are set on top."""
    from turnlog import limits
    from turnlog.wire import codec

    fields: dict[str, Any] = codec.loads(file.read(limits.REQUEST_BYTES + 1), dict[str, Any]) if file else {}
    return fields | {name: value for name, value in given.items() if value not in (None, (), [])}
