import codecs
from collections.abc import Callable
from contextlib import AsyncExitStack
from datetime import tzinfo
from typing import TYPE_CHECKING, Any

import click

from turnlog.cli.options import server_options, store_option
from turnlog.cli.progress import counted, progress

if TYPE_CHECKING:
    from turnlog.producers.importers.source import Source
    from turnlog.service.importing import Report


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter(f"write it as {parameter.metavar}.")
    return dict(value.split("=", 1) for value in values)


def _looked_up(find: Callable[[str], Any], example: str) -> Callable[[click.Context, click.Parameter, str | None], Any]:
    def callback(context: click.Context, parameter: click.Parameter, name: str | None) -> Any:
        try:
            return None if name is None else find(name)
        except (LookupError, ValueError, OSError):
            raise click.BadParameter(f"{name!r} is unknown. Give a name such as {example}.") from None

    return callback


def _zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    return ZoneInfo(name)


def _encoding(name: str) -> str:
    "".encode(name)  # refuses codecs, such as hex, that are no text encodings
    return "utf-8-sig" if codecs.lookup(name).name == "utf-8" else name


@click.command("import")
@click.argument("source", metavar="FILE|DSN")
@click.option("--table", metavar="NAME", help="The table of Kestra, n8n or LangChain to read, with a DSN.")
@click.option("--dry-run", is_flag=True, help="Read and check everything, and write nothing. Needs no server.")
@click.option("--session", "session_id", metavar="ID", help="The session of turns that name none.")
@click.option("--owner", "owner_id", metavar="ID", help="The owner of turns that name none.")
@click.option("--column", "columns", metavar="FIELD=NAME", multiple=True, callback=_pairs, help="Where a field is.")
@click.option("--role", "roles", metavar="NAME=ROLE", multiple=True, callback=_pairs, help="What a role's name means.")
@click.option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read a date such as 01/02/03.")
@click.option(
    "--timezone",
    metavar="ZONE",
    callback=_looked_up(_zone, "Europe/Paris"),
    help="The zone of times that name none.  [default: UTC]",
)
@click.option("--encoding", default="utf-8", show_default=True, callback=_looked_up(_encoding, "cp1252 or utf-16"))
@click.option("--store-tools/--no-store-tools", default=True, help="Keep tool calls and results.  [default: keep]")
@click.option("--namespaces/--no-namespaces", default=True, help="Keep sessions in their namespaces.  [default: keep]")
@click.option("--include-expired", is_flag=True, help="Also read the rows that Kestra counts as expired.")
@click.option("--as-new", metavar="LABEL", default="", help="Take as repeats only turns imported with this label.")
@store_option
@server_options
def command(source: str, dry_run: bool, store_tools: bool, namespaces: bool, as_new: str, **options: Any) -> None:
    """Import chat history from a file or a Postgres table.

    FILE holds JSON Lines, CSV, Parquet, OpenAI messages or a ChatGPT export; - is standard input. The command
    returns once the turns are readable. It can be stopped and run again, and doubles no turn.
    """
    from turnlog.cli.running import connect, run
    from turnlog.service.importing import Report, import_turns

    reader, report = _source(source, options), Report()

    async def main() -> None:
        async with AsyncExitStack() as exits:
            turnlog = None if dry_run else await exits.enter_async_context(connect(**options))
            update = exits.enter_context(progress("Checking" if dry_run else "Importing"))

            def show() -> None:
                update(reader.fraction_read(), report.imported + report.repeated)

            await import_turns(
                turnlog,
                reader,
                store_tools=store_tools,
                namespaces=namespaces,
                as_new=as_new,
                report=report,
                on_progress=show,
            )
            show()

    try:
        run(main())
    except BaseException:
        if report.imported and not dry_run:
            click.echo(f"Stopped after {counted(report.imported, 'turn')}. A rerun will add the rest.", err=True)
        raise
    _tell(report, reader.unit, dry_run)


def _source(source: str, options: dict[str, Any]) -> "Source":
    """Takes the options that concern the source out of `options`."""
    from dataclasses import fields

    from turnlog.producers.importers.source import ImportOptions

    reading = ImportOptions(**{field.name: options.pop(field.name) for field in fields(ImportOptions)})
    table, include_expired = options.pop("table"), options.pop("include_expired")
    if source.startswith(("postgres://", "postgresql://")):
        from turnlog.producers.importers.tables import TableSource

        return TableSource(source, table, reading, include_expired=include_expired)
    if table:
        raise click.UsageError("--table goes with a DSN such as postgresql://user@host/database, in place of FILE.")
    from turnlog.producers.importers.files import FileSource

    return FileSource(source, reading)


def _tell(report: "Report", unit: str, dry_run: bool) -> None:
    turns, sessions = counted(report.imported, "turn"), counted(report.sessions, "session")
    click.echo(f"Read {turns} in {sessions}. Nothing was written." if dry_run else f"Imported {turns} of {sessions}.")
    if report.imported and not dry_run:
        click.echo("Summaries, facts and embeddings follow while `turnlog serve` or a worker runs.", err=True)
    if report.repeated:
        click.echo(f"Skipped {counted(report.repeated, 'turn')} that had been stored before (see --as-new).")
    if report.left_out:
        click.echo(f"Left out {counted(report.left_out, 'turn')} of tool calls and results.")
    for note, number in report.notes.items():
        click.echo(f"{note}: {number:,}.")
    for session_id, number, cause in report.first_refusals:
        click.echo(f"{unit.title()} {number}: the session {session_id!r} was refused from here on. {cause}", err=True)
    if report.refused_sessions:
        refused = counted(report.refused_sessions, "session")
        raise click.ClickException(f"Refused {counted(report.refused, 'turn')} of {refused}.")
