import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal, cast

import click

from turnlog.cli.options import server_options, store_option, time_options
from turnlog.cli.progress import counted, progress
from turnlog.files import private_file


@click.command("export")
@click.option("-o", "--output", type=click.Path(dir_okay=False), default="-", help="[default: standard output]")
@click.option("--format", "form", type=click.Choice(["jsonl", "parquet"]), help="[default: by the file's name]")
@click.option("--owner", metavar="ID", help="Only this owner's sessions.")
@click.option("--session", "sessions", metavar="ID", multiple=True, help="Only this session. May be repeated.")
@time_options
@store_option
@server_options
def command(
    output: str,
    form: Literal["jsonl", "parquet"] | None,
    owner: str | None,
    sessions: tuple[str, ...],
    since: datetime | None,
    until: datetime | None,
    **options: Any,
) -> None:
    """Write a store's turns as JSON Lines or Parquet, which `import` reads back."""
    from turnlog.cli.running import connect, run
    from turnlog.service.exporting import export_turns

    suffix = Path(output).suffix.lower()
    if form is None and suffix in (".csv", ".tsv", ".xlsx", ".gz", ".zip"):
        raise click.UsageError(f"An export is .jsonl or .parquet, not {suffix}.")
    chosen = form or ("parquet" if suffix == ".parquet" else "jsonl")
    to_screen = output == "-" and sys.stdout.isatty()
    if chosen == "parquet" and to_screen:
        raise click.UsageError("Parquet is binary. Name a file with --output.")

    async def main() -> None:
        async with connect(create=False, **options) as turnlog:
            with _opened(output) as file, progress("Exporting", bar=not to_screen) as update:
                written = await export_turns(
                    turnlog,
                    file,
                    chosen,
                    owner_id=owner,
                    session_ids=sessions or None,
                    since=since,
                    until=until,
                    on_progress=update,
                )
        click.echo(f"Exported {counted(written, 'turn')}.", err=True)

    run(main())


@contextmanager
def _opened(output: str) -> Iterator[BinaryIO]:
    path = Path(output)
    try:
        if output == "-" or (path.exists() and not path.is_file()):
            with click.open_file(output, "wb") as stream:
                yield cast(BinaryIO, stream)
                stream.flush()
        else:
            with private_file(path.resolve()) as file:
                yield file
    except BrokenPipeError:
        raise  # click ends quietly, as `export | head` expects
    except OSError as error:
        raise click.ClickException(f"Cannot write {output}: {error.strerror or error}.") from None
