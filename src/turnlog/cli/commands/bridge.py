from typing import Any

import click

from turnlog.cli.bridge_kafka import kafka
from turnlog.cli.options import option, server_options, store_option


@click.group("bridge", commands=[kafka])
def command() -> None:
    """Keep Turnlog in step with another system."""


@command.command()
@option("--table", default="chat_memory", show_default=True, metavar="NAME", help="The plugin's `tableName`.")
@option("--kestra-postgres", metavar="DSN", help="The database and user that the plugin has.  [default: Turnlog's]")
@click.option(
    "--store-tools/--no-store-tools",
    envvar="TURNLOG_STORE_TOOLS",
    default=True,
    help="Keep tool calls and results, as Kestra does.  [default: keep]",
)
@click.option("--detach", is_flag=True, help="Log the saves that are waiting, remove the triggers, and exit.")
@store_option
@server_options
def kestra(table: str, kestra_postgres: str | None, store_tools: bool, detach: bool, **options: Any) -> None:
    """Log what Kestra's PostgreSQL memory saves, and keep its rows equal to the sessions."""
    from turnlog.cli.running import connect, run
    from turnlog.producers.kestra.table import checked_name
    from turnlog.service.kestra.bridge import KestraBridge

    checked_name(table)

    async def work() -> None:
        async with (
            connect(**options) as turnlog,
            KestraBridge.open(turnlog, table, postgres=kestra_postgres, store_tools=store_tools) as bridge,
        ):
            if detach:
                await bridge.detach()
                click.echo(f"Saves to {bridge.table.name} are no longer captured.")
            else:
                click.echo(f"Bridging {bridge.table.name} and the store {turnlog.store_id!r}.")
                await bridge.run()

    run(work(), until_stopped=not detach)
