from typing import Any

import click

from turnlog.cli.options import server_options, store_option


@click.command("reextract")
@server_options
@store_option
@click.option("--owner", metavar="ID", help="Only this owner's sessions.")
@click.option("--session", metavar="ID", help="Only this session.")
def command(store: str, owner: str | None, session: str | None, **options: Any) -> None:
    """Have the workers extract facts again, with their present model."""
    from turnlog.cli.running import connect, run

    async def ask() -> None:
        async with connect(store, create=False, **options) as turnlog:
            due = await turnlog.reextract(owner_id=owner, session_id=session)
        click.echo(
            f"Sessions due for extraction: {due.sessions}. `turnlog status` is idle once a worker has done them."
        )

    run(ask())
