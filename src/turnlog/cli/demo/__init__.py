"""Plays made-up conversations through the pipeline, and shows what comes out."""

import tempfile
import textwrap
from pathlib import Path
from typing import Any

import click

from turnlog.processors.replay import replay
from turnlog.producers.importers.files import FileSource
from turnlog.projections.digest import digest
from turnlog.service.importing import import_turns
from turnlog.service.turnlog import Turnlog

_CONVERSATIONS = Path(__file__).with_name("conversations.jsonl")
_SESSION = "weekend-in-vigo"


async def play(options: dict[str, Any]) -> None:
    """It keeps to a folder, a schema and a topic of its own, so it touches nothing that the user has stored."""
    name = "turnlog_demo_kafka" if options["kafka"] else "turnlog_demo"
    with _scratch_folder(options.pop("data_dir")) as folder:
        async with Turnlog.open(**options, data_dir=folder, schema=name, topic=name) as turnlog:
            await _publish(turnlog)
            await _show_context(turnlog)
            await _show_replay(turnlog)
    click.echo("\nNext: `make serve` or `turnlog serve` keeps a server running, with a console for your browser.")


def _scratch_folder(parent: str | None) -> tempfile.TemporaryDirectory[str]:
    if parent:
        Path(parent).mkdir(mode=0o700, parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix="turnlog-demo-", dir=parent)


async def _publish(turnlog: Turnlog) -> None:
    _heading(f"1. Four conversations of two made-up users go into the {turnlog.pipeline.log.kind.title()} log")
    await turnlog.put_store(summary_threshold=12, summary_retain=3)  # by default, 80 and 50
    await import_turns(turnlog, FileSource(_CONVERSATIONS))
    await turnlog.wait_until_idle()
    for session in (await turnlog.list_sessions(include_all=True, sort_by="sessionId", sort_order="asc")).items:
        click.echo(f"   {session.owner_id:<7}{session.session_id:<20}{session.turns:>3} turns")


async def _show_context(turnlog: Turnlog) -> None:
    _heading(f"2. What the model should see next in {_SESSION!r}")
    context = await turnlog.context(_SESSION, window=2, recall=True, recall_limit=2)
    for message in context.messages:
        for number, line in enumerate(message["content"].splitlines()):
            label = f"   {'' if number else message['role']:<11}"
            click.echo(textwrap.fill(line, 110, initial_indent=label, subsequent_indent=" " * len(label)))
    click.echo(f"\n   {context.shown_turns} turns shown, the rest summarized, {context.omitted_turns} omitted.")


async def _show_replay(turnlog: Turnlog) -> None:
    _heading("3. Every table is built again from the log")
    before, _ = await digest(turnlog.pipeline.db)
    await replay(turnlog.pipeline.db, turnlog.pipeline.log)
    after, _ = await digest(turnlog.pipeline.db)
    click.echo(f"   before  {before}\n   after   {after}")
    if after != before:
        raise click.ClickException("The replay gave another digest.")
    click.echo("   The digest is the same.")


def _heading(text: str) -> None:
    click.secho(f"\n{text}\n", bold=True)
