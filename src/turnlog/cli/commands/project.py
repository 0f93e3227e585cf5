import os
import signal
import sys
import threading
from typing import Any

import click

from turnlog.cli.options import server_options


@click.command("project")
@click.argument("path", metavar="MODULE[:NAME]")
@click.option("-f", "--follow", is_flag=True, help="Keep it up to date instead of ending.")
@click.option("--rebuild", is_flag=True, help="Build its tables anew from the whole log, then switch to them.")
@click.option("--drop", is_flag=True, help="Delete its schema, with all that is in it.")
@click.option("--until-input-ends", is_flag=True, hidden=True)
@server_options
def command(path: str, follow: bool, rebuild: bool, drop: bool, until_input_ends: bool, **options: Any) -> None:
    """Bring a projection of your own up to date. NAME defaults to PROJECTION."""
    from turnlog.cli.running import connect_behind, run
    from turnlog.processors.custom.runner import load_projection, project
    from turnlog.projections.custom import CustomSchema

    if drop and (follow or rebuild):
        raise click.UsageError("--drop goes with neither --follow nor --rebuild.")
    projection = load_projection(path)
    if until_input_ends:
        threading.Thread(target=_end_with_input, daemon=True).start()

    async def main() -> None:
        async with connect_behind(**options) as turnlog:
            if drop:
                schema = CustomSchema(turnlog.pipeline.db, projection)
                await schema.drop(schema.rebuild, schema.live)
                click.echo(f"The schema {schema.live.schema} is gone.")
            else:
                name = await project(turnlog.pipeline, projection, follow=follow, rebuild=rebuild)
                click.echo(f"The tables in the schema {name} are up to date.")

    run(main(), until_stopped=follow)


def _end_with_input() -> None:
    """A worker holds the other end of the pipe, which closes however the worker ends."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGKILL)
