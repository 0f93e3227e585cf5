from typing import IO, Any

import click

from turnlog.cli.calling import in_store, read_fields, send, show
from turnlog.cli.options import Command

_GROUP_KEYS = {"owner": "ownerId", "session": "sessionId", "namespace": "namespaceId", "memory_type": "memoryType"}


@click.group("view")
def command() -> None:
    """Define summary views, and read their briefings."""


def _group_options(command: Command) -> Command:
    for name, key in reversed(_GROUP_KEYS.items()):
        command = click.option(f"--{name.replace('_', '-')}", metavar="ID", help=f"The group's {key}.")(command)
    return in_store(command)


def _take_scope(options: dict[str, Any]) -> dict[str, Any]:
    return read_fields(None, {key: options.pop(name) for name, key in _GROUP_KEYS.items()})


@command.command()
@click.argument("name")
@click.option("--file", type=click.File("rb"), help="More of the definition, as JSON.")
@in_store
def create(name: str, file: IO[bytes] | None, **options: Any) -> None:
    """Define a view. Unless --file says otherwise, it keeps a text briefing for each owner up to date."""
    from turnlog.wire.views import ViewOperations

    usual = {"groupBy": ["ownerId"], "output": {"format": "TEXT"}, "refreshPolicy": {"mode": "CONTINUOUS"}}
    send(ViewOperations.create_view, usual | read_fields(file, {"name": name}), options)


@command.command()
@click.argument("view_id")
@click.option("--file", type=click.File("rb"), help="The fields to change, as JSON.")
@click.option("--state", type=click.Choice(["ACTIVE", "DISABLED"], case_sensitive=False))
@in_store
def update(view_id: str, file: IO[bytes] | None, state: str | None, **options: Any) -> None:
    """Change a view."""
    from turnlog.wire.views import ViewOperations

    send(ViewOperations.update_view, read_fields(file, {"viewId": view_id, "state": state}), options)


@command.command("list")
@in_store
def list_all(**options: Any) -> None:
    """List a store's views."""
    from turnlog.service.turnlog import Turnlog

    async def every(turnlog: Turnlog) -> object:
        return (await turnlog.list_views(limit=1000)).items

    show(every, options)


@command.command()
@click.argument("view_id")
@_group_options
def refresh(view_id: str, **options: Any) -> None:
    """Have a worker write one group's briefing again, or with no group named, every group's."""
    from turnlog.wire.views import ViewOperations

    scope = _take_scope(options)
    target = {"target": "PARTITION", "scope": scope} if scope else {}
    send(ViewOperations.refresh_view, {"viewId": view_id} | target, options)


@command.command()
@click.argument("view_id")
@_group_options
def result(view_id: str, **options: Any) -> None:
    """Show one group's briefing and its status."""
    from turnlog.wire.views import ViewOperations

    send(ViewOperations.view_result, {"viewId": view_id} | _take_scope(options), options)


@command.command()
@click.argument("view_id")
@in_store
def delete(view_id: str, **options: Any) -> None:
    """Erase a view and its briefings."""
    show(lambda turnlog: turnlog.delete_view(view_id), options)
