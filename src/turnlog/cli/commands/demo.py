from typing import Any

import click

from turnlog.cli.options import place_options


@click.command("demo")
@place_options
def command(**options: Any) -> None:
    """Play sample conversations through the pipeline, apart from your own data."""
    from turnlog.cli.demo import play
    from turnlog.cli.running import run

    run(play(options))
