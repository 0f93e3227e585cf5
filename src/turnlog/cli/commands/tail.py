import sys
from typing import Any

import click

from turnlog.cli.options import server_options, store_option


@click.command("tail")
@click.option("--after", metavar="POSITION|start|now", help="Begin here.  [default: the consumer's position, or start]")
@click.option("--consumer", metavar="NAME", help="Keep the position under this name, and go on from it.")
@click.option("-f", "--follow", is_flag=True, help="Wait for more changes instead of ending.")
@click.option("--all-stores", is_flag=True, help="Print every store's changes.")
@store_option
@server_options
def command(after: str | None, consumer: str | None, follow: bool, all_stores: bool, **options: Any) -> None:
    """Print turns and their removals as JSON Lines, without duplicates, refused writes or erased text."""
    from contextlib import aclosing

    import msgspec

    from turnlog.cli.running import connect_behind, run
    from turnlog.cli.terminal import printable
    from turnlog.processors.tail.consumer import consume

    async def show() -> None:
        out, to_screen, encode = sys.stdout.buffer, sys.stdout.isatty(), msgspec.json.Encoder().encode
        async with connect_behind(**options) as turnlog:
            store_id = None if all_stores else turnlog.store_id
            async with aclosing(consume(turnlog.pipeline, store_id, after, consumer, follow, out.flush)) as changes:
                async for change in changes:
                    line = encode(change) + b"\n"
                    out.write(printable(line.decode()).encode() if to_screen else line)

    run(show(), until_stopped=follow)
