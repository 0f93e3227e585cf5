from typing import Any

import click

from turnlog.cli.calling import in_store, show


@click.group("key")
def command() -> None:
    """Make, list and revoke the API keys of a store."""


@command.command()
@click.option("--read-only", is_flag=True, help="The key can read but not write.")
@click.option("--name", default="", help="What the key is for.")
@in_store
def create(read_only: bool, name: str, **options: Any) -> None:
    """Make a key for one store. It is shown only this once."""
    show(lambda turnlog: turnlog.create_key("read" if read_only else "write", name), options)


@command.command("list")
@in_store
def list_all(**options: Any) -> None:
    """List a store's keys, without their secrets."""
    from turnlog.service.turnlog import Turnlog

    async def every(turnlog: Turnlog) -> object:
        return (await turnlog.list_keys()).items

    show(every, options)


@command.command()
@click.argument("key_id")
@in_store
def revoke(key_id: str, **options: Any) -> None:
    """Revoke the key with KEY_ID, on every server."""
    show(lambda turnlog: turnlog.revoke_key(key_id), options)
