"""Shows how far a long command has come, on standard error: a bar on a terminal, else a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

# The fraction done, if known, and the number of turns so far, if they are counted.
Update = Callable[[float | None, int | None], None]

_LINE_SECONDS = 5


@contextmanager
def progress(label: str, *, bar: bool = True) -> Iterator[Update]:
    if not (bar and sys.stderr.isatty()):
        yield _lines(label)
        return
    from rich.console import Console
    from rich.progress import Progress, TextColumn

    columns = (*Progress.get_default_columns(), TextColumn("{task.fields[turns]}"))
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as shown:
        task = shown.add_task(label, total=None, turns="")
        yield lambda done, turns: shown.update(
            task, total=None if done is None else 1, completed=done, turns=_turns(turns)
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _turns(turns: int | None) -> str:
    return "" if turns is None else counted(turns, "turn")


def _lines(label: str) -> Update:
    last = time.monotonic()

    def update(done: float | None, turns: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _LINE_SECONDS:
            last = time.monotonic()
            figures = filter(None, ("" if done is None else f"{done:.0%}", _turns(turns)))
            click.echo(f"{label}: {', '.join(figures) or '...'}", err=True)

    return update
