"""What `turnlog move` does and says."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

from turnlog.cli.progress import counted, progress
from turnlog.cli.running import connect
from turnlog.errors import Invalid
from turnlog.log.stretch import is_empty
from turnlog.processors.moving.backup import FileSource, new_private_file, write_backup
from turnlog.processors.moving.live import LiveSource
from turnlog.processors.moving.source import Progress, Source
from turnlog.processors.moving.target import fill_log
from turnlog.service.destination import Destination
from turnlog.settings import Settings

_STANDARD_STREAM = Path("-")
_LEFT_BEHIND = "API keys are not in the log, and were not copied; nor were consumers' positions and token usage."


async def move(options: dict[str, Any], from_file: Path | None, target: Path | Destination, restart: bool) -> None:
    try:
        with _steps() as show:
            async with _source(options, from_file, show) as source:
                if isinstance(target, Path):
                    with (
                        nullcontext(sys.stdout.buffer)
                        if target == _STANDARD_STREAM
                        else new_private_file(target) as file
                    ):
                        await write_backup(source, file, show)
                    digest, done = source.digest, "The backup is whole. It holds chat text: keep it as safe as the log."
                else:
                    digest, done = await _fill(source, Settings.load(**options), target, restart, show)
    except OSError as error:
        raise Invalid(f"Cannot use {error.filename or 'the file'} ({error.strerror}).") from None
    notes = [done, _LEFT_BEHIND]
    if source.junk:
        notes.append(f"Left out: {counted(source.junk, 'record')} that the source holds but that no event is made of.")
    if digest != source.digest:
        notes.append(f"Every event is there, but this release folds them to another digest than {source.digest}.")
    click.echo("\n".join(notes), err=True)
    click.echo(digest, err=target == _STANDARD_STREAM)


async def _fill(source: Source, given: Settings, to: Destination, restart: bool, show: Progress) -> tuple[str, str]:
    async with to.reached(given, source.partitions) as target:
        digest = await fill_log(source, target, show, restart=restart, exact_partitions=to.partitions is not None)
    place = f"the Kafka topic {target.topic!r}" if target.kafka else "Postgres"
    return digest, f"The log is now in {place}, with its projections in the schema {target.schema!r}."


@asynccontextmanager
async def _source(options: dict[str, Any], path: Path | None, show: Progress) -> AsyncIterator[Source]:
    if path is None:
        async with connect(**options) as turnlog:
            if await is_empty(turnlog.pipeline.log):  # a misspelt option must not pass for a good backup
                raise Invalid("The source's log is empty. Check --data-dir, --postgres, --schema, --kafka and --topic.")
            yield LiveSource(turnlog.pipeline)
    elif path == _STANDARD_STREAM:
        yield FileSource(sys.stdin.buffer, "The input")
    else:
        with await asyncio.to_thread(path.open, "rb") as file:
            source = FileSource(file, str(path))
            await source.verify(show)
            yield source


@contextmanager
def _steps() -> Iterator[Progress]:
    """A bar for each step, one after the other."""
    with ExitStack() as bar:
        updates = {}

        def show(step: str, done: float | None) -> None:
            if step not in updates:
                bar.close()
                updates[step] = bar.enter_context(progress(step))
            updates[step](done, None)

        yield show
