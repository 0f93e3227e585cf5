from typing import Any

import click

from turnlog.cli.options import server_options


@click.command("status")
@server_options
@click.option("--failures", is_flag=True, help="List dead letters and failed work instead.")
@click.option("--retry", is_flag=True, help="First have failed work run again.")
def command(failures: bool, retry: bool, **options: Any) -> None:
    """Show lag, and due and failed work, as JSON."""
    from turnlog.cli.running import connect, print_json, run

    async def show() -> None:
        async with connect(folding=False, create=False, **options) as turnlog:
            if retry:
                await turnlog.retry_failed()
            print_json(await (turnlog.failures() if failures else turnlog.status()))

    run(show())
