"""The `turnlog` command."""

import sys

import click

from turnlog.discovery import modules_in
from turnlog.errors import TurnlogError


def main() -> None:
    @click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
    @click.version_option(package_name="turnlog")
    def turnlog() -> None:
        """Chat memory for AI applications. Each option of `serve` is also an environment variable, TURNLOG_<NAME>."""

    for module in modules_in("turnlog.cli.commands"):
        turnlog.add_command(module.command)
    try:
        turnlog(prog_name="turnlog")
    except TurnlogError as error:
        sys.exit(f"Error: {error.detail}")
