from pathlib import Path
from typing import Any

import click

from turnlog.cli.options import server_options

_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)


@click.command("move")
@server_options
@click.option("--from-file", type=_FILE, help="Restore this backup. `-` is standard input.")
@click.option("--to-file", type=_FILE, help="Write a backup. `-` is standard output.")
@click.option("--to-data-dir", metavar="DIR", help="Use the embedded servers of this folder.")
@click.option("--to-postgres", metavar="DSN", help="The target's Postgres.")
@click.option("--to-kafka", metavar="HOST:PORT|local|off", help="The target's Kafka. `off` puts the log in Postgres.")
@click.option("--to-schema", metavar="NAME", help="The target's schema.")
@click.option("--to-topic", metavar="NAME", help="The target's topic.")
@click.option("--to-partitions", type=int, help="The target's partition count.  [default: the source's]")
@click.option("--restart", is_flag=True, help="Discard what an unfinished move has left in the target.")
def command(from_file: Path | None, to_file: Path | None, restart: bool, **options: Any) -> None:
    """Copy the whole log to another back end or partition count, or back it up, or restore it.

    The source keeps its data. The target must be empty; it has the source's options, except for those that a
    --to-... option changes.

    \b
    turnlog move --to-kafka HOST:PORT --to-postgres DSN
    turnlog move --to-schema wider --to-partitions 16
    turnlog move --to-file backup.jsonl
    turnlog move --from-file backup.jsonl --data-dir restored
    """
    from turnlog.cli.moving import move
    from turnlog.cli.running import run
    from turnlog.service.destination import Destination

    destination = Destination(**{name[3:]: options.pop(name) for name in list(options) if name.startswith("to_")})
    if to_file and (from_file or restart or destination != Destination()):
        raise click.UsageError("--to-file goes with none of --from-file, --restart and the other --to-... options.")
    if not (to_file or from_file) and destination == Destination():
        raise click.UsageError("Name a target with --to-file or other --to-... options, or a backup with --from-file.")
    run(move(options, from_file, to_file or destination, restart))
