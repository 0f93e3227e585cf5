from typing import Any

import click

from turnlog.cli.options import server_options


@click.command("digest")
@server_options
def command(**options: Any) -> None:
    """Print the projections' row counts, then one hash of them all."""
    from turnlog.cli.running import connect, run
    from turnlog.projections.digest import digest

    async def show() -> None:
        async with connect(create=False, **options) as turnlog:
            await turnlog.pipeline.catch_up()
            total, counts = await digest(turnlog.pipeline.db)
        for table, count in counts.items():
            click.echo(f"{table:<20}{count:>12,}")
        click.echo(total)

    run(show())
